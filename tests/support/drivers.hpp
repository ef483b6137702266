#pragma once

#include <doctest/doctest.h>

#include <concepts>
#include <cstddef>
#include <optional>
#include <ramify/ramify.hpp>
#include <string>

#include "support/sharing.hpp"

namespace support {

template <class Test, class... Drivers>
void with_each(Test test, Drivers... drivers) {
    const auto one = [&](auto driver) {
        INFO(std::string(driver.name));
        test(adjustable(driver));
    };
    (one(drivers), ...);
}

// All that look for a solution.
template <class Test>
void with_every_driver(Test test) {
    with_each(test, ramify::bfs, ramify::dijkstra, ramify::astar, ramify::bidirectional, ramify::branch_and_bound,
              ramify::ida_star, ramify::beam, ramify::anytime_beam);
}

// Those, and the two that look for several.
template <class Test>
void with_every_solver(Test test) {
    with_every_driver(test);
    with_each(test, ramify::all_paths, ramify::k_best);
}

// The best value in any solver's result.
auto value_of(const auto& found) {
    if constexpr (requires { found.value; }) {
        return found.value;
    } else {
        return found.lines.empty() ? std::nullopt : std::optional(found.lines.front().value);
    }
}

// The message of the ramify::error that the call throws, or else nothing.
template <class Call>
std::string error_of(Call call) {
    try {
        static_cast<void>(call());
    } catch (const ramify::error& thrown) {
        return thrown.what();
    }
    return {};
}

}  // namespace support

#define CHECK_ERROR(call, words) \
    CHECK(doctest::String(support::error_of([&] { return call; }).c_str()) == doctest::Contains(words))
