// Threads that do a list of tasks together and then wait for the next. Each prefers the same tasks every time, whose
// data is in its cache, and then helps with the rest. So a thread that is descheduled delays only the task that
// it has taken.
#pragma once

#include <ramify/detail/containers/resident_monitor.hpp>
#include <ramify/detail/run/limits.hpp>

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

namespace ramify::detail {

class thread_pool {
public:
    thread_pool() = default;
    thread_pool(const thread_pool&) = delete;
    thread_pool& operator=(const thread_pool&) = delete;
    ~thread_pool() { stop_threads(); }

    // The calling thread counts as one. The others start with the first list that has work for them.
    [[nodiscard]] std::size_t size() const { return size_; }
    void resize(std::size_t size) {
        if (size != size_) stop_threads();
        size_ = size;
    }

    // Calls task(0) to task(count - 1) and waits for them all. Passes on the first exception.
    // `count` may be up to twice `most_threads`.
    template <class Task>
    void for_each(std::size_t count, Task task) {
        task_ = &task;
        call_ = [](void* erased, std::size_t index) { (*static_cast<Task*>(erased))(index); };
        run(count);
    }

    // One task for each thread.
    template <class Task>
    void each_own(Task task) {
        for_each(size_, task);
    }

private:
    static constexpr int stopping = -1;

    [[gnu::noinline]] void run(std::size_t count) {
        if (count > 1 && !std::exchange(started_, true)) start_threads();

        for (std::size_t i = 0; i < count; ++i) taken_[i].store(false, std::memory_order_relaxed);
        count_ = count;
        unfinished_ = static_cast<int>(count);
        unclaimed_ = static_cast<int>(count);
        if (count > 1) unclaimed_.notify_all();
        work(0);
        for (int left = unfinished_; left != 0; left = unfinished_) await_change(unfinished_, left);
        if (failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
    }

    // Each thread maps a stack and an arena of malloc. Under `ulimit -v` they may have a quarter of what is left.
    static double affordable() {
        constexpr double bytes_each = 72 << 20;
        return process_size::now().room_under_ulimit() / 4 / bytes_each;
    }

    void start_threads() {
        const double most = affordable();
        try {
            while (threads_.size() + 1 < size_ && static_cast<double>(threads_.size() + 1) <= most)
                threads_.emplace_back(serve, this, threads_.size() + 1);
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same tasks
        }
    }

    void stop_threads() {
        if (!std::exchange(started_, false)) return;
        unclaimed_ = stopping;
        unclaimed_.notify_all();
        for (std::thread& each : threads_) each.join();
        threads_.clear();
        unclaimed_ = 0;
    }

    static void serve(thread_pool* self, std::size_t number) {
        for (; self->unclaimed_ != stopping; await_change(self->unclaimed_, 0)) self->work(number);
    }

    // Counting `unclaimed_` down gives the right to one task.
    void work(std::size_t number) {
        for (int left = unclaimed_; left > 0; left = unclaimed_) {
            if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
            try {
                call_(task_, pick(number));
            } catch (...) {
                if (!failed_.exchange(true)) failure_ = std::current_exception();
            }
            if (--unfinished_ == 0) unfinished_.notify_one();
        }
    }

    std::size_t pick(std::size_t number) {
        const auto take = [&](std::size_t index) { return !taken_[index] && !taken_[index].exchange(true); };
        for (std::size_t index = number; index < count_; index += size_) {
            if (take(index)) return index;
        }
        std::size_t index = 0;
        while (!take(index)) ++index;
        return index;
    }

    // Most waits are shorter than falling asleep and being woken.
    static void await_change(const std::atomic<int>& watched, int old) {
        using clock = std::chrono::steady_clock;
        const auto give_up = clock::now() + std::chrono::microseconds(300);
        while (watched == old && clock::now() < give_up) std::this_thread::yield();
        watched.wait(old);
    }

    std::vector<std::thread> threads_;
    std::size_t size_ = 1;
    bool started_ = false;
    void* task_ = nullptr;
    void (*call_)(void*, std::size_t) = nullptr;
    std::size_t count_ = 0;
    std::array<std::atomic<bool>, 2 * most_threads> taken_{};
    std::atomic<int> unclaimed_ = 0;
    std::atomic<int> unfinished_ = 0;
    std::atomic<bool> failed_ = false;
    std::exception_ptr failure_;
};

}  // namespace ramify::detail
