// Calls a hook the same way whether it is a member or a lambda, and whether or not it takes the instance.
#pragma once

#include <ramify/detail/platform/compiler.hpp>
#include <ramify/detail/reflect/boxed.hpp>
#include <ramify/problem.hpp>
#include <ramify/state.hpp>

#include <concepts>
#include <functional>
#include <type_traits>
#include <utility>

namespace ramify::detail {

template <class Extras, class Hook>
concept GenericExtra = Extras::template has<Hook> && !requires { &extra_t<Extras, Hook>::operator(); };

template <class Problem>
class hooks {
    using extras = typename Problem::extras_type;
    using state = typename Problem::state_type;

public:
    using instance_type = typename Problem::instance_type;
    static constexpr bool has_instance = !std::same_as<instance_type, no_instance>;
    static constexpr bool has_targets = extras::template has<targets_tag>;
    static constexpr bool captures = extras::captures;
    static constexpr bool valued = Problem::valued;

    template <class Hook>
    static constexpr bool is_lambda = extras::template has<Hook>;

    template <class Hook>
    static constexpr bool is_generic = GenericExtra<extras, Hook>;

    // Something of this name is there, whatever its signature.
    template <class Hook>
    static constexpr bool has = is_lambda<Hook> || Hook::template declared<state>();

    // Whether a free function can be called with these arguments, after the instance if need be.
    template <class Function, class... Args>
    static consteval bool accepts() {
        if constexpr (takes_instance<Function, Args...>()) {
            return true;
        } else {
            return std::invocable<const Function&, unboxed_t<Args>...>;
        }
    }

    template <class Function, class... Args>
    static consteval bool takes_instance() {
        if constexpr (has_instance) {
            return std::invocable<const Function&, const instance_type&, unboxed_t<Args>...>;
        } else {
            return false;
        }
    }

    // `Self` is the state, const or not.
    template <class Hook, class Self, class... Args>
    static consteval bool callable() {
        if constexpr (is_lambda<Hook>) {
            return accepts<extra_t<extras, Hook>, Self&, Args...>();
        } else {
            return Member<Hook, unboxed_t<Self&>, instance_type, unboxed_t<Args>...>;
        }
    }

    explicit hooks(Problem problem) : problem_(std::move(problem)) {}

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] const instance_type& instance() const { return *problem_.instance_; }

    template <class Function, class... Args>
    RAMIFY_INLINE decltype(auto) invoke(const Function& function, Args&&... args) const {
        if constexpr (takes_instance<Function, Args...>()) {
            return std::invoke(function, *problem_.instance_, static_cast<unboxed_t<Args>>(args)...);
        } else {
            return std::invoke(function, static_cast<unboxed_t<Args>>(args)...);
        }
    }

    template <class Hook, class Self, class... Args>
    RAMIFY_INLINE decltype(auto) call(Self& self, Args&&... args) const {
        if constexpr (is_lambda<Hook>) {
            return invoke(problem_.extras_.template get<Hook>(), self, std::forward<Args>(args)...);
        } else if constexpr (has_instance &&
                             std::invocable<Hook, unboxed_t<Self&>, const instance_type&, unboxed_t<Args>...>) {
            return Hook{}(static_cast<unboxed_t<Self&>>(self), *problem_.instance_,
                          static_cast<unboxed_t<Args>>(args)...);
        } else {
            return Hook{}(static_cast<unboxed_t<Self&>>(self), static_cast<unboxed_t<Args>>(args)...);
        }
    }

private:
    Problem problem_;
};

// What a hook returns: `Otherwise` if it is not there or cannot be called like this.
template <class Problem, class Hook, class Otherwise, class Self, class... Args>
struct returned : std::type_identity<Otherwise> {};
template <class Problem, class Hook, class Otherwise, class Self, class... Args>
    requires(hooks<Problem>::template has<Hook> && hooks<Problem>::template callable<Hook, Self, Args...>())
struct returned<Problem, Hook, Otherwise, Self, Args...> {
    using type = std::remove_cvref_t<decltype(std::declval<const hooks<Problem>&>().template call<Hook>(
        std::declval<Self&>(), std::declval<Args>()...))>;
};

// The same for a const hook.
template <class Problem, class Hook, class Otherwise = void, class... Args>
using returned_t = typename returned<Problem, Hook, Otherwise, const typename Problem::state_type, Args...>::type;

}  // namespace ramify::detail
