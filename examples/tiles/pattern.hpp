// A group of tiles on a board whose other tiles all look alike and move for free. This is what `explore` searches.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tiles/board.hpp"

namespace tiles {

/// A set of cells, as bits.
using CellSet = std::uint16_t;

class Group;

/// Free moves take the blank anywhere in the region that the group leaves it, so only that region matters.
struct Pattern {
    CellSet taken;        ///< by the group
    std::uint16_t shape;  ///< a number for `taken` and the blank's region together
    std::uint16_t order;  ///< a number for the order in which the tiles stand in `taken`

    void successors(const Group& group, auto&& emit) const;
    std::size_t rank(const Group& group) const;
    std::size_t ranks(const Group& group) const;
    Pattern unrank(const Group& group, std::size_t rank) const;
};

/// Numbers the patterns of so many tiles without gaps, and moves between them by table.
class Group {
public:
    static constexpr unsigned max_size = 6;

    struct Layout {
        CellSet taken;
        CellSet region;  ///< the blank's
    };

    Group(unsigned size, unsigned side);

    std::size_t shapes() const { return layouts_.size(); }
    std::size_t orders() const { return reordered_.size(); }
    CellSet neighbours(unsigned cell) const { return neighbours_[cell]; }
    const Layout& layout(std::size_t shape) const { return layouts_[shape]; }

    /// `places` has the cell of each tile of the group.
    Pattern pattern(const std::vector<unsigned>& places, unsigned blank) const;

    /// After a tile has gone to the blank's cell, and left the blank in its own.
    Pattern slid(Pattern before, unsigned from, unsigned to) const {
        const auto taken = static_cast<CellSet>(before.taken ^ 1U << from ^ 1U << to);
        return {taken, shapes_[taken][from],
                reordered_[before.order][count_below(before.taken, from)][count_below(taken, to)]};
    }

private:
    static unsigned count_below(CellSet set, unsigned cell) {
        return static_cast<unsigned>(std::popcount(set & ((1U << cell) - 1)));
    }

    void number_shapes(unsigned size);
    void number_orders(unsigned size);
    CellSet flood_fill(unsigned cell, unsigned free) const;

    std::array<CellSet, cells> neighbours_{};
    std::vector<std::array<std::uint16_t, cells>> shapes_;  ///< [taken][blank]
    std::vector<Layout> layouts_;                           ///< [shape]

    /// [order][i][j]: the order once its tile number i has become number j.
    std::vector<std::array<std::array<std::uint16_t, max_size>, max_size>> reordered_;
};

inline void for_each_cell(unsigned set, const std::invocable<unsigned> auto& visit) {
    for (; set != 0; set &= set - 1) visit(static_cast<unsigned>(std::countr_zero(set)));
}

void Pattern::successors(const Group& group, auto&& emit) const {
    const unsigned region = group.layout(shape).region;
    for_each_cell(taken, [&](unsigned from) {
        for_each_cell(group.neighbours(from) & region, [&](unsigned to) { emit(group.slid(*this, from, to)); });
    });
}

inline std::size_t Pattern::rank(const Group& group) const { return shape * group.orders() + order; }
inline std::size_t Pattern::ranks(const Group& group) const { return group.shapes() * group.orders(); }

inline Pattern Pattern::unrank(const Group& group, std::size_t rank) const {
    const auto number = static_cast<std::uint16_t>(rank / group.orders());
    return {group.layout(number).taken, number, static_cast<std::uint16_t>(rank % group.orders())};
}

}  // namespace tiles
