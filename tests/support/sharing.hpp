// Drivers whose threads can be made to share even the smallest search, so that small tests reach that code.
#pragma once

#include <ramify/detail/run/driver.hpp>

namespace support {

inline ramify::detail::sharing_policy sharing;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

inline void share_eagerly(bool on) {
    sharing = on ? ramify::detail::sharing_policy{0, 0, 0, 0} : ramify::detail::sharing_policy{};
}

template <class Spec>
struct adjustable_spec : Spec {
    static constexpr const ramify::detail::sharing_policy& sharing = support::sharing;
};

// The same driver, but it follows share_eagerly().
template <class Spec>
constexpr ramify::detail::driver<adjustable_spec<Spec>> adjustable(ramify::detail::driver<Spec> /*unused*/) {
    return {};
}

}  // namespace support
