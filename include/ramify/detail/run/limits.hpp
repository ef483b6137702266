// Decides when an engine must return: to stop at a limit, or to pause so that the session can look at something.
//
// The hot path is due(), which is one comparison. The clock is read at a stride that adapts to how long expansions
// take. A long loop between expansions calls allow_interruption(), which comes to poll().
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <ramify/detail/containers/interruption.hpp>
#include <ramify/detail/containers/resident_monitor.hpp>
#include <ramify/detail/platform/cores.hpp>
#include <ramify/options.hpp>
#include <ramify/result.hpp>

namespace ramify::detail {

inline constexpr unsigned most_threads = 1024;
inline constexpr std::uint64_t endless = std::numeric_limits<std::uint64_t>::max();

// What ends one worker's share of a round, beside the time limit and cancellation.
struct time_slice {
    const std::atomic<std::size_t>* workers_wanted = nullptr;  // it ends when this falls to its index
    std::size_t index = 0;
    std::uint64_t nodes = endless;
    double seconds = unbounded;
};

class limits final : public interrupter {
public:
    std::uint64_t expanded = 0;
    bool last_run = false;  // the search cannot go on afterwards, and will be destroyed before the call returns

    // The options must outlive the run.
    void begin(const options& chosen) {
        time_limit_ = chosen.time_limit.count();
        if (is_nan(time_limit_)) fail("the time limit is NaN");
        options_ = &chosen;
        began_ = clock::now();
        now_ = for_result_ = for_step_ = 0;
        next_measurement_ = unbounded;
        first_node_ = expanded;
        last_node_ = expanded + std::min(chosen.node_limit, endless - expanded);
        watching_ = timed() || chosen.stop.stop_possible();
        stride_ = 1;
        threads_ = std::clamp(chosen.threads > 0 ? chosen.threads : usable_cores(), 1U, most_threads);
        reason_.reset();
        resume();
    }

    // For states that own memory. Call after begin(), once the memory budget has its limit.
    void watch_process(memory_budget& memory) {
        next_measurement_ = process_.begin(memory);
        watching_ = true;
    }

    // Begins a worker's time slice under the limits of the main thread.
    void follow(const limits& main, const time_slice& own) {
        const std::uint64_t stride = std::min<std::uint64_t>(stride_, 64);
        *this = main;
        stride_ = stride;
        slice_ = own;
        watching_ = true;
        now_ = seconds();
        slice_.seconds += now_;
        slice_began_ = expanded;
        last_node_ = expanded + std::min(own.nodes, endless - expanded);
        resume();
    }

    [[nodiscard]] std::uint64_t expanded_in_slice() const { return expanded - slice_began_; }
    [[nodiscard]] std::uint64_t expanded_in_run() const { return expanded - first_node_; }
    [[nodiscard]] unsigned threads() const { return threads_; }
    [[nodiscard]] const resident_monitor& process() const { return process_; }

    // ---- For engines ----

    // Ask before each expansion. Once true it stays true until resume().
    bool due() { return expanded >= next_look_ && look(); }

    // How many expansions may be shared out among threads, once due() has said no.
    [[nodiscard]] std::uint64_t nodes_left() const { return std::min(last_node_, pause_count_) - expanded; }

    // Call after time has passed without expansions on this thread.
    void look_soon() { next_look_ = 0; }

    // Whether work between expansions must stop. The node limit does not count, so that it always leaves one result.
    bool reached() {
        const auto over = [this] { return reason_ && reason_ != stopped::node_limit; };
        if (watching_ && !over()) check(seconds(), true);
        return over();
    }

    void stop_for_memory() override { stop(stopped::memory_limit); }

    void poll(bool savable) override {
        if (catches_exceptions && (savable || options_->checkpoint.file.empty()) && reached()) throw interruption{};
    }

    // ---- Pausing and stopping ----

    void pause() {
        paused_ = true;
        next_look_ = 0;
    }

    // These two ask for a pause at a number of expansions, or at a time. They hold until resume().
    void pause_at(std::uint64_t count) {
        pause_count_ = std::min(pause_count_, std::max(count, expanded + 1));
        next_look_ = std::min(next_look_, pause_count_);
    }
    void pause_at_time(double when) {
        pause_time_ = std::min(pause_time_, when);
        watching_ = watching_ || when < unbounded;
    }

