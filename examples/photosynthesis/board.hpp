// The 37 hexagons as bits of one word, and the shadows that fall on them.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace photosynthesis {

/// A set of cells: seven rows of eight bits. The spare column and row catch whatever steps off the board, so that one
/// rotation and one mask move every cell to its neighbour.
using Cells = std::uint64_t;

/// A cell, by its bit. Only the protocol uses the official numbers.
using Cell = std::uint8_t;

constexpr std::size_t cell_count = 37;
constexpr Cell centre = 27;
constexpr Cell nowhere = 63;
constexpr std::array<int, 6> steps{1, -7, -8, -1, 7, 8};  // east first, then against the clock

constexpr Cells only(Cell cell) { return Cells{1} << cell; }
constexpr int count(Cells cells) { return std::popcount(cells); }
constexpr Cell first(Cells cells) { return static_cast<Cell>(std::countr_zero(cells)); }
constexpr Cell opposite(Cell cell) { return static_cast<Cell>(2 * centre - cell); }
constexpr int step_towards(int direction) { return steps[static_cast<std::size_t>(direction % 6)]; }

template <std::invocable<Cell> Visit>
constexpr void for_each_cell(Cells cells, Visit visit) {
    for (; cells != 0; cells &= cells - 1) visit(first(cells));
}

/// The cell that has each official number: a spiral from the centre.
constexpr auto numbered = [] {
    std::array<Cell, cell_count> cells{centre};
    std::size_t number = 1;
    for (int ring = 1; ring <= 3; ++ring)
        for (int side = 0; side < 6; ++side)
            for (int along = 0; along < ring; ++along)
                cells[number++] =
                    static_cast<Cell>(centre + ring * step_towards(side) + along * step_towards(side + 2));
    return cells;
}();

constexpr Cells board = [] {
    Cells cells = 0;
    for (const Cell cell : numbered) cells |= only(cell);
    return cells;
}();

constexpr Cells shifted(Cells cells, int step) { return std::rotl(cells, step) & board; }

/// `within[d][cell]`: the cells at a distance of at most d.
constexpr auto within = [] {
    std::array<std::array<Cells, 64>, 4> discs{};
    for (const Cell cell : numbered) {
        discs[0][cell] = only(cell);
        for (std::size_t d = 1; d < discs.size(); ++d) {
            discs[d][cell] = discs[d - 1][cell];
            for (const int step : steps) discs[d][cell] |= shifted(discs[d - 1][cell], step);
        }
    }
    return discs;
}();

/// What felling trees on these cells adds to the nutrients: 4 each in the middle, 2 on the next ring, 0 on the edge.
constexpr int soil_bonus(Cells cells) {
    return 2 * (count(cells & within[1][centre]) + count(cells & within[2][centre]));
}

/// Trees by their size; size 0 is a seed.
struct Trees {
    std::array<Cells, 4> of_size{};

    constexpr Cells operator[](std::size_t size) const { return of_size[size]; }
    constexpr Cells& operator[](std::size_t size) { return of_size[size]; }
    [[nodiscard]] constexpr Cells all() const { return of_size[0] | of_size[1] | of_size[2] | of_size[3]; }

    /// The size of the tree that stands on `cell`.
    [[nodiscard]] constexpr std::uint8_t size_at(Cell cell) const {
        const auto has = [&](std::size_t size) { return (of_size[size] >> cell) & 1U; };
        return static_cast<std::uint8_t>(has(1) + 2 * has(2) + 3 * has(3));
    }

    /// The sum of the sizes of the trees on `cells`: the sun that they gather in the light.
    [[nodiscard]] constexpr int height(Cells cells) const {
        return count(cells & (of_size[1] | of_size[3])) + 2 * count(cells & (of_size[2] | of_size[3]));
    }

    /// These trees with those on `cells` one size larger, if they can be.
    [[nodiscard]] constexpr Trees grown(Cells cells = board) const {
        const auto& [seeds, small, medium, large] = of_size;
        return {{seeds & ~cells, (small & ~cells) | (seeds & cells), (medium & ~cells) | (small & cells),
                 large | (medium & cells)}};
    }

    friend constexpr Trees operator|(const Trees& a, const Trees& b) {
        return {{a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]}};
    }
    bool operator==(const Trees&) const = default;
};

/// The trees of `forest` that gather sun on `day`: those not in the shadow of one at least as large.
constexpr Cells sunlit(const Trees& forest, int day) {
    const auto on = [step = step_towards(day)](Cells cells) { return shifted(cells, step); };
    const Cells under_large = on(forest[3] | on(forest[3] | on(forest[3])));
    const Cells under_medium = under_large | on(forest[2] | on(forest[2]));
    const Cells under_small = under_medium | on(forest[1]);
    return (forest[1] & ~under_small) | (forest[2] & ~under_medium) | (forest[3] & ~under_large);
}

/// How many pairs of `cells` lie on a line one, two and three steps apart: those that could shade each other.
constexpr std::array<int, 3> pairs_in_line(Cells cells) {
    std::array<int, 3> pairs{};
    for (int axis = 0; axis < 3; ++axis) {
        Cells moved = cells;
        for (int& found : pairs) {
            moved = shifted(moved, step_towards(axis));
            found += count(moved & cells);
        }
    }
    return pairs;
}

}  // namespace photosynthesis
