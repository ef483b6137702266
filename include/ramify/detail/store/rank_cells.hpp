// The best value so far of each rank, which is all that the `duplicates` pruning needs under rank():
//
//     reached   a bit for each cell
//     values    a value for each cell, which means something only if it is reached
//
// A rank is its own cell. If there are too many for arrays, cells are handed out as ranks are met, and found by
// hashing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <ramify/detail/containers/bit_set.hpp>
#include <ramify/detail/containers/id_table.hpp>
#include <ramify/detail/reflect/hash.hpp>
#include <ramify/detail/store/node_index.hpp>

namespace ramify::detail {

// A model whose states need no more than a cell, and cost little to carry around in place of a node.
template <class Model>
concept FitsCells = Model::has_rank && Model::small_state && !Model::has_dominance;

template <class Context>
class rank_cells {
    using model = typename Context::model_type;
    using value = typename model::value;

public:
    explicit rank_cells(memory_budget& memory) : reached_(memory), values_(memory), ranks_(memory), index_(memory) {}

    void start(Context& search) {
        search_ = &search;
        merging_ = search.rules.duplicates().on;
        rank_count_ = search.model.ranks();
        ranks_.clear();
        index_.clear();
        direct_ = merging_ && fits_by_rank(rank_count_, values_, search.memory);
        if (direct_ && values_.size() < rank_count_) values_.assign_zeros(rank_count_);
        reached_.reset(size());
        search.model.watch_ranks();
    }

    [[nodiscard]] std::size_t size() const { return direct_ ? rank_count_ : ranks_.size(); }
    [[nodiscard]] const value& operator[](node_id cell) const { return values_[cell]; }

    [[nodiscard]] std::size_t rank_of(const typename model::state& s) const {
        return search_->model.checked_rank(s, rank_count_);
    }
    RAMIFY_INLINE node_id cell_of(std::size_t rank) {
        return direct_ ? static_cast<node_id>(rank) : hashed_cell_of(rank);
    }

    // Whether the cell has been reached with a value that is as good. Counts the hit if so.
    RAMIFY_INLINE bool covers(node_id cell, const value& g) {
        const bool known = reached_.test(cell) && !model::order::improves(g, values_[cell]);
        search_->rules.duplicates().hits += known;
        return known;
    }

    // A function of (state, value so far, rank&) that sets the rank, and says what covers() will unless that takes
    // hashing. It can live in registers, and changes nothing in the cells.
    [[nodiscard]] auto quick_test() {
        return [hooks = &search_->model, reached = reached_.make_writer<false>(), values = values_.begin(),
                ranks = rank_count_, direct = direct_](const auto& s, const value& g, std::uint64_t& rank)
                   RAMIFY_INLINE {
                       rank = hooks->checked_rank(s, ranks);
                       return direct && reached.test(rank) && !model::order::improves(g, values[rank]);
                   };
    }

    // A value that is replaced counts as a hit.
    RAMIFY_INLINE void set(node_id cell, const value& g) {
        values_[cell] = g;
        search_->rules.duplicates().hits += !reached_.insert(cell);
    }

    // Calls visit(rank, value) for each rank that has been reached.
    template <class Visit>
    void for_each(Visit visit) const {
        for (std::size_t word = 0; merging_ && word < reached_.word_count(); ++word) {
            bit_set::each_in(word, reached_.word_at(word),
                             [&](std::size_t cell) { visit(direct_ ? cell : ranks_[cell], values_[cell]); });
        }
    }

private:
    // Without `duplicates`, each call gives a new cell. It can be interrupted.
    [[gnu::noinline]] node_id hashed_cell_of(std::size_t rank) {
        const auto fresh = static_cast<node_id>(ranks_.size());
        require_ids(fresh);
        ranks_.make_room();
        values_.fill_to(fresh + std::size_t{1});
        reached_.extend(fresh);
        if (merging_) {
            index_.make_room(fresh, 1, [&](node_id cell) { return std::optional(hash_of(ranks_[cell])); });
            id_table::slot& slot = index_.find(hash_of(rank), [&](node_id cell) { return ranks_[cell] == rank; });
            if (slot != 0) return index_.id_in(slot);
            slot = index_.entry(hash_of(rank), fresh);
        }
        ranks_.push(rank);
        return fresh;
    }

    Context* search_ = nullptr;
    bit_set reached_;
    buffer<value> values_;
    buffer<std::size_t> ranks_;  // of each cell, unless a rank is its own cell
    id_table index_;             // of those
    std::size_t rank_count_ = 0;
    bool direct_ = false;
    bool merging_ = true;
};

}  // namespace ramify::detail
