// Decides when a driver must pause: at a limit, or so that progress, the gap or a better solution can be looked at.
// The hot path is one comparison. The clock is read at a stride that adapts to how long expansions take.
#pragma once

#include <ramify/detail/objective.hpp>
#include <ramify/detail/storage/resident.hpp>
#include <ramify/detail/threads/team.hpp>
#include <ramify/options.hpp>
#include <ramify/result.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

namespace ramify::detail {

// What ends one thread's turn of work, beside the time limit and cancellation.
struct shift {
    const std::atomic<std::size_t>* wanted = nullptr;  // it ends when this falls to its index
    std::size_t index = 0;
    std::uint64_t nodes = std::numeric_limits<std::uint64_t>::max();
    double seconds = unbounded;
};

// Leaves a long chore in the middle of a step, at a place where running out of memory is allowed for too.
// The budget knows the reason.
struct interruption {};

class budget {
public:
    std::uint64_t expanded = 0;

    // `limits` must outlive the run.
    void begin(const options& limits) {
        if (is_nan(limits.time_limit.count())) fail("the time limit is NaN");
        if (!(limits.gap >= 0)) fail("the gap must be zero or more");
        limits_ = &limits;
        began_ = clock::now();
        last_look_ = 0;
        next_report_ = limits.progress ? report_interval : never;
        next_weighing_ = never;
        alarm_ = never;
        first_node_ = expanded;
        last_node_ = expanded + std::min(limits.node_limit, endless - expanded);
        timed_ = limits.time_limit != options{}.time_limit;
        watching_ = timed_ || limits.progress || limits.stop.stop_possible();
        next_time_review_ = timed_ ? limits.time_limit.count() / 4 : never;
        for_ending_ = 0;
        stride_ = 1;
        threads_ = threads_for(limits.threads);
        reason_.reset();
        resume();
    }

    // For states that may own memory. Call after begin(), once the meter has its limit.
    void watch_process(meter& memory) {
        next_weighing_ = scales_.begin(memory);
        watching_ = true;
    }

    // Begins a shift under the leader's limits. Progress and the gap are left to the leader.
    void follow(const budget& leader, const shift& own) {
        const std::uint64_t stride = std::min<std::uint64_t>(stride_, 64);
        *this = leader;
        stride_ = stride;
        shift_ = own;
        watching_ = true;
        last_look_ = seconds();
        shift_.seconds += last_look_;
        next_report_ = next_time_review_ = alarm_ = never;
        next_gap_ = endless;
        last_node_ = expanded + std::min(own.nodes, endless - expanded);
        shift_began_ = expanded;
        resume();
    }

    [[nodiscard]] std::uint64_t expanded_in_shift() const { return expanded - shift_began_; }
    [[nodiscard]] unsigned threads() const { return threads_; }

    // How many expansions may be shared out among threads, once due() has said no.
    [[nodiscard]] std::uint64_t nodes_left() const { return next_count() - expanded; }
    void look_soon() { next_look_ = 0; }

    // Ask before each expansion. Once true it stays true until resume().
    bool due() { return expanded >= next_look_ && look(); }

    // How many expansions may follow without asking again, once due() has said no.
    [[nodiscard]] std::uint64_t allowance() const { return next_look_ - expanded; }

    // For long chores between expansions. Taking in the starts is never interrupted, and the node limit interrupts
    // nothing, so that it always leaves the same result.
    bool out_of_time(bool starts_are_in = false) {
        const auto over = [this] { return reason_ && reason_ != stopped::node_limit; };
        if (watching_ && !over() && (expanded > 0 || starts_are_in)) check_time(seconds(), true);
        return over();
    }

    // For chores that leave things untidy while they pause, which a checkpoint could not hold.
    auto chore_interruption() {
        return [this] { return limits_->checkpoint.file.empty() && out_of_time(); };
    }

    // Ask before copying many states, where the search could do without.
    bool may_copy() { return !out_of_time() && !scales_.half_full(); }

    void pause() {
        paused_ = true;
        next_look_ = 0;
    }
    void stop(stopped reason) {
        reason_ = reason;
        pause();
    }
    void resume() {
        paused_ = false;
        next_look_ = 0;
        next_pause_ = endless;
    }

    // Asks for a pause once there have been so many expansions. It holds until resume().
    void pause_at(std::uint64_t count) {
        next_pause_ = std::min(next_pause_, std::max(count, expanded + 1));
        next_look_ = std::min(next_look_, next_pause_);
    }

    // Whether it is time to work out again how long ending will take. That is so more often as the deadline nears.
    bool time_review_due() const { return last_look_ >= next_time_review_; }

    // Stops so many seconds earlier, for writing the result and freeing the search.
    void set_aside_for_ending(double wanted) {
        for_ending_ = wanted;
        const double left = deadline() - last_look_;
        next_time_review_ = left > limits_->time_limit.count() / 100 ? last_look_ + left / 4 : never;
    }

