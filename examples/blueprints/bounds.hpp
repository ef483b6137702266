// Two upper bounds on the geodes that robots yet to be built can open.
#pragma once

#include <cstdint>

#include "blueprints/factory.hpp"

namespace blueprints {

// A new geode robot every minute.
inline int simple_bound(const Factory& f) { return f.left * (f.left - 1) / 2; }

// A relaxation: each kind of robot has a factory and a copy of the ore to itself, and is built whenever it can be
// paid for. No kind holds up another, so no real plan ever has more robots of any kind.
inline int tight_bound(const Blueprint& b, const Factory& f) {
    // Lanes 0 to 3 are the four factories. Lane 4 of `other` counts geodes, as if they were one more mineral.
    using Lanes = std::int16_t __attribute__((vector_size(16)));
    const auto wide = [](Amounts a) -> Lanes { return __builtin_shufflevector(a, Amounts{}, 0, 1, 2, 3, 4, 4, 4, 4); };
    const auto ore_in_all = [](Lanes a) { return __builtin_shufflevector(a, a, 0, 0, 0, 0, 5, 5, 5, 5); };
    const auto passed_on = [](Lanes a) { return __builtin_shufflevector(a, a, 5, 5, 1, 2, 3, 5, 5, 5); };

    const Lanes ore_price = wide(b.ore_prices);
    const Lanes other_price = wide(b.other_prices);
    Lanes ore_income = ore_in_all(wide(f.robots));
    Lanes other_income = passed_on(wide(f.robots));
    // What would be left after paying, so that a sign bit says "cannot pay". The spare lanes can never pay.
    Lanes ore_spare = ore_in_all(wide(f.stock)) - ore_price - Lanes{0, 0, 0, 0, 1, 1, 1, 1};
    Lanes other_spare = passed_on(wide(f.stock)) - other_price;
    // An ore robot adds nothing until it has earned its price back, so their factory may start that many minutes late.
    ore_spare -= ore_income * (ore_price & Lanes{-1});

    for (int minute = 1; minute < f.left; ++minute) {
        const Lanes builds = ~((ore_spare | other_spare) >> 15);  // -1 for yes
        ore_spare = (ore_spare + ore_income) - (builds & ore_price);
        other_spare = (other_spare + other_income) - (builds & other_price);
        ore_income -= ore_in_all(builds);
        other_income -= passed_on(builds);
    }
    return other_spare[4] + other_income[4];  // nothing built in the last minute counts
}

}  // namespace blueprints
