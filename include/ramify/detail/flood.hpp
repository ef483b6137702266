// explore for edges that are all worth 1: each state is met once, so the array of states is the queue, and a state's
// place in it tells its depth. Under rank(), a bit for each rank takes the place of the hash table.
#pragma once

#include <ramify/detail/buffer.hpp>
#include <ramify/detail/explore_settings.hpp>
#include <ramify/detail/id_table.hpp>
#include <ramify/detail/node_store.hpp>
#include <ramify/detail/rank_table.hpp>
#include <ramify/detail/replay.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Context>
class flood {
    using model = typename Context::model_type;
    using state = typename model::state;

public:
    explicit flood(meter& memory)
        : states_(memory), links_(memory), batch_(memory), layer_ends_(memory), index_(memory), ranks_(memory) {}

    void start(Context& search, const explore_settings& settings) {
        search_ = &search;
        settings_ = settings;
        merging_ = search.rules.duplicates().on;
        next_ = published_ = dropped_ = 0;
        states_.clear();
        links_.clear();
        batch_.clear();
        layer_ends_.clear();
        if constexpr (model::has_rank) by_rank_ = merging_ && ranks_.start(search.model.ranks(), settings.keep);
        index_.clear(std::min(settings.reserve, search.memory.room() / 4 / (sizeof(state) + 8)));
        if (settings.radius < 0) return;
        for (std::uint32_t i = 0; i < search.model.start_count(); ++i) take(search.model.start(i), {no_node, i});
        store_batch();
    }

    bool advance() {
        while (next_ < layer_end() || begin_layer()) {
            if (search_->budget.due() || !expand_some()) return false;
        }
        return true;
    }

    void count_layers(std::vector<std::size_t>& layers) const {
        std::size_t before = 0;
        for (const std::size_t end : layer_ends_) layers.push_back(end - std::exchange(before, end));
        if (size() > before) layers.push_back(size() - before);
    }

    // ---- The table ----

    [[nodiscard]] std::size_t size() const { return dropped_ + states_.size(); }
    [[nodiscard]] node_id id_count() const { return static_cast<node_id>(states_.size()); }
    static bool listed(node_id /*unused*/) { return true; }
    [[nodiscard]] const state& state_of(node_id id) const { return states_[id]; }

    [[nodiscard]] int value_at(node_id id) const {
        return static_cast<int>(std::upper_bound(layer_ends_.begin(), layer_ends_.end(), id) - layer_ends_.begin());
    }

    std::optional<int> value_of(const state& s) {
        if constexpr (model::has_rank) {
            if (by_rank_ && ranks_.holds_depths()) [[likely]] {
                return ranks_.depth(search_->model.rank(s));
            }
        }
        const node_id id = find(s);
        return id == no_node ? std::nullopt : std::optional(value_at(id));
    }

    [[gnu::noinline]] node_id find(const state& s) {
        if constexpr (model::has_rank) {
            if (by_rank_) return ranks_.id(search_->model.rank(s));
        }
        make_room(0, uninterrupted);
        const id_table::slot slot = slot_for(s, search_->model.hash(s));
        return slot == 0 ? no_node : index_.id_in(slot);
    }

    void trace(node_id id, typename Context::line_type& line) {
        std::vector<std::uint32_t> choices;
        replay(*search_, links_[id], [&](node_id each) { return links_[each]; }, choices, line);
    }

private:
    struct waiting {
        state s;
        std::uint64_t place;  // its hash or rank
        link from;
    };

    [[nodiscard]] std::size_t layer_end() const { return layer_ends_.empty() ? 0 : layer_ends_.back() - dropped_; }
    [[nodiscard]] int depth() const { return static_cast<int>(layer_ends_.size()) - 1; }

    bool begin_layer() {
        if (next_ == states_.size() || depth() + 2 > settings_.radius) return false;
        layer_ends_.push(size());
        if (settings_.keep == keep::counts && (by_rank_ || !merging_) && next_ > 0) {  // no old state is needed again
            std::move(states_.begin() + next_, states_.end(), states_.begin());
            states_.truncate(states_.size() - next_);
            dropped_ += std::exchange(next_, 0);
        }
        return true;
    }

    bool expand_some() {
        const std::size_t allowed = std::min<std::uint64_t>(search_->budget.allowance(), 4096);
        const std::size_t end = std::min(layer_end(), next_ + allowed);
        if constexpr (model::has_rank && std::is_trivially_copyable_v<state> && sizeof(state) <= 32) {
            if (by_rank_ && settings_.keep != keep::paths && ranks_.fits_cache()) return expand_directly(end);
        }
        return expand_batch(end);
    }