    [[nodiscard]] double owned_bytes() const { return scales_.owned(); }

    // On one thread, in this run.
    [[nodiscard]] double seconds_per_expansion() const {
        return seconds() * threads_ / static_cast<double>(std::max<std::uint64_t>(expanded - first_node_, 1));
    }

    // Stops early enough for the seconds that writing the result takes, and for a step that cannot be interrupted.
    void set_aside(double for_result, double for_step) {
        for_result_ = for_result;
        for_step_ = for_step;
    }

    [[nodiscard]] std::optional<stopped> reason() const { return reason_; }
    [[nodiscard]] bool timed() const { return timed_; }
    [[nodiscard]] double seconds() const { return std::chrono::duration<double>(clock::now() - began_).count(); }
    [[nodiscard]] double deadline() const {
        const double limit = limits_->time_limit.count();
        const double aside =
            std::max(for_result_, for_ending_) + std::min(for_step_, limit / 2);  // a guess at the worst, seldom needed
        return limit - (first_node_ == 0 ? aside : std::min(aside, limit * 0.75));  // a resumed search must get on
    }

    // Pauses once so many seconds have passed, and at least one expansion.
    void wake_after(double wait) {
        alarm_ = seconds() + wait;
        alarm_node_ = expanded;
        watching_ = true;
    }
    [[nodiscard]] bool woken() const { return last_look_ >= alarm_ && expanded > alarm_node_; }

    bool report_due() {
        if (last_look_ < next_report_) return false;
        next_report_ = last_look_ + report_interval;
        return true;
    }

    // The gap is looked at after fixed numbers of expansions, not by the clock, so that a run repeats exactly.
    bool gap_due() {
        if (limits_->gap == 0 || expanded < next_gap_) return false;
        next_gap_ = expanded + std::clamp<std::uint64_t>(expanded / 16, 1, 4096);
        return true;
    }

private:
    using clock = std::chrono::steady_clock;
    static constexpr std::uint64_t endless = std::numeric_limits<std::uint64_t>::max();
    static constexpr double never = unbounded;
    static constexpr double report_interval = 0.1;
    static constexpr double look_interval = 20e-6;
    static constexpr std::uint64_t longest_stride = 1024;

    [[nodiscard]] std::uint64_t next_count() const {
        return std::min({last_node_, next_pause_, limits_->gap > 0 ? next_gap_ : endless});
    }

    [[nodiscard]] bool shift_over(double now) const {
        return shift_.wanted != nullptr &&
               (*shift_.wanted <= shift_.index || (now >= shift_.seconds && expanded > shift_began_));
    }

    [[gnu::noinline]] bool look() {
        if (paused_) return true;
        next_look_ = next_count();
        if (watching_) watch_clock();
        if (expanded >= last_node_) {
            stop(stopped::node_limit);
        } else if (expanded >= next_look_) {
            pause();
        }
        return paused_;
    }

    void watch_clock() {
        const double now = seconds();
        const double taken = now - last_look_;
        if (taken < look_interval) {
            stride_ = std::min(2 * stride_, longest_stride);
        } else if (taken > 2 * look_interval) {
            stride_ = 1 + static_cast<std::uint64_t>(static_cast<double>(stride_) * look_interval / taken);
        }
        last_look_ = now;
        next_look_ = std::min(next_look_, expanded + stride_);
        if (now >= std::min(next_report_, next_time_review_) || woken() || shift_over(now)) pause();
        check_time(now, expanded > first_node_);
    }

    void check_time(double now, bool worked) {
        if (limits_->stop.stop_requested()) {
            stop(stopped::cancelled);
        } else if (now >= deadline() && (worked || limits_->time_limit.count() <= 0)) {  // any time at all buys a step
            stop(stopped::time_limit);
        } else if (now >= next_weighing_) {
            const std::optional<double> respite = scales_.weigh();
            next_weighing_ = now + respite.value_or(0);
            if (!respite) stop(stopped::memory_limit);
        }
    }

    std::uint64_t next_look_ = 0;
    std::uint64_t first_node_ = 0;
    std::uint64_t last_node_ = endless;
    std::uint64_t next_gap_ = 0;
    std::uint64_t next_pause_ = endless;
    std::uint64_t stride_ = 1;
    std::uint64_t shift_began_ = 0;
    shift shift_;
    unsigned threads_ = 1;
    const options* limits_ = nullptr;
    clock::time_point began_;
    double last_look_ = 0;
    double next_report_ = never;
    double next_weighing_ = never;
    scales scales_;
    double alarm_ = never;
    std::uint64_t alarm_node_ = 0;
    double for_result_ = 0;
    double for_step_ = 0;
    double for_ending_ = 0;
    double next_time_review_ = never;
    std::optional<stopped> reason_;
    bool paused_ = false;
    bool timed_ = false;
    bool watching_ = false;
};

}  // namespace ramify::detail
