// The layer store for edges that are all worth 1. Each state is met once, so the array of states is the queue, and a
// state's place in it tells its depth.
//
// With unrank(), the children of a wide layer only leave a bit behind, and the new ones are made again from their
// ranks. They come in order of rank, so their own children's bits lie close together. If only counts are kept, they are
// made a few at a time, so that the whole search takes three bits a rank:
//
//     visited.bits   met in this layer or before
//     reached        the child of a state in a wide layer
//     unlisted       counted, and not yet in the array of states
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ramify/detail/containers/teardown.hpp>
#include <ramify/detail/store/layers/layer_store.hpp>
#include <ramify/detail/store/layers/rank_lookup.hpp>
#include <ramify/detail/store/layers/visited_set.hpp>
#include <utility>
#include <vector>

namespace ramify::detail {

// If `Explores`, it also serves as the table of explore.
template <class Context, bool Explores>
class visited_layers {
    using model = typename Context::model_type;
    using state = typename model::state;

public:
    using child = typename visited_set<model>::child;
    static constexpr bool may_be_wide = Explores && model::has_unrank;

    visited_set<model> visited;
    buffer<std::size_t> layer_ends;  // of the layers that have been begun, counting dropped states
    std::size_t next = 0;
    std::size_t end = 0;
    bool wide = false;
    bit_set reached;
    bit_set unlisted;
    std::size_t unlisted_count = 0;

    explicit visited_layers(memory_budget& memory)
        : visited(memory), layer_ends(memory), reached(memory), unlisted(memory), lookup_(memory) {}

    void start(Context& search, const explore_settings& settings = {}) {
        search_ = &search;
        settings_ = settings;
        clear(visited_set<model>::choose(search.rules.duplicates().on, ranks_fit(), settings.keep));
    }

    // Whether arrays over all ranks are worth their memory.
    [[nodiscard]] bool ranks_fit() const {
        if constexpr (model::has_rank) {
            constexpr std::uint64_t most_bytes = std::uint64_t{Explores ? 8192 : 256} << 20;
            const std::size_t bits = 1 + (Explores ? rank_lookup::bits_per_rank(settings_.keep) : 0);
            const std::size_t eighth = search_->model.ranks() / 8;
            return eighth <= most_bytes / bits && eighth * bits <= search_->memory.limit_for(eighth * bits) / 2;
        } else {
            return false;
        }
    }

    void clear(visited_by kind) {
        next = end = unlisted_count = 0;
        wide = has_been_wide_ = false;
        layer_ends.clear();
        const std::size_t affordable = search_->memory.limit_for(settings_.reserve) / 4 / (sizeof(state) + 8);
        visited.start(search_->model, kind, settings_.keep == keep::paths,
                      std::min({settings_.reserve, affordable, most_ids / 4}));

        if (Explores) lookup_.start(visited.by_rank() ? visited.rank_count() : 0, settings_.keep);
    }

    // ---- As a LayerStore ----

    [[nodiscard]] RAMIFY_INLINE layer_parent<model> parent(std::size_t index) const {
        return {visited.states[index], depth_, depth_, static_cast<node_id>(index)};
    }

    template <bool Alone, class Work>
    void with_insert(Context& search, buffer<child>& batch, Work work) {
        if (Explores && settings_.radius < 0) return;
        if constexpr (may_be_wide) {
            if (wide && Alone && search.model.trusts_ranks()) return insert_as_bits<!Alone, !Alone>(search, work);
            if (wide) return insert_as_bits<!Alone, true>(search, work);
        }
        if constexpr (Alone && !Explores && model::has_rank && model::small_state) {
            if (visited.by_rank() && visited.rank_count() <= cached_ranks)
                return work(visited.direct_insert(search.rules.duplicates().hits));
        }
        work([this, &batch](state&& s, int /*g*/, link from, int /*f*/) RAMIFY_INLINE {
            const std::uint64_t code = visited.code_of(s);
            batch.add(std::move(s), code, from);
        });
    }

