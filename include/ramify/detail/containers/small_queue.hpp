// A priority queue that is usually short. Entries are kept sorted, which mispredicts half as many branches as a heap
// does; those that do not fit go to a heap.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/platform/compiler.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace ramify::detail {

// Later{}(a, b) tells whether a comes out after b, and Later::newcomer(a, b) the same for an `a` that is being
// pushed.
template <class Entry, class Later>
class small_queue {
public:
    explicit small_queue(memory_budget& memory) : heap_(memory) {}  // NOLINT(cppcoreguidelines-pro-type-member-init)

    [[nodiscard]] bool empty() const { return count_ == 0 && heap_.empty(); }

    void clear() {
        count_ = 0;
        heap_.clear();
    }

    void make_room(std::size_t more = 1) {
        if (count_ + more > capacity) heap_.make_room(more);
    }

    RAMIFY_INLINE void push(const Entry next) {
        if (count_ == capacity) [[unlikely]] {
            return push_heap(next);
        }
        std::size_t at = count_++;
        for (; at > 0 && Later::newcomer(next, sorted_[at - 1]); --at) sorted_[at] = sorted_[at - 1];
        sorted_[at] = next;
    }

    [[nodiscard]] const Entry& top() const { return heap_first() ? heap_[0] : sorted_[count_ - 1]; }

    template <class Visit>
    void for_each(Visit visit) const {
        std::for_each_n(sorted_.begin(), count_, visit);
        std::for_each(heap_.begin(), heap_.end(), visit);
    }

    RAMIFY_INLINE void pop() {
        if (heap_first()) {
            pop_heap();
        } else {
            --count_;
        }
    }

private:
    static constexpr std::size_t capacity = 48;

    [[gnu::noinline]] void push_heap(Entry next) {
        heap_.push(next);
        std::push_heap(heap_.begin(), heap_.end(), Later{});
    }

    [[gnu::noinline]] void pop_heap() {
        std::pop_heap(heap_.begin(), heap_.end(), Later{});
        heap_.pop();
    }

    [[nodiscard]] bool heap_first() const {
        return !heap_.empty() && (count_ == 0 || Later{}(sorted_[count_ - 1], heap_[0]));
    }

    std::size_t count_ = 0;
    buffer<Entry> heap_;
    std::array<Entry, capacity> sorted_;  // the first to come out is last
};

}  // namespace ramify::detail
