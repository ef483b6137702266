// explore for edges that are all worth 1: each state is met once, so the array of states is the queue, and a state's
// place in it tells its depth. What has been met is known from a bit for each rank, from a set of small keys if only
// counts are wanted, or else from a table of ids.
#pragma once

#include <ramify/detail/buffer.hpp>
#include <ramify/detail/explore_settings.hpp>
#include <ramify/detail/id_table.hpp>
#include <ramify/detail/inline.hpp>
#include <ramify/detail/node_store.hpp>
#include <ramify/detail/rank_table.hpp>
#include <ramify/detail/replay.hpp>
#include <ramify/detail/word_set.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Context>
class flood {
    using model = typename Context::model_type;
    using state = typename model::state;
    static constexpr bool small_keys = WordKey<typename model::stored_key>;

public:
    explicit flood(meter& memory)
        : states_(memory),
          links_(memory),
          batch_(memory),
          sifted_(memory),
          layer_ends_(memory),
          index_(memory),
          ranks_(memory),
          words_(memory) {}

    void start(Context& search, const explore_settings& settings) {
        search_ = &search;
        settings_ = settings;
        merging_ = search.rules.duplicates().on;
        next_ = published_ = dropped_ = 0;
        through_bits_ = false;
        states_.clear();
        links_.clear();
        batch_.clear();
        layer_ends_.clear();
        if constexpr (model::has_rank) by_rank_ = merging_ && ranks_.start(search.model.ranks(), settings.keep);
        by_word_ = small_keys && merging_ && !by_rank_ && settings.keep == keep::counts;
        const std::size_t expected =
            std::min({settings.reserve, search.memory.limit / 4 / (sizeof(state) + 8), id_table::most_ids / 4});
        index_.clear(expected);
        if (by_word_) words_.start(expected);
        if (settings.radius < 0) return;
        for (std::uint32_t i = 0; i < search.model.start_count(); ++i) take(search.model.start(i), {no_node, i});
        store_batch();
    }

    bool advance() {
        do {
            while (next_ < layer_end()) {
                if (search_->budget.due() || !expand_some()) return false;
            }
            if (!collect()) return false;
        } while (begin_layer());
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
        std::uint64_t place;  // in whichever table is used
        link from;
    };

    [[nodiscard]] std::size_t layer_end() const { return layer_ends_.empty() ? 0 : layer_ends_.back() - dropped_; }
    [[nodiscard]] bool by_id() const { return merging_ && !by_rank_ && !by_word_; }
    [[nodiscard]] int depth() const { return static_cast<int>(layer_ends_.size()) - 1; }

    bool begin_layer() {
        if (next_ == states_.size() || depth() + 2 > settings_.radius) return false;
        const bool wide = model::has_unrank && by_rank_ && settings_.keep != keep::paths &&
                          ranks_.worth_a_pass(states_.size() - next_);
        if (wide) ranks_.begin_pass();
        layer_ends_.push(size());
        through_bits_ = wide;
        if (settings_.keep == keep::counts && !by_id() && next_ > 0) {  // no old state is needed again
            std::move(states_.begin() + next_, states_.end(), states_.begin());
            states_.truncate(states_.size() - next_);
            dropped_ += std::exchange(next_, 0);
        }
        return true;
    }

    bool expand_some() {
        const std::size_t allowed = std::min<std::uint64_t>(search_->budget.allowance(), 4096);
        const std::size_t end = std::min(layer_end(), next_ + allowed);
        if constexpr (model::has_unrank) {
            if (through_bits_) {
                expand_to_bits(end);
                return true;
            }
        }
        return expand_batch(end);
    }

    // No bound is called here, so flattening costs little.
    [[gnu::flatten]] bool expand_batch(std::size_t end) {
        auto id = static_cast<node_id>(next_);
        batch_.clear();
        for (; id < end && batch_.size() < 2 * batch_size; ++id) {
            search_->rules.children(states_[id], depth(),
                                    [&](state&& child, int, const auto&, auto ordinal)
                                        RAMIFY_INLINE { take(std::move(child), {id, ordinal}); });
        }
        if (!store_batch()) return false;
        search_->budget.expanded += id - std::exchange(next_, id);
        return true;
    }

    // Children only leave a bit behind. They are made again from their ranks, by collect().
    [[gnu::flatten]] void expand_to_bits(std::size_t end) {
        const model& hooks = search_->model;
        const rank_table::bits reached = ranks_.reached();
        const std::uint64_t generated = search_->rules.counts.generated;
        const int so_far = depth();
        for (std::size_t id = next_; id < end; ++id) {
            const state parent = states_[id];
            search_->rules.children(parent, so_far, [&](state&& child, int, const auto&, auto) RAMIFY_INLINE {
                reached.set(hooks.checked_rank(child, reached.count));
            });
        }
        search_->rules.duplicates().hits += search_->rules.counts.generated - generated;
        search_->budget.expanded += end - std::exchange(next_, end);
    }

