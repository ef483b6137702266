// Leads from a state's place to a node: by a table of ids or, under rank(), by a plain array.
#pragma once

#include <ramify/detail/inline.hpp>
#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/id_table.hpp>

#include <cstddef>
#include <cstdint>

namespace ramify::detail {

template <bool Ranked>
class node_index {
public:
    using slot = id_table::slot;

    id_table table;
    buffer<slot> by_rank;   // first_entry + id; smaller entries are left from earlier searches
    std::size_t ranks = 0;  // 0 if the table is used
    node_id first_entry = 1;

    explicit node_index(meter& memory) : table(memory), by_rank(memory), memory_(&memory) {}

    // Forgets so many nodes, in time that does not depend on how many ranks there are.
    void clear(node_id forgotten, std::size_t expected) {
        first_entry += forgotten;
        table.clear(expected);
        ranks = 0;
    }

    // Call after clear(). The table stays in use if the array would be too large.
    void use_ranks(std::size_t count) {
        if (count > by_rank.size() || first_entry > no_node - id_table::most_ids) {
            if (count > most_ranks) return;
            if (count > by_rank.size() + memory_->room_for(count * sizeof(node_id)) / 2 / sizeof(node_id)) return;
            by_rank.assign_zeros(count);
            first_entry = 1;
        }
        ranks = count;
    }

    [[nodiscard]] bool direct() const { return Ranked && ranks > 0; }

    void prefetch(std::uint64_t place) const {
        direct() ? detail::prefetch(&by_rank[static_cast<std::size_t>(place)]) : table.prefetch(place);
    }

    // As id_table::find.
    template <class IsIt>
    RAMIFY_INLINE slot& find(std::uint64_t place, IsIt is_it) {
        return direct() ? by_rank[static_cast<std::size_t>(place)] : table.find(place, is_it);
    }

    [[nodiscard]] node_id id_in(slot found) const {
        if (direct()) return found >= first_entry ? found - first_entry : no_node;
        return found != 0 ? table.id_in(found) : no_node;
    }

    [[nodiscard]] slot entry(std::uint64_t place, node_id id) const {
        return direct() ? first_entry + id : table.entry(place, id);
    }

private:
    // Beyond this an array costs more than hashing the states that are reached.
    static constexpr std::size_t most_ranks = std::size_t{1} << 28;

    meter* memory_;
};

}  // namespace ramify::detail
