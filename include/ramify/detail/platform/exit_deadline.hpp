// Keeps a program that has failed from hanging while it ends.
#pragma once

#include <ramify/detail/platform/requirements.hpp>

#ifdef __GLIBC__
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#endif

namespace ramify::detail {

// If the program exits with a status other than 0, the destructors of the statics that exist by now get five seconds,
// after which SIGALRM ends it. Returns false if this cannot be arranged: only glibc tells the status.
inline bool limit_failed_exit() {
#ifdef __GLIBC__
    static int failure = 0;
    const auto on_failure = [](int status, void* /*unused*/) {
        if (status == 0) return;
        failure = status;
        static_cast<void>(std::fflush(nullptr));
        static_cast<void>(std::signal(SIGALRM, [](int /*signal*/) { _exit(failure); }));
        alarm(5);
    };
    return on_exit(on_failure, nullptr) == 0;
#else
    return false;
#endif
}

}  // namespace ramify::detail
