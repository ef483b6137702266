// Leads from a state's hash or rank, which the stores call its `code`, to a node: by a table of ids or by an array.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/id_table.hpp>
#include <ramify/detail/platform/compiler.hpp>

#include <cstddef>
#include <cstdint>

namespace ramify::detail {

// Whether an array can have an element for each rank. Beyond a size, it costs more than hashing what is reached.
template <class T>
bool fits_by_rank(std::size_t ranks, const buffer<T>& array, memory_budget& memory) {
    constexpr std::size_t most_ranks = std::size_t{1} << 28;
    return ranks <= most_ranks && ranks <= array.size() + memory.room_for(ranks * sizeof(T)) / 2 / sizeof(T);
}

template <bool Ranked>
class node_index {
public:
    using slot = id_table::slot;

    id_table table;
    buffer<slot> by_rank;   // first_entry + id; smaller entries are left from earlier searches
    std::size_t ranks = 0;  // 0 if the table is used
    node_id first_entry = 1;

    explicit node_index(memory_budget& memory) : table(memory), by_rank(memory), memory_(&memory) {}

    // Forgets so many nodes, in time that does not depend on how many ranks there are.
    void clear(node_id forgotten, std::size_t expected) {
        first_entry += forgotten;
        table.clear(expected);
        ranks = 0;
    }

    // Call after clear(). The table stays in use if the array would be too large.
    void use_ranks(std::size_t count) {
        if (count > by_rank.size() || first_entry > no_node - most_ids) {
            if (!fits_by_rank(count, by_rank, *memory_)) return;
            by_rank.assign_zeros(count);
            first_entry = 1;
        }
        ranks = count;
    }

    [[nodiscard]] bool direct() const { return Ranked && ranks > 0; }

    void prefetch(std::uint64_t code) const {
        direct() ? detail::prefetch(&by_rank[static_cast<std::size_t>(code)]) : table.prefetch(code);
    }

    // As id_table::find.
    template <class IsIt>
    RAMIFY_INLINE slot& find(std::uint64_t code, IsIt is_it) {
        return direct() ? by_rank[static_cast<std::size_t>(code)] : table.find(code, is_it);
    }

    [[nodiscard]] node_id id_in(slot found) const {
        if (direct()) return found >= first_entry ? found - first_entry : no_node;
        return found != 0 ? table.id_in(found) : no_node;
    }

    [[nodiscard]] slot entry(std::uint64_t code, node_id id) const {
        return direct() ? first_entry + id : table.entry(code, id);
    }

private:
    memory_budget* memory_;
};

}  // namespace ramify::detail
