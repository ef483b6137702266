// The one way in which work is left in the middle of a step: an exception that the session catches. It is thrown where
// storage cannot grow, and from long loops when a limit has been reached. The step can then be taken again.
#pragma once

#include <new>
#include <ramify/detail/platform/requirements.hpp>
#include <utility>

namespace ramify::detail {

struct interruption {};

// Only the library's own storage throws this. A hook's std::bad_alloc passes through to the caller.
struct out_of_memory : std::bad_alloc, interruption {};

// Whoever decides whether a long loop has to stop: the limits of a search.
class interrupter {
public:
    // Throws `interruption` if so. `savable` tells whether a checkpoint could hold the state that would be left.
    virtual void poll(bool savable) = 0;
    // Ends the search after its current step.
    virtual void stop_for_memory() = 0;

protected:
    interrupter() = default;
    interrupter(const interrupter&) = default;
    interrupter& operator=(const interrupter&) = default;
    ~interrupter() = default;
};

// While this lives, long loops on this thread ask the given interrupter. Outside any such scope they run to their end.
class interruptible_scope {
public:
    explicit interruptible_scope(interrupter* asked) : outer_(std::exchange(current, asked)) {}
    interruptible_scope(const interruptible_scope&) = delete;
    interruptible_scope& operator=(const interruptible_scope&) = delete;
    ~interruptible_scope() { current = outer_; }

    static inline thread_local interrupter* current = nullptr;

private:
    interrupter* outer_;
};

// For storage that would go over the memory limit. Where no exception can be caught, it may, and the search stops soon.
inline void over_memory_limit() {
    if (catches_exceptions) throw out_of_memory{};
    if (interruptible_scope::current != nullptr) interruptible_scope::current->stop_for_memory();
}

// Call it every fraction of a millisecond in a long loop, after some progress that will not be lost.
inline void allow_interruption(bool savable = true) {
    if (interruptible_scope::current != nullptr) interruptible_scope::current->poll(savable);
}

}  // namespace ramify::detail
