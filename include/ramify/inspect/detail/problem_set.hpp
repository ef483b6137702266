// The ways to give several problems where one may stand.
#pragma once

#include <concepts>
#include <cstdint>
#include <ramify/state.hpp>
#include <ranges>

namespace ramify::detail {

// A state may be a range or a function too, but it is told apart by its successors() or moves().
template <class T>
concept ProblemRange = std::ranges::forward_range<const T> && !MakesEdges<T>;

// A function from a seed to a problem.
template <class T>
concept ProblemGenerator = std::invocable<T&, std::uint64_t> && !MakesEdges<T>;

template <class T>
struct element_problem : std::type_identity<T> {};
template <ProblemRange T>
struct element_problem<T> : std::type_identity<std::ranges::range_value_t<const T>> {};
template <ProblemGenerator T>
struct element_problem<T> : std::remove_cvref<std::invoke_result_t<T&, std::uint64_t>> {};

// The type of each problem, if there are several.
template <class T>
using element_problem_t = typename element_problem<T>::type;

}  // namespace ramify::detail
