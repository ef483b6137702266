#include "tiles/pattern.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tiles {
namespace {

/// The lexicographic rank of a sequence among all its permutations.
std::uint16_t number_of(const std::vector<unsigned>& sequence) {
    std::ptrdiff_t number = 0;
    for (auto item = sequence.begin(); item != sequence.end(); ++item) {
        const auto smaller = std::count_if(item, sequence.end(), [&](unsigned later) { return later < *item; });
        number = number * (sequence.end() - item) + smaller;
    }
    return static_cast<std::uint16_t>(number);
}

}  // namespace

Group::Group(unsigned size, unsigned side) : shapes_(std::size_t{1} << cells) {
    for (unsigned cell = 0; cell < cells; ++cell) {
        for (const Direction direction : directions) {
            if (can_go(cell, direction, side)) neighbours_[cell] |= CellSet(1U << neighbour(cell, direction));
        }
    }
    number_shapes(size);
    number_orders(size);
}

Pattern Group::pattern(const std::vector<unsigned>& places, unsigned blank) const {
    CellSet taken = 0;
    for (const unsigned cell : places) taken |= CellSet(1U << cell);
    std::vector<unsigned> order(places.size());
    for (unsigned tile = 0; tile < places.size(); ++tile) order[count_below(taken, places[tile])] = tile;
    return {taken, shapes_[taken][blank], number_of(order)};
}

void Group::number_shapes(unsigned size) {
    const unsigned board = flood_fill(0, ~0U);
    for (unsigned taken = 0; taken <= board; ++taken) {
        if ((taken & ~board) != 0 || std::cmp_not_equal(std::popcount(taken), size)) continue;
        for (unsigned free = board & ~taken; free != 0; free &= ~unsigned{layouts_.back().region}) {
            const CellSet region = flood_fill(static_cast<unsigned>(std::countr_zero(free)), free);
            for_each_cell(region,
                          [&](unsigned blank) { shapes_[taken][blank] = static_cast<std::uint16_t>(shapes()); });
            layouts_.push_back({static_cast<CellSet>(taken), region});
        }
    }
}

void Group::number_orders(unsigned size) {
    std::vector<unsigned> order(size);
    std::iota(order.begin(), order.end(), 0U);
    do {
        auto& table = reordered_.emplace_back();
        for (unsigned i = 0; i < size; ++i) {
            for (unsigned j = 0; j < size; ++j) {
                std::vector<unsigned> next = order;
                next.erase(next.begin() + i);
                next.insert(next.begin() + j, order[i]);
                table[i][j] = number_of(next);
            }
        }
    } while (std::ranges::next_permutation(order).found);
}

/// The cells of `free` that are connected to `cell`.
CellSet Group::flood_fill(unsigned cell, unsigned free) const {
    unsigned region = 1U << cell;
    for (unsigned known = 0; known != region;) {
        for_each_cell(region & ~std::exchange(known, region),
                      [&](unsigned each) { region |= neighbours_[each] & free; });
    }
    return static_cast<CellSet>(region);
}

}  // namespace tiles
