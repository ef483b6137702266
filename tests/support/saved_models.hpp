// The models that checkpoints are tested on. The files in tests/checkpoints were written with these, so their behaviour
// must not change. The hooks put up with any state, since the fuzzer makes some up.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <functional>
#include <iterator>
#include <ramify/search/astar.hpp>
#include <string>
#include <tuple>
#include <utility>

#include "support/sharing.hpp"

namespace saved {

// Places in a row, with three roads from each. The way is from the first place to the last.
struct Land {
    unsigned size = 60;
    unsigned seed = 1;
    bool ranked = true;  // or else it claims too many ranks for an array

    [[nodiscard]] unsigned dice(unsigned place, unsigned road, unsigned sides) const {
        const unsigned mixed = (place * 3 + road + seed * 7919) * 2654435761U;
        return ((mixed ^ mixed >> 15) * 2246822519U >> 13) % sides;
    }
    [[nodiscard]] unsigned end_of(unsigned place, unsigned road) const {
        const unsigned ahead = road == 0 ? 5 : dice(place, road, 11);
        return std::clamp(place % size + ahead, 4U, size + 3) - 4;
    }
    [[nodiscard]] int toll(unsigned place, unsigned road) const {
        return 1 + static_cast<int>(dice(place, road + 9, 3));
    }
    [[nodiscard]] int least_roads(unsigned place) const { return static_cast<int>((size + 4 - place % size) / 6); }
};

inline std::function<void()> on_trip;  // called whenever a Trip is expanded

// Values, moves, a bound, dominance, and a rule about the last move.
struct Trip {
    using value_type = int;
    using move_type = unsigned;
    unsigned place = 0;
    std::uint8_t fuel = 2;

    void successors(const Land& land, auto&& emit) const {
        if (on_trip) on_trip();
        for (unsigned road = 0; road < (fuel > 0 ? 3 : 2); ++road) {
            const auto left = static_cast<std::uint8_t>(road == 2 ? fuel - 1 : std::min(fuel + (road == 0), 3));
            emit(Trip{land.end_of(place, road), left}, land.toll(place, road), road);
        }
    }
    [[nodiscard]] unsigned key() const { return place; }
    [[nodiscard]] bool dominates(const Trip& other) const { return fuel >= other.fuel; }
    [[nodiscard]] bool goal(const Land& land) const { return place == land.size - 1; }
    [[nodiscard]] int bound(const Land& land) const { return land.least_roads(place); }
    [[nodiscard]] int niche() const { return fuel % 2; }
    static auto prunings() {
        const auto again = [](const Land&, unsigned last, const Trip&, unsigned road) {
            return road == 1 && last == 1;
        };
        return std::tuple{ramify::skip_move("vary", ramify::heuristic, again)};
    }
};

// Edges that are all worth 1, and a perfect index.
struct Walk {
    unsigned place = 0;

    void successors(const Land& land, auto&& emit) const {
        for (unsigned road = 0; road < 3; ++road) emit(Walk{land.end_of(place, road)});
    }
    [[nodiscard]] bool goal(const Land& land) const { return place == land.size - 1; }
    [[nodiscard]] std::size_t rank() const { return place; }
    [[nodiscard]] std::uint64_t ranks(const Land& land) const { return land.ranked ? land.size : 1ULL << 50; }
    [[nodiscard]] Walk unrank(std::size_t index) const { return {static_cast<unsigned>(index)}; }
};

// The same with values.
struct Drive {
    using value_type = int;
    unsigned place = 0;

    void successors(const Land& land, auto&& emit) const {
        for (unsigned road = 0; road < 3; ++road) emit(Drive{land.end_of(place, road)}, land.toll(place, road));
    }
    [[nodiscard]] bool goal(const Land& land) const { return place == land.size - 1; }
    [[nodiscard]] std::size_t rank() const { return place; }
    [[nodiscard]] static std::size_t ranks(const Land& land) { return land.size; }
};

// A resource. Unless `Layered`, a later layer may come back to a key.
template <bool Layered>
struct Haul {
    using value_type = int;
    unsigned place = 0;
    unsigned roads = 0;
    int fuel = 1000;

