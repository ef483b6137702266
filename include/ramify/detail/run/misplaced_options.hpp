// Stand-ins that accept the usual mistakes in a call of a driver, so that each can get a sentence.
#pragma once

#include <ramify/detail/model/any_argument.hpp>
#include <type_traits>

namespace ramify::detail {

struct any_callback {
    any_callback() = default;
    template <class F>
        requires std::is_class_v<F>
    any_callback(const F& /*unused*/) {}  // NOLINT(google-explicit-constructor)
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
