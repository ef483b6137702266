// The states that a flood has met, in order. Whether one has been met is known from a bit for each rank, from a set of
// small keys if only counts are wanted, or else from a table of ids.
#pragma once

#include <ramify/detail/budget.hpp>
#include <ramify/detail/inline.hpp>
#include <ramify/detail/replay.hpp>
#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/id_table.hpp>
#include <ramify/detail/storage/rank_table.hpp>
#include <ramify/detail/storage/word_set.hpp>
#include <ramify/detail/threads/handover.hpp>
#include <ramify/settings.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace ramify::detail {

template <class Model>
class flood_table {
    using state = typename Model::state;
    static constexpr bool small_keys = WordKey<typename Model::stored_key>;

public:
    struct child {
        state s;
        std::uint64_t place;  // in whichever table is used
        link from;
    };

    buffer<state> states;
    buffer<link> links;  // if paths are kept
    rank_table ranks;
    std::size_t dropped = 0;  // states that are no longer in the array

    explicit flood_table(meter& memory)
        : states(memory), links(memory), ranks(memory), index_(memory), words_(memory) {}

    void start(const Model& model, const explore_settings& settings, bool merging, std::size_t memory_limit) {
        model_ = &model;
        merging_ = merging;
        paths_ = settings.keep == keep::paths;
        dropped = 0;
        states.clear();
        links.clear();
        if constexpr (Model::has_rank) {
            by_rank_ = merging && ranks.start(model.ranks(), settings.keep);
            if (by_rank_) model.watch_ranks();
        }
        by_word_ = small_keys && merging && !by_rank_ && settings.keep == keep::counts;
        const std::size_t expected =
            std::min({settings.reserve, memory_limit / 4 / (sizeof(state) + 8), id_table::most_ids / 4});
        index_.clear(expected);
        if (by_word_) words_.start(expected);
    }

    [[nodiscard]] bool by_rank() const { return Model::has_rank && by_rank_; }
    [[nodiscard]] bool by_word() const { return small_keys && by_word_; }
    [[nodiscard]] bool by_id() const { return merging_ && !by_rank() && !by_word(); }

    // Starts to fetch the part of the table where the state belongs.
    RAMIFY_INLINE std::uint64_t place_of(const state& s) {
        const auto fetched = [](const auto& table, std::uint64_t place) {
            table.prefetch(place);
            return place;
        };
        if constexpr (Model::has_rank) {
            if (by_rank_) return fetched(ranks, model_->checked_rank(s, ranks.seen().count));
        }
        if constexpr (small_keys) {
            if (by_word_) return fetched(words_, word_set::scramble<typename Model::stored_key>(model_->key(s)));
        }
        return fetched(index_, model_->hash(s));
    }

    template <class Interrupted>
    bool make_room(std::size_t more, Interrupted interrupted) {
        make_room_for_states(more);
        if (by_word()) return words_.make_room(dropped + states.size() + more, interrupted);
        return !by_id() || index_.make_room(states.size(), more, hash_of_id(), interrupted);
    }

    // The places in the batch of the children that may be new. Most are not, but which cannot be predicted, so
    // this takes them out without a branch.
    std::span<const std::uint32_t> sift(const buffer<child>& batch, buffer<std::uint32_t>& scratch) {
        scratch.fill_to(batch.size());
        std::uint32_t* const list = scratch.begin();
        const auto size = static_cast<std::uint32_t>(batch.size());
        const auto keep_unless = [&](auto met) {
            std::size_t count = 0;
            for (std::uint32_t i = 0; i < size; ++i) {
                const bool skip = met(i);
                list[count] = i;
                count += !skip;
            }
            return std::span<const std::uint32_t>(list, count);
        };
        if (by_rank())
            return keep_unless([&, seen = ranks.seen()](std::uint32_t i) { return seen.test(batch[i].place); });
        if (by_word()) return keep_unless([&](std::uint32_t i) { return words_.has_at_home(batch[i].place); });
        if (!index_.large() || states.empty()) return keep_unless([](std::uint32_t /*unused*/) { return false; });
        for (std::uint32_t i = 0; i < size; ++i) {
            const node_id rival = index_.likely_id(batch[i].place);
            detail::prefetch(states.begin() + rival);
            list[i] = rival;
        }
        return keep_unless([&](std::uint32_t i) { return model_->alike(states[list[i]], batch[i].s); });
    }

