// The links of a tree, most of them in four bytes. One that does not fit is kept apart:
//
//     [ own id - parent's id : 28 | ordinal, below 15 : 4 ]     or     [ place among the wide ones : 28 | 15 ]
#pragma once

#include <cstdint>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/model/replay.hpp>

namespace ramify::detail {

class link_list {
public:
    explicit link_list(memory_budget& memory) : words_(memory), wide_(memory) {}

    void clear() {
        words_.clear();
        wide_.clear();
    }

    [[nodiscard]] node_id size() const { return static_cast<node_id>(words_.size()); }

    // Returns its id. The difference wraps round for a start, whose parent is no_node.
    RAMIFY_INLINE node_id add(link next) {
        const node_id id = size();
        const node_id back = id - next.parent;
        require_ids(id);
        words_.add(back < end_of_field && next.ordinal < is_wide ? back << 4 | next.ordinal : add_wide(next));
        return id;
    }

    link operator[](node_id id) const {
        const std::uint32_t word = words_[id];
        return word % 16 == is_wide ? wide_[word >> 4] : link{id - (word >> 4), word % 16};
    }

private:
    static constexpr std::uint32_t is_wide = 15;
    static constexpr std::uint32_t end_of_field = 1 << 28;

    [[gnu::noinline]] std::uint32_t add_wide(link next) {
        if (wide_.size() == end_of_field) throw out_of_memory{};
        wide_.push(next);
        return static_cast<std::uint32_t>(wide_.size() - 1) << 4 | is_wide;
    }

    buffer<std::uint32_t> words_;
    buffer<link> wide_;
};

}  // namespace ramify::detail
