// What the fitted value looks at, on the morning of a day. Each feature is one's own figure minus the opponent's.
// It is all in whole numbers, so that every build plays the same moves.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "photosynthesis/game.hpp"

namespace photosynthesis {

/// Sun is counted in twelfths, because a day's income is a mean over two things that the opponent may do.
constexpr int sun_unit = 12;

constexpr std::size_t feature_count = 44;
constexpr int feature_unit = 96;
using Features = std::array<int, feature_count>;

/// For the mornings of days 1 to 23, in hundredths of a point.
using Weights = std::array<Features, days - 1>;

using Value = std::int64_t;
constexpr Value point = 100 * feature_unit;

/// The figures that depend on one player's trees alone.
struct TreeSummary {
    Trees trees;
    std::array<int, 4> number{};  // by size
    std::array<int, 4> soil{};    // by size
    std::array<int, 3> pairs{};   // by distance
    int young_pairs = 0;          // of trees that can still grow
    int central = 0;
    int total = 0;

    TreeSummary() = default;
    explicit TreeSummary(const Trees& of) : trees(of), pairs(pairs_in_line(of.all())) {
        for (std::size_t size = 0; size < 4; ++size) {
            number[size] = count(trees[size]);
            soil[size] = soil_bonus(trees[size]);
        }
        for (const int found : pairs_in_line(trees.all() & ~trees[3])) young_pairs += found;
        central = count(trees.all() & within[1][centre]);
        total = count(trees.all());
    }
};

inline Features features(const TreeSummary& a, int a_sun, const TreeSummary& b, int b_sun, int nutrients, int day) {
    Features found;
    std::size_t next = 0;
    // The divisors make all features vary about as much.
    const auto add = [&](int own, int opponent, int divisor = 1) {
        found[next++] = (own - opponent) * (feature_unit / divisor);
    };
    const auto &n = a.number, &m = b.number;

    // Sun is worth less the more of it there is, and the less there is left to buy.
    add(a_sun, b_sun, sun_unit);
    for (const int enough : {8 * sun_unit, 16 * sun_unit})
        add(std::min(a_sun, enough), std::min(b_sun, enough), sun_unit);
    add(a_sun * (n[0] + n[1]), b_sun * (m[0] + m[1]), 8 * sun_unit);
    for (std::size_t size = 2; size < 4; ++size) add(a_sun * n[size], b_sun * m[size], 8 * sun_unit);

    // Trees, and the points for felling them.
    for (std::size_t size = 0; size < 4; ++size) {
        add(n[size], m[size]);
        add(n[size] * (nutrients - 12), m[size] * (nutrients - 12), 4);
        add(a.soil[size], b.soil[size], 2);
    }

    // Trees make each other dearer to grow, and compete for the nutrients.
    for (std::size_t size = 1; size < 4; ++size) add(n[size] * n[size], m[size] * m[size], 2);
    for (std::size_t size = 1; size < 3; ++size) add(n[size] * n[size + 1], m[size] * m[size + 1]);
    add(n[2] * m[3], m[2] * n[3]);
    add(a.total * a.total, b.total * b.total, 4);
    add(a.total * (n[3] + m[3] - 5), b.total * (n[3] + m[3] - 5), 4);

    // Crowding.
    for (std::size_t apart = 0; apart < 3; ++apart) add(a.pairs[apart], b.pairs[apart]);
    add(a.young_pairs, b.young_pairs);
    add(a.central, b.central);

    // Sun lost to shade on the coming days: as things are, if the other grows everything, and if all grow twice.
    const Trees forest = a.trees | b.trees;
    const Trees a_next = a.trees.grown(), b_next = b.trees.grown();
    const Trees a_later = a_next.grown(), b_later = b_next.grown();
    for (int ahead = 1; ahead <= 4; ++ahead) {
        const Cells dark = ~sunlit(forest, day + ahead);
        add(a.trees.height(dark), b.trees.height(dark));
        if (ahead == 1) add(count(a.trees[3] & dark), count(b.trees[3] & dark));
    }
    for (int ahead = 1; ahead <= 2; ++ahead)
        add(a.trees.height(~sunlit(a.trees | b_next, day + ahead)),
            b.trees.height(~sunlit(b.trees | a_next, day + ahead)));
    for (int ahead = 1; ahead <= 6; ++ahead) {
        const Cells dark = ~sunlit(a_later | b_later, day + ahead);
        add(a_later.height(dark), b_later.height(dark));
    }
    return found;
}

/// The lead that is expected to come, on top of the present one.
inline Value linear_value(const Features& found, const Weights& weights, int day) {
    const Features& weight = weights[static_cast<std::size_t>(day - 1)];
    Value sum = 0;
    for (std::size_t i = 0; i < feature_count; ++i) sum += Value{weight[i]} * found[i];
    return sum;
}

}  // namespace photosynthesis
