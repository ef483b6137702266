// bfs and explore on a shard. A child goes through the bound and the goal test where it is made, so that what they cut
// never travels. Its owner puts it into the ordinary store, which merges it with its duplicates.
#pragma once

#include <cmath>
#include <ramify/detail/engines/explore/explorer.hpp>
#include <ramify/mpi/detail/rounds.hpp>

namespace ramify::detail::distributed {

// `Local` is a breadth_first or an explorer.
template <class Local, bool Solves>
class layered_engine : public shard_engine<Local> {
    using base = shard_engine<Local>;
    using context_type = typename Local::context_type;
    using model = typename context_type::model_type;
    using state = typename model::state;
    using value = typename model::value;

public:
    using base::all, base::depth, base::in_layer, base::layers, base::search;

    explicit layered_engine(memory_budget& memory) : base(memory), own_(memory) {}

    void start(context_type& context, auto settings) {
        if constexpr (!Solves) {
            radius_ = settings.radius;
            sends_links_ = has_nodes || settings.keep == keep::paths;
            settings.reserve /= all->ranks.size();
        }
        Local::start(context, settings);
    }

    bool advance() {
        if ((!in_layer && !begin_layer()) || too_deep()) {
            all->agree(*this, false, {});
            return true;
        }
        all->run(*this);
        in_layer = all->total.more;
        if constexpr (model::has_rank) search().model.watch_fewer_ranks();
        return false;
    }

    // ---- As a ShardEngine ----

    // A layer that is kept as bits is turned into states a part at a time.
    bool has_parent() {
        if constexpr (!has_nodes) {
            if (layers.next == layers.end && depth > 0 &&
                layers.visited.dropped + layers.next < layers.layer_ends.back())
                layers.refill();
        }
        return layers.next < layers.end;
    }

    void expand_up_to(std::size_t /*count*/) {
        const auto send = [&](const state& s, const value& g, link from, const value& f) RAMIFY_INLINE {
            if constexpr (!Solves && has_nodes && Number<value>) {
                if (std::abs(static_cast<double>(g)) > radius_) return;
            }
            const rank_id owner = search().model.owner(s);
            if (!sends_links_) return all->send(owner, s);
            all->send(owner, s, to_global(all->ranks, from), only_if<model::valued, value>(g),
                      only_if<sends_bound, value>(f));
        };
        layers.next = this->expand(search(), own_, layers.next, layers.next + 1, send);
    }

    // Without values of their own, edges lead to the next layer, whose number all ranks know.
    RAMIFY_INLINE void receive(reader& in) {
        state s = load_state(search().model, in);
        const link from = sends_links_ ? in.read<link>() : link{};
        const auto g = read_or<model::valued, value>(in, depth);
        if constexpr (has_nodes) {
            const std::uint64_t code = layers.store.fetch_code_of(s);
            using extra = decltype(own_.batch[0].fresh.extra);  // value so far plus bound, or for explore the depth
            own_.batch.add(std::move(s), g, from, read_or<sends_bound, extra>(in, depth), code);
        } else {
            layers.template with_insert<false>(search(), own_.batch,
                                               [&](auto insert) { insert(std::move(s), g, from, g); });
            search().rules.duplicates().hits += layers.wide;  // until the end of the layer shows it to be new
        }
        if (own_.batch.size() >= batch_size) store_received();
    }

    void store_received() {
        layers.insert(own_.batch);
        own_.batch.clear();
    }

    // Whatever is open descends from this layer.
    [[nodiscard]] typename model::best_value open_here() const {
        if constexpr (Solves) return layers.open();
        return {};
    }

    void share_line(line_kind kind) { all->share_by_value(kind); }
    [[nodiscard]] link link_at(node_id id) const { return layers.link_of(id); }

private:
    static constexpr bool has_nodes = model::valued || model::has_dominance || (Solves && model::has_bound);
    static constexpr bool sends_bound = Solves && model::has_bound;

    // False if no rank has a state for it.
    bool begin_layer() {
        const bool has_states = layers.refill();
        if (!on_any_rank(all->ranks, has_states)) return false;
        if constexpr (has_nodes) {
            check_for_cycle(all->ranks, search(), depth, has_states ? layers.link_count() : 0, this->link_of());
        } else if (!has_states) {  // an empty layer, since the store tells depths by counting layers
            layers.layer_ends.push(layers.size());
            layers.find_end();
        }
        ++depth;
        return true;
    }

    // With edges of value 1: whether the children of this layer cannot beat the best solution.
    [[nodiscard]] bool too_deep() const {
        if constexpr (Solves && !model::valued) return !search().incumbent.primal.beaten_by(static_cast<value>(depth));
        return false;
    }

    typename Local::workspace own_;
    double radius_ = unbounded;
    bool sends_links_ = true;
};

}  // namespace ramify::detail::distributed
