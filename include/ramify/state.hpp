// The concepts that describe a state.
#pragma once

#include <ramify/detail/hook_detection.hpp>
#include <ramify/value.hpp>

#include <concepts>

namespace ramify {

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
