// How a type's hooks are found by name.
#pragma once

#include <ramify/detail/reflect/savable.hpp>

#include <concepts>
#include <string_view>
#include <type_traits>
#include <utility>

namespace ramify::detail {

struct no_instance {};

template <class A, class B>
struct both_bases : A, B {};

template <class T>
concept Derivable = std::is_class_v<T> && !std::is_final_v<T>;

// Under -fms-extensions the name of a member function has the type of a pointer to it.
template <class T>
concept DataType = !std::is_function_v<T> && !std::is_member_function_pointer_v<T>;

// One tag for each hook. `declared` finds a member function whatever its signature, so that a wrong one can be
// reported instead of ignored: in a class derived from both T and `clash`, the name is ambiguous if T has it too.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RAMIFY_HOOK(NAME)                                                      \
    struct NAME##_hook {                                                       \
        static constexpr std::string_view name = #NAME;                        \
        struct clash {                                                         \
            int NAME;                                                          \
        };                                                                     \
        template <class T>                                                     \
        static constexpr bool declared() {                                     \
            if constexpr (requires { requires DataType<decltype(T::NAME)>; })  \
                return false;                                                  \
            else if constexpr (requires { typename T::NAME; })                 \
                return false;                                                  \
            else if constexpr (Derivable<T>)                                   \
                return !requires { &both_bases<T, clash>::NAME; };             \
            else                                                               \
                return requires { &T::NAME; };                                 \
        }                                                                      \
        template <class T, class... Args>                                      \
        [[gnu::always_inline]] auto operator()(T& state, Args&&... args) const \
            -> decltype(state.NAME(std::forward<Args>(args)...)) {             \
            return state.NAME(std::forward<Args>(args)...);                    \
        }                                                                      \
    }
// NOLINTEND(bugprone-macro-parentheses)

RAMIFY_HOOK(successors);
RAMIFY_HOOK(predecessors);
RAMIFY_HOOK(key);
RAMIFY_HOOK(goal);
RAMIFY_HOOK(bound);
RAMIFY_HOOK(bound_after);
RAMIFY_HOOK(estimate);
RAMIFY_HOOK(score);
RAMIFY_HOOK(dominates);
RAMIFY_HOOK(resource);
RAMIFY_HOOK(stage);
RAMIFY_HOOK(niche);
RAMIFY_HOOK(rank);
RAMIFY_HOOK(ranks);
RAMIFY_HOOK(unrank);
RAMIFY_HOOK(moves);
RAMIFY_HOOK(apply);
RAMIFY_HOOK(undo);
RAMIFY_HOOK(score_after);
RAMIFY_HOOK(key_after);
RAMIFY_HOOK(stage_after);
RAMIFY_HOOK(terminal);
RAMIFY_HOOK(prunings);
RAMIFY_HOOK(save);
RAMIFY_HOOK(load);
RAMIFY_HOOK(heuristic);  // not a hook, but easily taken for one
RAMIFY_HOOK(sense);      // not a hook, but a private one must not go unnoticed
#undef RAMIFY_HOOK

// Whether T's hook can be called like this, with or without the instance in front.
template <class Hook, class T, class Instance, class... Args>
concept Member = std::invocable<Hook, T&, Args...> ||
                 (!std::same_as<Instance, no_instance> && std::invocable<Hook, T&, const Instance&, Args...>);

}  // namespace ramify::detail
