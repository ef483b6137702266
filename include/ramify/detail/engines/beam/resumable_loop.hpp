// A long loop that can be interrupted, and taken up again where it stopped. Its partial state cannot be saved, so in a
// search that is being saved it runs to its end.
#pragma once

#include <algorithm>
#include <cstddef>
#include <ramify/detail/containers/interruption.hpp>

namespace ramify::detail {

class resumable_loop {
public:
    void begin(std::size_t count) {
        next_ = 0;
        count_ = count;
    }

    // Calls work(first, end) for each slice that is left.
    template <class Work>
    void run(Work work, std::size_t slice = 1 << 14) {
        while (next_ < count_) {
            const std::size_t end = std::min(count_, next_ + slice);
            work(next_, end);
            next_ = end;
            if (next_ < count_) allow_interruption(false);
        }
    }

private:
    std::size_t next_ = 0;
    std::size_t count_ = 0;
};

}  // namespace ramify::detail
