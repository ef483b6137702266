// The concepts that describe a state.
#pragma once

#include <ramify/detail/reflect/hook_detection.hpp>
#include <ramify/result.hpp>
#include <ramify/value.hpp>

#include <concepts>

namespace ramify {
namespace detail {

// Containers have a value_type that means something else, so declarations count only in a type that makes edges.
template <class T>
concept MakesEdges = successors_hook::declared<T>() || moves_hook::declared<T>();

template <class T>
struct declared_value : std::type_identity<void> {};
template <MakesEdges T>
    requires requires { typename T::value_type; }
struct declared_value<T> : std::type_identity<typename T::value_type> {};

template <class T>
struct declared_move : std::type_identity<no_move> {};
template <MakesEdges T>
    requires requires { typename T::move_type; }
struct declared_move<T> : std::type_identity<typename T::move_type> {};

// Edges without a declared value are worth 1.
template <class Declared>
using value_or_int = std::conditional_t<std::is_void_v<Declared>, int, Declared>;

// Stands in for `emit` when a signature is checked.
template <class V>
struct any_emit {
    void operator()(auto&&... /*unused*/) const {}
    [[nodiscard]] bool wants(const auto&... /*unused*/) const { return true; }
    [[nodiscard]] V so_far() const { return {}; }
};

template <class Hook, class T, class Instance>
concept Emits = Member<Hook, const T, Instance, any_emit<value_or_int<typename declared_value<T>::type>>&>;

template <class T, class Instance>
concept Applies =
    Emits<moves_hook, T, Instance> && Member<apply_hook, T, Instance, const typename declared_move<T>::type&>;

}  // namespace detail

// A type that can be searched as it is. Name the `Instance` if its hooks take one.
template <class T, class Instance = detail::no_instance>
concept State =
    std::movable<T> && (detail::Emits<detail::successors_hook, T, Instance> || detail::Applies<T, Instance>);

template <class T, class Instance = detail::no_instance>
concept GoalState = State<T, Instance> && detail::Member<detail::goal_hook, const T, Instance>;

template <class T, class Instance = detail::no_instance>
concept BoundedState = State<T, Instance> && detail::Member<detail::bound_hook, const T, Instance>;

template <class T, class Instance = detail::no_instance>
concept RankedState = State<T, Instance> && detail::Member<detail::rank_hook, const T, Instance> &&
                      detail::Member<detail::ranks_hook, const T, Instance>;

template <class T, class Instance = detail::no_instance>
concept ReversibleState = State<T, Instance> && detail::Emits<detail::predecessors_hook, T, Instance>;

template <class T, class Instance = detail::no_instance>
concept InPlaceState = State<T, Instance> && detail::Applies<T, Instance> && detail::undo_hook::declared<T>();

}  // namespace ramify
