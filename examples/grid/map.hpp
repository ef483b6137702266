// A map of square cells, and the steps that may be taken from each.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace grid {

constexpr int max_side = 8192;

/// The column and the row, both from 0 at the top left.
struct Cell {
    std::uint16_t x = 0;
    std::uint16_t y = 0;

    friend bool operator==(Cell, Cell) = default;
};

struct Query {
    Cell start;
    Cell goal;
};

struct Step {
    std::string_view name;
    int dx;
    int dy;

    constexpr bool diagonal() const { return dx != 0 && dy != 0; }
};

inline constexpr auto steps = std::to_array<Step>({
    {"W", -1, 0},
    {"E", 1, 0},
    {"N", 0, -1},
    {"S", 0, 1},
    {"NW", -1, -1},
    {"SE", 1, 1},
    {"NE", 1, -1},
    {"SW", -1, 1},
});

constexpr std::uint8_t opposite(std::uint8_t step) { return step ^ 1U; }

constexpr Cell operator+(Cell cell, const Step& step) {
    return {static_cast<std::uint16_t>(cell.x + step.dx), static_cast<std::uint16_t>(cell.y + step.dy)};
}

/// A route stays on land or stays on water.
enum class Terrain : std::uint8_t { wall, land, water };

class Map {
public:
    /// `terrain` lists the cells row by row.
    Map(int columns, int rows, std::vector<Terrain> terrain)
        : width_(columns), height_(rows), terrain_(std::move(terrain)), exits_(terrain_.size()) {
        for (Cell cell; cell.y < height(); ++cell.y) {
            for (cell.x = 0; cell.x < width(); ++cell.x) exits_[index(cell)] = find_exits(cell);
        }
    }

    std::uint16_t width() const { return static_cast<std::uint16_t>(width_); }
    std::uint16_t height() const { return static_cast<std::uint16_t>(height_); }
    std::size_t size() const { return terrain_.size(); }
    std::size_t index(Cell cell) const { return static_cast<unsigned>(cell.y * width_ + cell.x); }

    /// Walls surround the map.
    Terrain terrain(Cell cell) const {
        return cell.x < width_ && cell.y < height_ ? terrain_[index(cell)] : Terrain::wall;
    }

    /// Bit i tells whether `steps[i]` may be taken.
    unsigned exits(Cell cell) const { return exits_[index(cell)]; }

private:
    std::uint8_t find_exits(Cell cell) const {
        const Terrain own = terrain(cell);
        if (own == Terrain::wall) return 0;
        const auto open = [&](int dx, int dy) { return terrain(cell + Step{"", dx, dy}) == own; };
        unsigned exits = 0;
        for (unsigned i = 0; i < steps.size(); ++i) {
            const int dx = steps[i].dx;
            const int dy = steps[i].dy;
            exits |= unsigned{open(dx, dy) && open(dx, 0) && open(0, dy)} << i;  // no corner is cut
        }
        return static_cast<std::uint8_t>(exits);
    }

    int width_;
    int height_;
    std::vector<Terrain> terrain_;
    std::vector<std::uint8_t> exits_;
};

}  // namespace grid
