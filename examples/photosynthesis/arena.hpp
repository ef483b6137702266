// Matches between two settings of the bot.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "photosynthesis/budget.hpp"
#include "photosynthesis/settings.hpp"

namespace photosynthesis {

/// Reads "recipe" or "tuned", followed by changes, as in "recipe,crowding=off,width=20". Throws
/// `common::InputError`, listing the pieces if one is unknown.
Settings parse_settings(std::string_view text);

/// What one side did in a match.
struct SideStats {
    int wins = 0;
    int illegal = 0;
    std::int64_t points = 0;
    std::uint64_t turns = 0;
    std::uint64_t scored = 0;
    double total_ms = 0;
    double slowest_ms = 0;
};

struct Match {
    int games = 0;
    std::array<SideStats, 2> sides{};

    [[nodiscard]] int draws() const { return games - sides[0].wins - sides[1].wins; }

    /// Of the first side, a draw counting half.
    [[nodiscard]] double win_rate() const { return (sides[0].wins + draws() / 2.0) / games; }
};

/// Wilson's 95% interval for a rate seen in so many games.
std::pair<double, double> interval(double rate, int games);

struct Schedule {
    int games = 100;
    std::uint64_t seed = 1;  // games 2k and 2k + 1 are on map seed + k, with the seats swapped
    unsigned threads = 1;    // games at once; 0 for one on each core
};

Match play_match(const std::array<Settings, 2>& settings, Budget budget, const Schedule& schedule);

}  // namespace photosynthesis
