#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace ramify {

// A look at a running search. `value` and `bound` stay empty for values that are not plain numbers.
struct progress {
    std::uint64_t expanded = 0;
    std::uint64_t generated = 0;
    std::size_t bytes = 0;
    double seconds = 0;
    std::optional<double> value{};
    std::optional<double> bound{};
};

// What every driver takes. The time and node limits count from the start of each call.
struct options {
    std::chrono::duration<double> time_limit = std::chrono::duration<double>::max();
    std::size_t memory_limit = std::numeric_limits<std::size_t>::max();    // bytes
    std::uint64_t node_limit = std::numeric_limits<std::uint64_t>::max();  // expansions
    double gap = 0;                                                        // stop at |value - bound| <= gap * |value|
    unsigned threads = 1;                                                  // 0 for one on each core
    std::vector<std::string> with{};                                       // prunings to switch on
    std::vector<std::string> without{};                                    // prunings to switch off
    std::stop_token stop{};
    std::function<void(const ramify::progress&)> progress{};  // called about ten times a second
};

}  // namespace ramify
