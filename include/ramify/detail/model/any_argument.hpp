// A parameter that takes anything, for an overload that catches a mistaken call and explains it in a sentence.
#pragma once

#include <initializer_list>
#include <ramify/detail/platform/requirements.hpp>

namespace ramify::detail {

// Converting to it ranks no higher than any right form of a call.
struct any_argument {
    any_argument() = default;
    any_argument(const auto&... /*unused*/) {}  // NOLINT(google-explicit-constructor)
    template <class T>
    any_argument(std::initializer_list<T> /*unused*/) {}  // NOLINT(google-explicit-constructor)
};

}  // namespace ramify::detail
