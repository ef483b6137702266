// Stand-ins that accept the usual mistakes in a call of a driver, so that each can get a sentence.
#pragma once

#include <initializer_list>
#include <ramify/detail/platform/requirements.hpp>

namespace ramify::detail {

// Converting to it ranks below any right form of a call.
struct any_argument {
    any_argument() = default;
    any_argument(const auto&... /*unused*/) {}  // NOLINT(google-explicit-constructor)
    template <class T>
    any_argument(std::initializer_list<T> /*unused*/) {}  // NOLINT(google-explicit-constructor)
};

struct untyped_options {
    any_argument time_limit{}, memory_limit{}, node_limit{}, gap{}, threads{}, with{}, without{}, stop{}, progress{},
        checkpoint{};
};

struct settings_and_options {
    any_argument keep{}, radius{}, reserve{}, weight{}, table{}, width{}, quotas{}, depth{}, k{};
    any_argument time_limit{}, memory_limit{}, node_limit{}, gap{}, threads{}, with{}, without{}, stop{}, progress{},
        checkpoint{};
};

template <class Spec>
auto refuse_untyped_options() {
    static_assert(sizeof(Spec) == 0,
                  "ramify: an option has the wrong type; a time_limit needs a unit, as in std::chrono::seconds(5)");
}

}  // namespace ramify::detail
