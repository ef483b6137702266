// explore for edges that are all worth 1: each state is met once, so the array of states is the queue, and a state's
// place in it tells its depth.
#pragma once

#include <ramify/detail/storage/buffer.hpp>

#include <ramify/detail/explore/flood_table.hpp>
#include <ramify/detail/inline.hpp>
#include <ramify/detail/replay.hpp>
#include <ramify/detail/storage/node_store.hpp>
#include <ramify/detail/threads/helpers.hpp>
#include <ramify/settings.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Context>
class flood_crew;

template <class Context>
class flood {
    using model = typename Context::model_type;
    using state = typename model::state;
    using table = flood_table<model>;

public:
    explicit flood(meter& memory) : met_(memory), own_(memory), layer_ends_(memory) {}

    void start(Context& search, const explore_settings& settings) {
        helpers_.reset();
        search_ = &search;
        settings_ = settings;
        next_ = published_ = 0;
        through_bits_ = false;
        own_.made.clear();
        layer_ends_.clear();
        met_.start(search.model, settings, search.rules.duplicates().on, search.memory.limit_for(settings.reserve));

        if (settings.radius < 0) return;
        for (std::uint32_t i = 0; i < search.model.start_count(); ++i) take(own_, search.model.start(i), {no_node, i});
        store_batch();
    }

    void hire() {
        if (!helpers_) helpers_ = make_own<flood_crew<Context>>(*this);
    }

    bool advance() {
        do {
            while (next_ < layer_end()) {
                if (search_->budget.due()) return false;
                const bool shared = helpers_ && helpers_->willing(layer_end() - next_);
                if (!(shared ? helpers_->expand(next_) : expand_alone())) return false;
            }
            if (!collect()) return false;
        } while (begin_layer());
        helpers_.reset();  // the table may live long
        return true;
    }

    void count_layers(std::vector<std::size_t>& layers) const {
        std::size_t before = 0;
        for (const std::size_t end : layer_ends_) layers.push_back(end - std::exchange(before, end));
        if (size() > before) layers.push_back(size() - before);
    }

    // ---- The table ----

    [[nodiscard]] std::size_t size() const { return met_.dropped + met_.states.size(); }
    [[nodiscard]] node_id id_count() const { return static_cast<node_id>(met_.states.size()); }
    static bool listed(node_id /*unused*/) { return true; }
    [[nodiscard]] const state& state_of(node_id id) const { return met_.states[id]; }

    [[nodiscard]] int value_at(node_id id) const {
        return static_cast<int>(std::upper_bound(layer_ends_.begin(), layer_ends_.end(), id) - layer_ends_.begin());
    }

    std::optional<int> value_of(const state& s) {
        if constexpr (model::has_rank) {
            if (met_.by_rank() && met_.ranks.holds_depths()) [[likely]] {
                return met_.ranks.depth(search_->model.rank(s));
            }
        }
        const node_id id = find(s);
        return id == no_node ? std::nullopt : std::optional(value_at(id));
    }

    node_id find(const state& s) { return met_.find(s); }

    void trace(node_id id, typename Context::line_type& line) {
        std::vector<std::uint32_t> choices;
        replay(*search_, choices_of(met_.links[id], [&](node_id each) { return met_.links[each]; }, choices), line);
    }

    void play_latest(line_visitor<Context>& /*visit*/) {}  // no cycle of such edges improves anything
    [[nodiscard]] double seconds_to_free() const { return detail::seconds_to_free(met_.states); }

private:
    template <class>
    friend struct stored;
    friend class flood_crew<Context>;

    struct scout {
        buffer<typename table::child> made;
        buffer<std::uint32_t> sifted;
        buffer<typename table::child> batch;  // in a shared round: those that may be new

        explicit scout(meter& memory) : made(memory), sifted(memory), batch(memory) {}
    };

    [[nodiscard]] std::size_t layer_end() const { return layer_ends_.empty() ? 0 : layer_ends_.back() - met_.dropped; }
    [[nodiscard]] int depth() const { return static_cast<int>(layer_ends_.size()) - 1; }
    [[nodiscard]] auto interruption() const {
        return [this] { return search_->budget.out_of_time(); };
    }

    static std::size_t allowed_end(const Context& search, std::size_t next, std::size_t end) {
        return std::min<std::size_t>(end, next + std::min<std::uint64_t>(search.budget.allowance(), 4096));
    }