    void resume() {
        paused_ = false;
        next_look_ = 0;
        pause_count_ = endless;
        pause_time_ = unbounded;
        resumed_at_ = expanded;
    }

    void stop(stopped reason) {
        reason_ = reason;
        pause();
    }

    [[nodiscard]] std::optional<stopped> reason() const { return reason_; }

    // ---- Time, in seconds since begin() ----

    [[nodiscard]] bool timed() const { return time_limit_ < unbounded; }
    [[nodiscard]] double time_limit() const { return time_limit_; }
    [[nodiscard]] double seconds() const { return std::chrono::duration<double>(clock::now() - began_).count(); }

    // What due() last read on the clock.
    [[nodiscard]] double last_reading() const { return now_; }

    // These two make the search stop earlier: for writing the result and freeing the states, and for the longest step
    // that cannot be interrupted.
    void set_aside_for_result(double wanted) { for_result_ = wanted; }
    void set_aside_for_step(double wanted) { for_step_ = wanted; }

    // The longest step is a guess at the worst, and a resumed search must get some work done.
    [[nodiscard]] double deadline() const {
        const double aside = for_result_ + std::min(for_step_, time_limit_ / 2);
        return time_limit_ - (first_node_ == 0 ? aside : std::min(aside, time_limit_ * 0.75));
    }

private:
    using clock = std::chrono::steady_clock;

    static constexpr double reading_interval = 20e-6;
    static constexpr std::uint64_t longest_stride = 1024;

    [[gnu::noinline]] bool look() {
        if (paused_) return true;
        next_look_ = std::min(last_node_, pause_count_);
        if (watching_) read_clock();
        if (expanded >= last_node_) {
            stop(stopped::node_limit);
        } else if (expanded >= next_look_) {
            pause();
        }
        return paused_;
    }

    void read_clock() {
        const double before = std::exchange(now_, seconds());
        if (now_ - before < reading_interval) {
            stride_ = std::min(2 * stride_, longest_stride);
        } else if (now_ - before > 2 * reading_interval) {
            stride_ = 1 + static_cast<std::uint64_t>(static_cast<double>(stride_) * reading_interval / (now_ - before));
        }
        next_look_ = std::min(next_look_, expanded + stride_);

        const bool unwanted = slice_.workers_wanted != nullptr && *slice_.workers_wanted <= slice_.index;
        if (unwanted || (expanded > resumed_at_ && now_ >= std::min(pause_time_, slice_.seconds))) pause();
        check(now_, expanded > first_node_);
    }

    // Unless the search has `worked`, any time limit above zero allows it one step.
    void check(double now, bool worked) {
        if (options_->stop.stop_requested()) {
            stop(stopped::cancelled);
        } else if (now >= deadline() && (worked || time_limit_ <= 0)) {
            stop(stopped::time_limit);
        } else if (now >= next_measurement_) {
            const std::optional<double> interval = process_.measure();
            next_measurement_ = now + interval.value_or(0);
            if (!interval) stop(stopped::memory_limit);
        }
    }

    std::uint64_t next_look_ = 0;  // these count expansions
    std::uint64_t first_node_ = 0;
    std::uint64_t last_node_ = endless;
    std::uint64_t pause_count_ = endless;
    std::uint64_t resumed_at_ = 0;
    std::uint64_t slice_began_ = 0;
    std::uint64_t stride_ = 1;

    double now_ = 0;  // and these seconds
    double time_limit_ = unbounded;
    double pause_time_ = unbounded;
    double next_measurement_ = unbounded;
    double for_result_ = 0;
    double for_step_ = 0;

    const options* options_ = nullptr;
    clock::time_point began_;
    time_slice slice_;
    resident_monitor process_;
    unsigned threads_ = 1;
    std::optional<stopped> reason_;
    bool paused_ = false;
    bool watching_ = false;  // the clock
};

// Paces the calls of options::progress.
class progress_timer {
public:
    void schedule(limits& run, const options& chosen) const {
        if (chosen.progress) run.pause_at_time(next_);
    }

    bool due(const limits& run, const options& chosen) {
        if (!chosen.progress || run.last_reading() < next_) return false;
        next_ = run.last_reading() + interval;
        return true;
    }

private:
    static constexpr double interval = 0.1;
    double next_ = interval;
};

}  // namespace ramify::detail