    [[gnu::flatten]] bool expand_batch(std::size_t end) {
        auto id = static_cast<node_id>(next_);
        batch_.clear();
        for (; id < end && batch_.size() < 2 * batch_size; ++id) {
            search_->rules.children(states_[id], depth(), [&](state&& child, int, const auto&, auto ordinal) {
                take(std::move(child), {id, ordinal});
            });
        }
        if (!store_batch()) return false;
        search_->budget.expanded += id - std::exchange(next_, id);
        return true;
    }

    // Whether a child is new cannot be predicted, so each is written to the queue and only the new ones are counted.
    [[gnu::flatten]] bool expand_directly(std::size_t end) {
        const model& hooks = search_->model;
        const rank_table::bits seen = ranks_.seen();
        const std::size_t before = states_.size();
        const std::uint64_t generated = search_->rules.counts.generated;
        const int so_far = depth();
        make_room(1024, uninterrupted);
        state* tail = states_.end();
        const state* limit = states_.begin() + states_.capacity();
        for (std::size_t id = next_; id < end; ++id) {
            const state parent = states_[id];
            search_->rules.children(parent, so_far, [&](state&& child, int, const auto&, auto) {
                if (tail == limit) [[unlikely]] {
                    limit = grow_from(tail);
                    tail = states_.end();
                }
                std::construct_at(tail, child);
                tail += seen.insert(hooks.checked_rank(child, seen.count));
            });
        }
        states_.extend_to(tail);
        publish();
        search_->rules.duplicates().hits += search_->rules.counts.generated - generated - (states_.size() - before);
        search_->budget.expanded += end - std::exchange(next_, end);
        return true;
    }

    [[gnu::noinline]] const state* grow_from(state* tail) {
        states_.extend_to(tail);
        publish();
        make_room(1024, uninterrupted);
        return states_.begin() + states_.capacity();
    }

    void take(state&& s, link from) {
        std::uint64_t place = 0;
        if constexpr (model::has_rank) {
            if (by_rank_) ranks_.prefetch(place = search_->model.checked_rank(s, ranks_.seen().count));
        }
        if (!by_rank_) index_.prefetch(place = search_->model.hash(s));
        batch_.add(std::move(s), place, from);
    }

    template <class Interrupted>
    bool make_room(std::size_t more, Interrupted interrupted) {
        if (states_.size() + more >= id_table::most_ids) throw out_of_memory{};
        states_.make_room(more);
        if (settings_.keep == keep::paths) links_.make_room(more);
        if (by_rank_ && ranks_.holds_depths() && depth() + 1 >= rank_table::deepest) renumber();
        const auto hash_of = [&](node_id id) { return std::optional(search_->model.hash(states_[id])); };
        return by_rank_ || !merging_ || index_.make_room(states_.size(), more, hash_of, interrupted);
    }

    bool store_batch() {
        if (!make_room(batch_.size(), [&] { return search_->budget.out_of_time(); })) return false;
        if (index_.large()) {
            for (const waiting& each : batch_) prefetch(states_.begin() + index_.likely_id(each.place));
        }
        const std::size_t before = states_.size();
        for (waiting& each : batch_) {
            if (merging_ && !claim(each)) continue;
            states_.push(std::move(each.s));
            if (settings_.keep == keep::paths) links_.push(each.from);
        }
        search_->rules.duplicates().hits += batch_.size() - (states_.size() - before);
        publish();
        return true;
    }

    id_table::slot& slot_for(const state& s, std::uint64_t hash) {
        return index_.find(hash, [&](node_id id) { return search_->model.alike(states_[id], s); });
    }

    // Enters a state that is about to be stored. False if it is known already.
    bool claim(const waiting& next) {
        if (model::has_rank && by_rank_) return ranks_.seen().insert(next.place);
        id_table::slot& slot = slot_for(next.s, next.place);
        if (slot != 0) return false;
        slot = index_.entry(next.place, id_count());
        return true;
    }

    // Lets the table of ranks answer for the states that were added since the last call.
    void publish() {
        if constexpr (model::has_rank) {
            if (!by_rank_ || settings_.keep == keep::counts) return;
            for (; published_ < states_.size(); ++published_) {
                ranks_.set(search_->model.rank(states_[published_]), static_cast<node_id>(published_), depth() + 1);
            }
        }
    }

    [[gnu::noinline]] void renumber() {
        ranks_.hold_ids();
        published_ = 0;
        publish();
    }

    Context* search_ = nullptr;
    explore_settings settings_;
    buffer<state> states_;
    buffer<link> links_;
    buffer<waiting> batch_;
    buffer<std::size_t> layer_ends_;  // of the layers that have been begun, counting dropped states
    id_table index_;
    rank_table ranks_;
    std::size_t next_ = 0;
    std::size_t dropped_ = 0;
    std::size_t published_ = 0;
    bool merging_ = true;
    bool by_rank_ = false;
};

}  // namespace ramify::detail
