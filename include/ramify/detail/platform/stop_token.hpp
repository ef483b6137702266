// The type of options::stop.
#pragma once

#include <ramify/detail/platform/requirements.hpp>

#if defined(__cpp_lib_jthread)
#include <stop_token>
#else
#include <concepts>
#include <functional>
#include <utility>
#endif

namespace ramify::detail {

#if defined(__cpp_lib_jthread)

using stop_token = std::stop_token;

#else

// Takes anything that can be copied and has stop_requested().
class stop_token {
public:
    stop_token() = default;

    template <class Token>
        requires(!std::same_as<Token, stop_token>) && requires(const Token& token) { token.stop_requested(); }
    stop_token(Token token)  // NOLINT(google-explicit-constructor)
        : requested_([token = std::move(token)] { return token.stop_requested(); }) {}

    [[nodiscard]] bool stop_possible() const { return static_cast<bool>(requested_); }
    [[nodiscard]] bool stop_requested() const { return requested_ && requested_(); }

private:
    std::function<bool()> requested_;
};

#endif

}  // namespace ramify::detail
