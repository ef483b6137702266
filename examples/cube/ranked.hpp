// The cube as two small numbers, moved by table and numbered without gaps.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "cube/packed.hpp"

namespace cube {

constexpr std::size_t order_count = 5040;  ///< 7!, since the eighth corner is anchored
constexpr std::size_t twist_count = 729;   ///< 3^6, since the twists add up to a multiple of 3

/// Numbers the order of the corners, by its Lehmer code.
constexpr std::uint16_t order_number(Packed cube) {
    unsigned number = 0;
    unsigned unplaced = 0x7f;
    for (unsigned place = 0; place < 7; ++place) {
        const unsigned corner = 1U << cube.corner(place);
        number = number * (7 - place) + static_cast<unsigned>(std::popcount(unplaced & (corner - 1)));
        unplaced ^= corner;
    }
    return static_cast<std::uint16_t>(number);
}

/// Numbers the twists, in base 3.
constexpr std::uint16_t twist_number(Packed cube) {
    unsigned number = 0;
    for (std::size_t place = 0; place < 6; ++place) number = number * 3 + cube.twist(place);
    return static_cast<std::uint16_t>(number);
}

/// `table[number][turn]` is the number after that turn.
using MoveTable = std::vector<std::array<std::uint16_t, turn_count>>;

/// What a turn does to either number does not depend on the other, so any one cube with a number gives its row.
inline MoveTable move_table(std::size_t count, const std::invocable<Packed> auto& number) {
    MoveTable table(count);
    std::vector<bool> met(count);
    std::vector<Packed> waiting{Packed(identity)};
    while (!waiting.empty()) {
        const Packed cube = waiting.back();
        waiting.pop_back();
        auto entry = table[number(cube)].begin();
        cube.successors(Metric::half_turn, [&](Packed next) {
            *entry = number(next);
            if (!met[*entry]) waiting.push_back(next);
            met[*entry++] = true;
        });
    }
    return table;
}

/// What all ranked cubes share.
struct Tables {
    Metric metric;
    MoveTable orders = move_table(order_count, order_number);
    MoveTable twists = move_table(twist_count, twist_number);
};

/// An anchored cube. Both numbers are 0 when it is solved.
struct Numbers {
    std::uint16_t order = 0;
    std::uint16_t twist = 0;

    bool operator==(const Numbers&) const = default;

    void for_each_neighbour(const Tables& tables, std::invocable<Numbers, Turn> auto&& visit) const {
        const auto& orders = tables.orders[order];
        const auto& twists = tables.twists[twist];
        for_each_turn(tables.metric,
                      [&](Turn turn) { visit(Numbers{orders[index(turn)], twists[index(turn)]}, turn); });
    }
};

constexpr Numbers numbers(Packed cube) { return {order_number(cube), twist_number(cube)}; }

/// With `rank`, a search that meets every cube needs one bit for each instead of a hash table. With `unrank`
/// it can also take them in order, which keeps the tables and the bits in the cache.
struct Ranked {
    Numbers cube;

    bool operator==(const Ranked&) const = default;

    void successors(const Tables& tables, auto&& emit) const {
        cube.for_each_neighbour(tables, [&](Numbers next, Turn) { emit(Ranked{next}); });
    }
    std::size_t rank() const { return cube.order * twist_count + cube.twist; }
    static std::size_t ranks() { return order_count * twist_count; }
    static Ranked unrank(std::size_t rank) {
        return {{static_cast<std::uint16_t>(rank / twist_count), static_cast<std::uint16_t>(rank % twist_count)}};
    }
};

}  // namespace cube
