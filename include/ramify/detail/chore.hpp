// A long loop that can be interrupted, and taken up again where it stopped.
#pragma once

#include <algorithm>
#include <cstddef>

namespace ramify::detail {

class chore {
public:
    static constexpr std::size_t usual_slice = 1 << 14;

    void begin(std::size_t count) {
        next_ = 0;
        count_ = count;
    }

    // Calls work(first, end) for each slice that is left. False if interrupted() asked for a pause.
    template <class Work, class Interrupted>
    bool run(Work work, Interrupted interrupted, std::size_t slice = usual_slice) {
        while (next_ < count_) {
            const std::size_t end = std::min(count_, next_ + slice);
            work(next_, end);
            next_ = end;
            if (next_ < count_ && interrupted()) return false;
        }
        return true;
    }

private:
    std::size_t next_ = 0;
    std::size_t count_ = 0;
};

}  // namespace ramify::detail