    void insert(buffer<child>& batch) {
        if (batch.empty()) return;
        visited.make_room(batch.size());
        const std::size_t before = size() + batch.size();
        visited.sift(batch, 0);
        for (child& each : batch) visited.add(each);
        search_->rules.duplicates().hits += before - size();
        update_lookup();
    }

    bool refill() {
        if (may_be_wide && visited.dropped + next < layer_end()) return list_more(window()), true;
        if (may_be_wide && wide) collect();
        const std::size_t count = size() - layer_end();
        if (count == 0 || static_cast<double>(layer_ends.size() + 1) > settings_.radius) return false;

        layer_ends.make_room();
        const bool widens = is_wide(count);
        if (widens) prepare_bits();
        if (lookup_.holds_depths() && layer_ends.size() + 1 >= rank_lookup::deepest) lookup_.hold_ids();
        update_lookup();
        list_more(widens ? window() : count);
        layer_ends.push(size());
        wide = widens;
        find_end();
        return true;
    }

    // Sets `end`, from the states that are in the array.
    void find_end() {
        end = std::min(layer_end() - visited.dropped, visited.states.size());
        depth_ = static_cast<int>(layer_ends.size()) - 1;
    }

    [[nodiscard]] node_id link_count() const { return static_cast<node_id>(visited.links.size()); }
    [[nodiscard]] link link_of(node_id id) const { return visited.links[id]; }
    [[nodiscard]] double seconds_to_free() const { return detail::seconds_to_free(visited.states); }

    // The best value of a state that is open.
    [[nodiscard]] typename model::best_value open() const {
        typename model::best_value best;
        best.add(std::max(static_cast<int>(layer_ends.size()) - 1, 0));
        return best;
    }

    // ---- Wide layers ----

    void prepare_bits() {
        collected_ = 0;
        if (has_been_wide_) return;
        reached.reset(visited.rank_count());
        reached.expect_writers();
        unlisted.reset(settings_.keep == keep::counts ? visited.rank_count() : 0);
        listed_ = 0;
        has_been_wide_ = true;
    }

    // ---- As the table of explore ----

    [[nodiscard]] std::size_t size() const { return visited.dropped + visited.states.size() + unlisted_count; }
    [[nodiscard]] node_id id_count() const { return static_cast<node_id>(visited.states.size()); }
    static bool listed(node_id /*unused*/) { return true; }
    [[nodiscard]] const state& state_of(node_id id) const { return visited.states[id]; }

    [[nodiscard]] int value_at(node_id id) const {
        if (id >= layer_end()) return static_cast<int>(layer_ends.size());
        return static_cast<int>(std::upper_bound(layer_ends.begin(), layer_ends.end(), id) - layer_ends.begin());
    }

    std::optional<int> value_of(const state& s) {
        if constexpr (model::has_rank) {
            if (lookup_.holds_depths()) [[likely]] {
                return lookup_.depth(search_->model.rank(s));
            }
        }
        const node_id id = find(s);
        return id == no_node ? std::nullopt : std::optional(value_at(id));
    }

    [[gnu::noinline]] node_id find(const state& s) {
        if constexpr (model::has_rank) {
            if (visited.by_rank()) return lookup_.id(search_->model.rank(s));
        }
        visited.make_room(0);  // which finishes an index whose growth was interrupted
        return visited.find(s, search_->model.hash(s));
    }

    void count_layers(std::vector<std::size_t>& layers) const {
        std::size_t before = 0;
        for (const std::size_t each : layer_ends) layers.push_back(each - std::exchange(before, each));
        if (size() > before) layers.push_back(size() - before);
    }

    // Call after states have been added.
    void update_lookup() {
        if constexpr (Explores && model::has_rank) {
            if (lookup_.holds_depths() && layer_ends.size() >= rank_lookup::deepest) lookup_.hold_ids();
            while (lookup_.in_use() && lookup_.entered < id_count()) {
                lookup_.enter(search_->model.checked_rank(state_of(lookup_.entered), visited.rank_count()),
                              value_at(lookup_.entered));
            }
        }
    }

private:
    static constexpr std::size_t cached_ranks = 1 << 22;  // the bits of so many need no prefetching
    static constexpr std::size_t stretch = 128;           // words that are collected at one time