    bool begin_layer() {
        auto& states = met_.states;
        if (next_ == states.size() || depth() + 2 > settings_.radius) return false;
        const bool wide = model::has_unrank && met_.by_rank() && settings_.keep != keep::paths &&
                          met_.ranks.worth_a_pass(states.size() - next_);
        if (wide) met_.ranks.begin_pass();
        if (met_.by_rank() && met_.ranks.holds_depths() && depth() + 2 >= rank_table::deepest) renumber();
        layer_ends_.push(size());
        through_bits_ = wide;
        if (settings_.keep == keep::counts && !met_.by_id() && next_ > 0) {  // no old state is needed again
            std::move(states.begin() + next_, states.end(), states.begin());
            states.truncate(states.size() - next_);
            met_.dropped += std::exchange(next_, 0);
        }
        return true;
    }

    bool expand_alone() {
        std::size_t reached = allowed_end(*search_, next_, layer_end());
        if (through_bits_) {
            expand_to_bits<false>(*search_, next_, reached);
        } else {
            reached = expand_batch(*search_, own_, next_, reached);
            if (!store_batch()) return false;
        }
        search_->budget.expanded += reached - std::exchange(next_, reached);
        return true;
    }

    // Returns the first parent that it has not expanded. No bound is called here, so flattening costs little.
    [[gnu::flatten, gnu::noinline]] std::size_t expand_batch(Context& search, scout& own, std::size_t first,
                                                             std::size_t end) {
        auto id = static_cast<node_id>(first);
        own.made.clear();
        for (const int so_far = depth(); id < end && own.made.size() < 2 * batch_size; ++id) {
            search.rules.children(met_.states[id], so_far,
                                  [&](state&& child, int, const auto&, auto ordinal)
                                      RAMIFY_INLINE { take(own, std::move(child), {id, ordinal}); });
        }
        return id;
    }

    RAMIFY_INLINE void take(scout& own, state&& s, link from) {
        const std::uint64_t place = met_.place_of(s);
        own.made.add(std::move(s), place, from);
    }

    bool store_batch() {
        if (!met_.make_room(own_.made.size(), interruption())) return false;
        const std::size_t before = size();
        for (const std::uint32_t index : met_.sift(own_.made, own_.sifted)) met_.add(own_.made[index]);
        search_->rules.duplicates().hits += own_.made.size() - (size() - before);
        publish();
        return true;
    }

    // Children only leave a bit behind. They are made again from their ranks, by collect().
    template <bool Shared>
    [[gnu::flatten]] void expand_to_bits([[maybe_unused]] Context& search, [[maybe_unused]] std::size_t first,
                                         [[maybe_unused]] std::size_t end) {
        if constexpr (model::has_unrank) {
            const model& hooks = search.model;
            const rank_table::bits reached = met_.ranks.reached();
            const std::uint64_t generated = search.rules.counts.generated;
            const int so_far = depth();
            for (std::size_t id = first; id < end; ++id) {
                const state parent = met_.states[id];
                search.rules.children(parent, so_far, [&](state&& child, int, const auto&, auto) RAMIFY_INLINE {
                    const std::size_t rank = hooks.checked_rank(child, reached.count);
                    Shared ? reached.set_atomically(rank) : reached.set(rank);
                });
            }
            search.rules.duplicates().hits += search.rules.counts.generated - generated;
        }
    }

    // Queues the new states in order of rank, so that their children's bits will lie close together too.
    bool collect() {
        if constexpr (model::has_unrank) {
            for (bool more = through_bits_; more;) {
                const std::size_t before = size();
                met_.make_room(rank_table::stretch, uninterrupted);
                more = through_bits_ =
                    met_.ranks.collect([&](std::size_t rank) { met_.states.push(search_->model.unrank(rank)); });
                search_->rules.duplicates().hits -= size() - before;
                publish();
                if (more && search_->budget.out_of_time()) return false;
            }
        }
        return true;
    }

    // Lets the table of ranks answer for the states that were added since the last call.
    void publish() {
        if constexpr (model::has_rank) {
            if (!met_.by_rank() || settings_.keep == keep::counts) return;
            for (; published_ < id_count(); ++published_) {
                met_.ranks.set(search_->model.rank(state_of(published_)), published_, depth() + 1);
            }
        }
    }

    [[gnu::noinline]] void renumber() {
        met_.ranks.hold_ids();
        published_ = 0;
        publish();
    }

    Context* search_ = nullptr;
    explore_settings settings_;
    table met_;
    scout own_;

    buffer<std::size_t> layer_ends_;  // of the layers that have been begun, counting dropped states
    std::unique_ptr<layer_helpers> helpers_;
    std::size_t next_ = 0;
    node_id published_ = 0;
    bool through_bits_ = false;  // how this layer is expanded
};

}  // namespace ramify::detail
