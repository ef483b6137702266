#pragma once

#include <ramify/detail/platform/requirements.hpp>
#include <stdexcept>

namespace ramify {

// A broken contract, such as a negative edge under Dijkstra. Reaching a limit is a result, not an error.
class error : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

namespace detail {

// Out of line, so that a check costs a hot loop one branch.
[[noreturn, gnu::cold, gnu::noinline]] inline void fail(const char* why) { throw error(why); }

}  // namespace detail
}  // namespace ramify