    // How many states are made from bits at one time. They should take much less memory than the bits.
    [[nodiscard]] std::size_t window() const {
        return std::clamp<std::size_t>(visited.rank_count() / 128, 1 << 10, 1 << 15);
    }

    [[nodiscard]] std::size_t layer_end() const { return layer_ends.empty() ? 0 : layer_ends.back(); }

    // Whether a layer repays a pass over all the bits, or its children would take much more memory than their bits.
    [[nodiscard]] bool is_wide(std::size_t count) const {
        if (!may_be_wide || !visited.by_rank() || settings_.keep == keep::paths) return false;
        const std::size_t last = layer_end() - (layer_ends.size() < 2 ? 0 : layer_ends.end()[-2]);
        const std::size_t children = count * std::clamp<std::size_t>(count / (last + 1) + 1, 1, 64);
        return count > visited.rank_count() / 512 ||
               (settings_.keep == keep::counts && children * sizeof(state) > visited.rank_count() / 32 + (1 << 20));
    }

    // Each child counts as a duplicate until collect() finds it new.
    template <bool Shared, bool Watched, class Work>
    void insert_as_bits(Context& search, Work work) {
        const std::uint64_t generated = search.rules.counts.generated;
        work([bits = reached.make_writer<Shared>(), ranks = visited.rank_count(), hooks = &search.model](
                 const state& s, int /*g*/, link /*from*/, int /*f*/)
                 RAMIFY_INLINE { bits.set(hooks->template checked_rank<Watched>(s, ranks)); });
        search.rules.duplicates().hits += search.rules.counts.generated - generated;
    }

    // Counts the new children of a wide layer.
    void collect() {
        const bool counts = settings_.keep == keep::counts;
        for (listed_ = 0; collected_ < reached.word_count(); allow_interruption()) {
            const std::size_t before = size();
            if (!counts) visited.make_room_for_states(64 * stretch);
            for (const std::size_t last = std::min(collected_ + stretch, reached.word_count()); collected_ < last;
                 ++collected_) {
                const std::uint64_t fresh = reached.word_at(collected_) & ~visited.bits.word_at(collected_);
                if (fresh == 0) continue;
                visited.bits.set_word(collected_, reached.word_at(collected_) | visited.bits.word_at(collected_));
                if (counts) {
                    unlisted.set_word(collected_, unlisted.word_at(collected_) | fresh);
                    unlisted_count += static_cast<unsigned>(std::popcount(fresh));
                } else {
                    list(collected_, fresh);
                }
            }
            search_->rules.duplicates().hits -= size() - before;
            update_lookup();
        }
        wide = false;
    }

    void list([[maybe_unused]] std::size_t word, [[maybe_unused]] std::uint64_t bits) {
        if constexpr (may_be_wide) {
            bit_set::each_in(word, bits, [&](std::size_t rank) { visited.states.push(search_->model.unrank(rank)); });
        }
    }

    // Drops the expanded states if they will not be needed again, and lists unlisted ones until there are so many.
    void list_more(std::size_t wanted) {
        if (!Explores || settings_.keep != keep::counts || visited.by_id()) return;
        auto& states = visited.states;
        if (next > 0)
            states.truncate(static_cast<std::size_t>(std::move(states.begin() + next, states.end(), states.begin()) -
                                                     states.begin()));
        visited.dropped += next;
        next = end = 0;
        for (; unlisted_count > 0 && states.size() < wanted; ++listed_) {
            const std::uint64_t bits = unlisted.word_at(listed_);
            if (bits == 0) continue;
            visited.make_room_for_states(64);
            list(listed_, bits);
            unlisted.set_word(listed_, 0);
            unlisted_count -= static_cast<unsigned>(std::popcount(bits));
        }
        find_end();
    }

    Context* search_ = nullptr;
    explore_settings settings_;
    rank_lookup lookup_;
    int depth_ = 0;              // of the parents
    std::size_t collected_ = 0;  // words of `reached`
    std::size_t listed_ = 0;     // words of `unlisted`
    bool has_been_wide_ = false;
};

}  // namespace ramify::detail