    // Stores the child unless it has been met. There must be room.
    void add(child& next) {
        if (merging_ && !claim(next)) return;
        states.push(std::move(next.s));
        if (paths_) links.push(next.from);
    }

    [[gnu::noinline]] node_id find(const state& s) {
        if constexpr (Model::has_rank) {
            if (by_rank_) return ranks.id(model_->rank(s));
        }
        make_room(0, uninterrupted);
        const id_table::slot slot = slot_for(s, model_->hash(s));
        return slot == 0 ? no_node : index_.id_in(slot);
    }

    // The table as a handover sees it.
    struct shared {
        flood_table* table;
        handover* mail;
        budget* limits;

        [[nodiscard]] std::size_t size() const { return table->states.size(); }

        [[nodiscard]] bool holds_ids() const { return table->by_id(); }

        bool claim(auto& search, std::uint64_t place) const {
            return !hit(search, table->merging_ && !table->claim_place(place));
        }
        bool has(auto& search, std::uint64_t place, const child& next) const {
            return hit(search, table->slot_for(next.s, place) != 0);
        }
        bool outdoes(auto& search, const child& earlier, const child& later) const {
            return hit(search, table->model_->alike(earlier.s, later.s));
        }
        static bool hit(auto& search, bool duplicate) {
            search.rules.duplicates().hits += duplicate;
            return duplicate;
        }

        [[nodiscard]] bool make_room(std::size_t more) const {
            const auto interrupted = [this] { return limits->out_of_time(); };
            if (!table->by_id()) return table->make_room(more, interrupted);
            table->make_room_for_states(more);

            return mail->rebuild(table->index_, size(), more, table->hash_of_id(), interrupted);
        }

        void put(node_id id, child& next) const {
            table->states.build_at(id, std::move(next.s));
            if (table->paths_) table->links.build_at(id, link(next.from));
        }

        void adopt(std::size_t count) const {
            table->states.count_built(count);
            if (table->paths_) table->links.count_built(count);
        }

        void prefetch(std::uint64_t place) const {
            if (table->by_rank()) return table->ranks.prefetch(place);
            table->by_word() ? table->words_.prefetch(place, true) : table->index_.prefetch(place, true);
        }

        [[nodiscard]] bool prefetch_rival(std::uint64_t place) const {
            const node_id rival = table->index_.likely_id(place);
            if (rival != 0) prefetch_whole(table->states[rival]);
            return rival != 0;
        }

        [[nodiscard]] bool stays_within(std::uint64_t place, const hash_range& range) const {
            if (table->by_word()) return table->words_.stays_within(place, range);
            return !table->by_id() || table->index_.stays_within(place, range);
        }

        void enter(const auto& /*search*/, node_id id, std::uint64_t place) const { table->index_.insert(place, id); }
    };

private:
    template <class>
    friend struct stored;

    void make_room_for_states(std::size_t more) {
        if (states.size() + more >= id_table::most_ids) throw out_of_memory{};
        states.make_room(more);
        if (paths_) links.make_room(more);
    }

    [[nodiscard]] auto hash_of_id() const {
        return [this](node_id id) { return std::optional(model_->hash(states[id])); };
    }

    id_table::slot& slot_for(const state& s, std::uint64_t hash) {
        return index_.find(hash, [&](node_id id) { return model_->alike(states[id], s); });
    }

    bool claim_place(std::uint64_t place) { return by_rank() ? ranks.seen().insert(place) : words_.insert(place); }

    // Enters a state that is about to be stored. False if it is known already.
    bool claim(const child& next) {
        if (by_rank() || by_word()) return claim_place(next.place);
        id_table::slot& slot = slot_for(next.s, next.place);
        if (slot != 0) return false;
        slot = index_.entry(next.place, static_cast<node_id>(states.size()));
        return true;
    }

    const Model* model_ = nullptr;
    id_table index_;
    word_set words_;
    bool merging_ = true;
    bool paths_ = true;
    bool by_rank_ = false;
    bool by_word_ = false;
};

}  // namespace ramify::detail
