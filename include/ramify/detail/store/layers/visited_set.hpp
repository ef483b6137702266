// The states that a search with edges of value 1 has met, in order. Whether one has been met is known from a bit for
// each rank, from a set of small keys if only counts are wanted, or else from a table of ids.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ramify/detail/containers/bit_set.hpp>
#include <ramify/detail/containers/id_table.hpp>
#include <ramify/detail/containers/word_set.hpp>
#include <ramify/detail/model/replay.hpp>
#include <ramify/settings.hpp>
#include <utility>

namespace ramify::detail {

enum class visited_by { nothing, rank, word, id };

template <class Model>
class visited_set {
    using state = typename Model::state;

public:
    static constexpr bool small_keys = WordKey<typename Model::stored_key>;

    struct child {
        [[no_unique_address]] typename Model::state state;
        std::uint64_t code;  // its rank, its key as a word, or its hash
        link from;
    };

    buffer<state> states;
    buffer<link> links;       // if paths are kept
    std::size_t dropped = 0;  // states that are no longer in the array
    bit_set bits;
    word_set words;
    id_table index;

    explicit visited_set(memory_budget& memory)
        : states(memory), links(memory), bits(memory), words(memory), index(memory) {}

    // The quickest kind that is possible, given whether the ranks fit into memory.
    static visited_by choose(bool merging, bool ranks_fit, keep kept) {
        if (!merging) return visited_by::nothing;
        if (ranks_fit) return visited_by::rank;
        return small_keys && kept == keep::counts ? visited_by::word : visited_by::id;
    }

    void start(const Model& model, visited_by kind, bool paths, std::size_t expected) {
        model_ = &model;
        kind_ = kind;
        paths_ = paths;
        dropped = 0;
        states.clear();
        links.clear();
        index.clear(expected);
        if (by_word()) words.start(expected);
        if constexpr (Model::has_rank) {
            if (!by_rank()) return;
            rank_count_ = model.ranks();
            bits.reset(rank_count_);
            model.watch_ranks();
        }
    }

    [[nodiscard]] bool by_rank() const { return Model::has_rank && kind_ == visited_by::rank; }
    [[nodiscard]] bool by_word() const { return small_keys && kind_ == visited_by::word; }
    [[nodiscard]] bool by_id() const { return kind_ == visited_by::id; }
    [[nodiscard]] bool keeps_paths() const { return paths_; }
    [[nodiscard]] std::size_t rank_count() const { return rank_count_; }

    // Also starts to fetch the part of the table where the state belongs.
    [[nodiscard]] RAMIFY_INLINE std::uint64_t code_of(const state& s) const {
        const auto fetched = [](const auto& table, std::uint64_t code) {
            table.prefetch(code);
            return code;
        };
        if constexpr (Model::has_rank) {
            if (by_rank()) return fetched(bits, model_->checked_rank(s, rank_count_));
        }
        if constexpr (small_keys) {
            if (by_word()) return fetched(words, word_set::scramble<typename Model::stored_key>(model_->key(s)));
        }
        return fetched(index, model_->hash(s));
    }

    RAMIFY_INLINE void make_room_for_states(std::size_t more) {
        require_ids(states.size() + more);
        states.make_room(more);
        if (paths_) links.make_room(more);
    }

    // It can be interrupted.
    void make_room(std::size_t more) {
        make_room_for_states(more);
        if (by_word()) words.make_room(dropped + states.size() + more);
        if (by_id()) index.make_room(states.size(), more, [this](node_id id) { return indexed_hash(id); });
    }

    [[nodiscard]] std::optional<std::uint64_t> indexed_hash(node_id id) const { return model_->hash(states[id]); }

    // Takes out of the batch, from `first` on, most of the children that have been met. Which those are cannot be
    // predicted, so it does not branch on them. It changes nothing in the set.
    void sift(buffer<child>& batch, std::size_t first) const {
        const auto drop_if = [&](auto met) {
            child* kept = batch.begin() + first;
            for (child* each = kept; each != batch.end(); ++each) {
                const bool known = met(*each);
                if (Model::small_state || (!known && kept != each)) *kept = std::move(*each);
                kept += !known;
            }
            batch.truncate(static_cast<std::size_t>(kept - batch.begin()));
        };
        if (by_rank()) return drop_if([&](const child& each) { return bits.test(each.code); });
        if (by_word()) return drop_if([&](const child& each) { return words.has_at_home(each.code); });
        if (!by_id() || !index.large() || states.empty()) return;
        for (std::size_t i = first; i < batch.size(); ++i) prefetch(states.begin() + index.likely_id(batch[i].code));
        drop_if([&](const child& each) { return model_->alike(states[index.likely_id(each.code)], each.state); });
    }

    // Stores the child unless it has been met. There must be room.
    void add(child& next) {
        if (by_id()) {
            id_table::slot& slot = index.find(next.code, is(next.state));
            if (slot != 0) return;
            slot = index.entry(next.code, static_cast<node_id>(states.size()));
        } else if (!claim(next.code)) {
            return;
        }
        states.push(std::move(next.state));
        if (paths_) links.push(next.from);
    }

    // Stores small states by rank one by one, with their paths, which is quickest while the bits are in the cache.
    struct direct_inserter {
        visited_set* set;
        const Model* model;
        bit_set::writer<false> bits;
        std::size_t rank_count;
        std::uint64_t* duplicates;

        RAMIFY_INLINE bool covers(const state& s, int /*g*/) const {
            if (!bits.test(model->checked_rank(s, rank_count))) return false;
            ++*duplicates;
            return true;
        }

        RAMIFY_INLINE void operator()(const state& s, int /*g*/, link from, int /*f*/) const {
            set->links.make_room();
            set->states.push(state(s));
            set->links.push(from);
            set->bits.insert(model->rank(s));
        }
    };

    direct_inserter direct_insert(std::uint64_t& duplicates) {
        return {this, model_, bits.make_writer<false>(), rank_count_, &duplicates};
    }

    // Where no ids are kept: enters a code, and tells whether it is new.
    bool claim(std::uint64_t code) { return by_rank() ? bits.insert(code) : !by_word() || words.insert(code); }

    // Where ids are kept.
    [[nodiscard]] node_id find(const state& s, std::uint64_t hash) const { return index.id_where(hash, is(s)); }

private:
    [[nodiscard]] auto is(const state& s) const {
        return [this, &s](node_id id) { return model_->alike(states[id], s); };
    }

    const Model* model_ = nullptr;
    std::size_t rank_count_ = 0;
    visited_by kind_ = visited_by::id;
    bool paths_ = true;
};

}  // namespace ramify::detail
