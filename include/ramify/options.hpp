#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <ramify/detail/platform/stop_token.hpp>
#include <string>
#include <utility>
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

// The file in which a search keeps its work, and from which it goes on if the file is there already. Write it as
// "run.ckpt", or as {"run.ckpt", 10min, text}.
struct checkpoint {
    std::string file;                      // none if empty
    std::chrono::duration<double> period;  // between saves
    std::string identity;                  // any text that tells this problem from others, such as its input

    template <class Path = std::string>
        requires std::constructible_from<std::string, const Path&>
    checkpoint(const Path& path = {},  // NOLINT(google-explicit-constructor)
               std::chrono::duration<double> every = std::chrono::minutes(5), std::string text = {})
        : file(path), period(every), identity(std::move(text)) {}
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
    detail::stop_token stop{};                                // a std::stop_token, if the standard library has one
    std::function<void(const ramify::progress&)> progress{};  // called about ten times a second
    ramify::checkpoint checkpoint{};
};

}  // namespace ramify
