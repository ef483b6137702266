// Members that may have nothing in them.
#pragma once

#include <concepts>
#include <optional>
#include <ramify/detail/platform/requirements.hpp>
#include <type_traits>

namespace ramify::detail {

// Takes no room in a [[no_unique_address]] member that a model has no use for.
template <int Tag = 0>
struct nothing {
    nothing() = default;
    nothing(const auto& /*unused*/) {}  // NOLINT(google-explicit-constructor)
};

template <bool Wanted, class T, int Tag = 0>
using only_if = std::conditional_t<Wanted, T, nothing<Tag>>;

// Takes the place of a flag that a model never sets.
struct always_false {
    always_false() = default;
    constexpr always_false(bool /*unused*/) {}         // NOLINT(google-explicit-constructor)
    constexpr operator bool() const { return false; }  // NOLINT(google-explicit-constructor)
};

// A std::optional without the union, which keeps GCC from holding it in registers.
template <class T>
class plain_optional {
public:
    plain_optional() = default;
    plain_optional(const T& given) : value_(given), set_(true) {}  // NOLINT(google-explicit-constructor)

    explicit operator bool() const { return set_; }
    const T& operator*() const { return value_; }

protected:
    T value_{};
    bool set_ = false;
};

template <class T>
using maybe = std::conditional_t<std::is_trivially_copyable_v<T> && std::default_initializable<T>, plain_optional<T>,
                                 std::optional<T>>;

}  // namespace ramify::detail
