// Layer by layer, where a state may be reached again, and better: bfs, and explore for valued edges or dominance.
// A child is judged where it is made, so that what the bound cuts never travels, and merged by the rank that owns it.
#pragma once

#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/node_store.hpp>
#include <ramify/mpi/detail/crew.hpp>
#include <ramify/mpi/detail/lines.hpp>
#include <ramify/settings.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

namespace ramify::detail::distributed {

template <class Context, bool Solving>
class sweep {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using reach = only_if<Solving && model::has_bound, value>;  // the value so far plus the bound
    using store_type = node_store<model, reach, false>;
    using node = typename store_type::node;

public:
    claims<Context> lines;

    explicit sweep(crew<Context>& all)
        : crew_(all),
          search_(all.search),
          nodes_(search_.memory),
          senders_(search_.memory),
          batch_(search_.memory),
          layer_ends_(search_.memory) {}

    void run([[maybe_unused]] const auto& settings) {
        if constexpr (!Solving) {
            if (!Number<value> && settings.radius < unbounded) fail("a radius needs values that are numbers");
            radius_ = settings.radius;
        }
        nodes_.start(search_.model, search_.rules.duplicates(), search_.rules.dominance());
        crew_.take_starts(*this, [&](std::uint32_t i) { offer(search_.model.start(i), {}, {no_node, i}); });
        for (node_id first = 0;; first = layer_ends_.back()) {
            layer_ends_.push(nodes_.size());
            const auto newest = first < nodes_.size() ? std::optional(link_of(nodes_.size() - 1)) : std::nullopt;
            check_for_cycle(crew_.ranks, search_, layer_ends_.size(), newest, [&](node_id id) { return link_of(id); });
            this_layer_ = std::exchange(next_layer_, {});
            const auto each = [&](std::size_t i) { expand(first + static_cast<node_id>(i)); };
            if (!crew_.take_layer(*this, nodes_.size() - first, each)) return;
        }
    }

    // By the number of moves on each state's best path.
    [[nodiscard]] std::vector<std::uint64_t> layers() const {
        std::vector<std::uint64_t> counts(layer_ends_.size() + 1);
        std::size_t depth = 0;
        for (node_id id = 0; id < id_count(); ++id) {
            while (depth < layer_ends_.size() && id >= layer_ends_[depth]) ++depth;
            counts[depth] += listed(id);
        }
        return counts;
    }

    // ---- For the crew ----

    // Whatever is open descends from the layer being expanded.
    [[nodiscard]] typename model::best_value open() const {
        return too_deep() ? typename model::best_value{} : this_layer_;
    }

    RAMIFY_INLINE void receive(letter& from) {
        state s = from.take_state(search_.model);
        const auto way = from.take<link>();
        const value g = take_value(from);
        const std::uint64_t place = nodes_.place_of(s);
        batch_.add(std::move(s), g, way, from.take<reach>(), place, from.sender());
        if (batch_.size() >= batch_size) store();
    }

    void store() {
        nodes_.make_room(batch_.size(), crew_.interruption());
        senders_.make_room(batch_.size());
        nodes_.prefetch_rivals(batch_);
        for (waiting& each : batch_) {
            if (!nodes_.add(std::move(each.fresh), each.place)) continue;
            senders_.push(each.sender);
            if (Solving) next_layer_.add(reach_of(nodes_[nodes_.size() - 1]));
        }
        batch_.clear();
    }

    // ---- This rank's part of the table ----

    [[nodiscard]] node_id id_count() const { return nodes_.size(); }
    [[nodiscard]] bool listed(node_id id) const { return !nodes_[id].dead; }
    [[nodiscard]] const state& state_of(node_id id) const { return nodes_[id].state; }
    [[nodiscard]] value value_at(node_id id) const { return nodes_[id].g; }
    [[nodiscard]] far_link link_of(node_id id) const { return {nodes_[id].parent, nodes_[id].ordinal, senders_[id]}; }

    // With dominance: the best node that is, or dominates, this state.
    node_id find(const state& s) {
        if (nodes_.size() == 0) return no_node;
        nodes_.make_room(0, uninterrupted);
        return nodes_.best_match(s);
    }

private:
    struct waiting {
        node fresh;
        std::uint64_t place;
        rank_id sender;

        waiting(state&& s, const value& g, link from, const reach& f, std::uint64_t where, rank_id by)
            : fresh(std::move(s), g, from, f), place(where), sender(by) {}
    };

    // Without values of their own, edges lead to the next layer, whose number all ranks know.
    value take_value([[maybe_unused]] letter& from) const {
        if constexpr (model::valued) {
            return from.take<value>();
        } else {
            return static_cast<value>(layer_ends_.size());
        }
    }

    // Whether the next layer is already too many moves away.
    [[nodiscard]] bool too_deep() const {
        if constexpr (Solving && !model::valued) {
            return !search_.beats(static_cast<value>(layer_ends_.size()));
        } else {
            return false;
        }
    }

    static const value& reach_of(const node& each) {
        if constexpr (std::is_empty_v<reach>) {
            return each.g;
        } else {
            return each.extra;
        }
    }

    void expand(node_id id) {
        const node& parent = nodes_[id];
        if (parent.dead || too_deep() || (Solving && search_.cuts(reach_of(parent)))) return;
        ++search_.budget.expanded;
        search_.rules.children(parent.state, parent.g,
                               [&](state&& child, const value& g, const auto&, auto ordinal)
                                   RAMIFY_INLINE { offer(child, g, {id, ordinal}); });
    }

    RAMIFY_INLINE void offer(const state& s, const value& g, link from) {
        typename model::prospect ahead;
        if constexpr (Solving) {
            ahead = search_.model.judge(s, g);
            const auto mark = [&](auto which) {
                lines.mark(search_, which, s, g, ahead, {from.parent, from.ordinal, crew_.ranks.rank()});
            };
            if (search_.cuts(ahead) || !search_.visit(s, g, ahead, mark)) return;
        } else if constexpr (Number<value>) {
            if (std::abs(static_cast<double>(g)) > radius_) return;
        }
        crew_.send(crew_.owner(s), s, from, only_if<model::valued, value>(g), reach(ahead.f));
    }

    crew<Context>& crew_;
    Context& search_;
    store_type nodes_;
    buffer<rank_id> senders_;  // beside the nodes, where they would be padded
    buffer<waiting> batch_;
    buffer<node_id> layer_ends_;  // of the layers that have been begun
    typename model::best_value this_layer_;
    typename model::best_value next_layer_;
    double radius_ = unbounded;
};

}  // namespace ramify::detail::distributed