    void successors(const Land& land, auto&& emit) const {
        for (unsigned road = 0; road < 3 && roads < land.size / 3 + 2; ++road) {
            const int toll = land.toll(place, road);
            if (fuel > 990 - static_cast<int>(land.size) / 4)
                emit(Haul{land.end_of(place, road), Layered ? roads + 1 : 0, fuel - 4 + toll}, toll);
        }
    }
    [[nodiscard]] std::pair<unsigned, unsigned> key() const { return {place, roads}; }
    [[nodiscard]] int resource() const { return fuel; }
    [[nodiscard]] bool goal(const Land& land) const { return place == land.size - 1; }
};

// A state that owns memory, floating values, and an estimate that finds a poor solution early.
struct Tally {
    using value_type = double;
    std::string strokes;  // one for each place

    [[nodiscard]] unsigned place() const { return static_cast<unsigned>(strokes.size()); }
    void successors(const Land& land, auto&& emit) const {
        for (unsigned road = 0; road < 3; ++road) {
            emit(Tally{std::string(land.end_of(place(), road), '|')}, land.toll(place(), road) / 4.0);
        }
    }
    [[nodiscard]] bool goal(const Land& land) const { return place() == land.size - 1; }
    [[nodiscard]] double estimate(const Land& land) const { return land.least_roads(place()) / 2.0; }
};

// Changed in place, in stages, collecting tolls.
struct Ride {
    using value_type = std::int64_t;
    using move_type = unsigned;
    static constexpr auto sense = ramify::maximise;
    unsigned place = 0;

    void moves(const Land& land, auto&& emit) const {
        for (unsigned road = 0; road < 3; ++road) {
            if (land.end_of(place, road) > place) emit(road, land.toll(place, road));
        }
    }
    unsigned apply(const Land& land, unsigned road) { return std::exchange(place, land.end_of(place, road)); }
    void undo(unsigned before) { place = before; }
    [[nodiscard]] bool goal(const Land& land) const { return place == land.size - 1; }
    [[nodiscard]] std::int64_t bound(const Land& land) const { return 3 * (land.size - 1 - place % land.size); }
    [[nodiscard]] unsigned stage() const { return place / 4; }
};

struct Outcome {
    std::string answer;  // all that the result says, but for its statistics
    ramify::stopped stopped;
    ramify::stats stats;
};

inline unsigned place_of(const Tally& state) { return state.place(); }
unsigned place_of(const auto& state) { return state.place; }

std::string words_for(const auto& line) {
    std::string words;
    for (const auto& state : line.path) words += " " + std::to_string(place_of(state));
    if constexpr (requires { std::to_string(line.moves[0]); }) {
        for (const unsigned road : line.moves) words += " /" + std::to_string(road);
    }
    return words;
}

Outcome solved(const auto& found) {
    const auto number = [](const auto& value) { return value ? std::to_string(*value) : "none"; };
    return {std::string(to_string(found.status)) + " " + number(found.value) + " " + number(found.bound) + " path" +
                words_for(found) + " closest" + words_for(found.closest),
            found.stopped, found.stats};
}

template <const auto& Driver, class State>
Outcome plainly(const Land& land, const ramify::options& options) {
    return solved(support::adjustable(Driver)(ramify::problem(State{}, land), options));
}

// ---- Files ----

inline std::string contents_of(const std::string& path) {
    std::ifstream in(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
}

inline void write_file(const std::string& path, const std::string& bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
}

// Puts the checksum right. Written from docs/checkpoints.md, so that it checks that page too.
inline std::string with_checksum(std::string file) {
    if (file.size() < 16) return file;
    const std::size_t length = file.size() - 16;
    std::uint64_t sum = 1;
    const auto add = [&](std::uint64_t word) {
        sum = (sum ^ word) * 0x9E3779B97F4A7C15;
        sum ^= sum >> 32;
    };
    for (std::size_t at = 0; at < length; at += 8) {
        std::uint64_t word = 0;
        std::memcpy(&word, &file[8 + at], std::min<std::size_t>(8, length - at));
        add(word);
    }
    add(length);
    std::memcpy(&file[8 + length], &sum, sizeof sum);
    return file;
}

}  // namespace saved