    // Queues the new states in order of rank, so that their children's bits will lie close together too.
    bool collect() {
        if constexpr (model::has_unrank) {
            for (bool more = through_bits_; more;) {
                const std::size_t before = states_.size();
                make_room(rank_table::stretch, uninterrupted);
                more = through_bits_ =
                    ranks_.collect([&](std::size_t rank) { states_.push(search_->model.unrank(rank)); });
                search_->rules.duplicates().hits -= states_.size() - before;
                publish();
                if (more && search_->budget.out_of_time()) return false;
            }
        }
        return true;
    }

    RAMIFY_INLINE void take(state&& s, link from) {
        const std::uint64_t place = place_of(s);
        batch_.add(std::move(s), place, from);
    }

    // Starts to fetch the part of the table where the state belongs.
    RAMIFY_INLINE std::uint64_t place_of(const state& s) {
        if constexpr (model::has_rank) {
            if (by_rank_) return fetched(ranks_, search_->model.checked_rank(s, ranks_.seen().count));
        }
        if constexpr (small_keys) {
            if (by_word_) return fetched(words_, word_set::scramble<typename model::stored_key>(search_->model.key(s)));
        }
        return fetched(index_, search_->model.hash(s));
    }

    static std::uint64_t fetched(const auto& table, std::uint64_t place) {
        table.prefetch(place);
        return place;
    }

    template <class Interrupted>
    bool make_room(std::size_t more, Interrupted interrupted) {
        if (states_.size() + more >= id_table::most_ids) throw out_of_memory{};
        states_.make_room(more);
        if (settings_.keep == keep::paths) links_.make_room(more);
        if (by_rank_ && ranks_.holds_depths() && depth() + 1 >= rank_table::deepest) renumber();
        const auto hash_of = [&](node_id id) { return std::optional(search_->model.hash(states_[id])); };
        if (by_word_) return words_.make_room(size() + more, interrupted);
        return !by_id() || index_.make_room(states_.size(), more, hash_of, interrupted);
    }

    bool store_batch() {
        if (!make_room(batch_.size(), [&] { return search_->budget.out_of_time(); })) return false;
        const std::size_t before = states_.size();
        for (const std::uint32_t index : sift()) {
            waiting& each = batch_[index];
            if (merging_ && !claim(each)) continue;
            states_.push(std::move(each.s));
            if (settings_.keep == keep::paths) links_.push(each.from);
        }
        search_->rules.duplicates().hits += batch_.size() - (states_.size() - before);
        publish();
        return true;
    }

    // The places in the batch of the children that may be new. Most are not, but which cannot be predicted, so
    // this takes them out without a branch.
    std::span<const std::uint32_t> sift() {
        sifted_.fill_to(batch_.size());
        std::uint32_t* const list = sifted_.begin();
        const auto size = static_cast<std::uint32_t>(batch_.size());
        const auto keep_unless = [&](auto known) {
            std::size_t count = 0;
            for (std::uint32_t i = 0; i < size; ++i) {
                const bool skip = known(i);
                list[count] = i;
                count += !skip;
            }
            return std::span<const std::uint32_t>(list, count);
        };
        if (by_rank_)
            return keep_unless([&, seen = ranks_.seen()](std::uint32_t i) { return seen.test(batch_[i].place); });
        if (by_word_) return keep_unless([&](std::uint32_t i) { return words_.has_at_home(batch_[i].place); });
        if (!index_.large() || states_.empty()) return keep_unless([](std::uint32_t /*unused*/) { return false; });
        for (std::uint32_t i = 0; i < size; ++i) {
            const node_id rival = index_.likely_id(batch_[i].place);
            prefetch(states_.begin() + rival);
            list[i] = rival;
        }
        return keep_unless([&](std::uint32_t i) { return search_->model.alike(states_[list[i]], batch_[i].s); });
    }

    id_table::slot& slot_for(const state& s, std::uint64_t hash) {
        return index_.find(hash, [&](node_id id) { return search_->model.alike(states_[id], s); });
    }

    // Enters a state that is about to be stored. False if it is known already.
    bool claim(const waiting& next) {
        if (model::has_rank && by_rank_) return ranks_.seen().insert(next.place);
        if (small_keys && by_word_) return words_.insert(next.place);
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
    buffer<std::uint32_t> sifted_;
    buffer<std::size_t> layer_ends_;  // of the layers that have been begun, counting dropped states
    id_table index_;
    rank_table ranks_;
    word_set words_;
    std::size_t next_ = 0;
    std::size_t dropped_ = 0;
    std::size_t published_ = 0;
    bool merging_ = true;
    bool by_rank_ = false;
    bool by_word_ = false;
    bool through_bits_ = false;  // how this layer is expanded
};

}  // namespace ramify::detail
