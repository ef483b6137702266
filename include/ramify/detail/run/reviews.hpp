// What a session looks at now and then, because doing it at every expansion would cost too much. The intervals grow
// with the search, so all reviews together take a small share of its time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/containers/reservation.hpp>
#include <ramify/detail/model/sample.hpp>
#include <ramify/detail/run/cycle_check.hpp>
#include <ramify/detail/run/limits.hpp>
#include <utility>

namespace ramify::detail {

// An in-place beam's states are large, so its path has only the first and the last.
template <class Engine>
concept ShowsEndsOnly = requires { requires Engine::shows_ends_only; };

template <class Context, class Engine>
class reviews {
    using model = typename Context::model_type;

public:
    reviews(Context& search, Engine& engine) : search_(&search), engine_(&engine), for_line_(search.memory) {}

    void begin_run() { next_time_ = search_->limits.timed() ? search_->limits.time_limit() / 4 : unbounded; }

    // Asks the limits to pause for the next review.
    void schedule() const {
        limits& run = search_->limits;
        run.pause_at(std::min(next_size_, checks_cycles ? next_cycle_check_ : endless));
        run.pause_at_time(next_time_);
    }

    // A search cannot notice equal keys that hash differently, since it never compares them.
    void check_keys([[maybe_unused]] const horizon& within) {
        if constexpr (model::compared_by_user) {
            if (!std::exchange(keys_checked_, true)) sample<Context>(*search_, within, 64);
        }
    }

    // Call when the engine has paused.
    [[gnu::noinline]] void run(const horizon& within) {
        const std::uint64_t expanded = search_->limits.expanded;
        if constexpr (checks_cycles) {
            if (expanded >= next_cycle_check_) {
                next_cycle_check_ = 8 * expanded;
                cycle_check<Context> check(*search_);
                engine_->play_latest(check);
            }
        }
        if (expanded >= next_size_) {
            if constexpr (model::has_rank) search_->model.watch_fewer_ranks();
            if (expanded >= large) check_keys(within);
            reserve_memory();
            next_size_ = expanded + expanded / 8 + 1;
        }
        if (search_->limits.last_reading() >= next_time_) reserve_time();
    }

    // Call when there is a new solution. One of many edges has been rounded many times.
    void allow_for_rounding() {
        if (!std::floating_point<typename model::value> || search_->limits.expanded < next_rounding_) return;
        const std::size_t length = line_length();
        next_rounding_ = search_->limits.expanded + length / 16;  // measuring takes a step for each edge
        search_->incumbent.allow_for_rounding(length);
    }

private:
    static constexpr bool checks_cycles =
        cycle_check<Context>::needed &&
        requires(Engine& engine, cycle_check<Context> check) { engine.play_latest(check); };
    static constexpr std::uint64_t large = 1 << 14;  // expansions
    static constexpr std::size_t negligible_bytes = 1 << 20;
    static constexpr std::size_t bytes_a_step = (ShowsEndsOnly<Engine> ? 0 : sizeof(typename model::user_state)) +
                                                2 * sizeof(typename model::move) + sizeof(std::uint32_t);

    // Of the line that the result would show now.
    [[nodiscard]] std::size_t line_length() const {
        if constexpr (requires { engine_->length(best_line); }) {
            if (search_->incumbent.solutions_found > 0) return engine_->length(best_line);
            if (!search_->incumbent.solution) return engine_->length(closest_line);
        }
        return 0;
    }

    // The line may grow by an eighth before the next review.
    void reserve_memory() {
        const double owned =
            search_->limits.process().owned() / static_cast<double>(search_->rules.counts.generated + 1);
        const std::size_t length = requires { Engine::reserves_its_lines; } ? 0 : line_length();
        const std::size_t bytes =
            (length + length / 8) * (bytes_a_step + (ShowsEndsOnly<Engine> ? 0 : static_cast<std::size_t>(owned)));
        if (bytes > negligible_bytes) for_line_.at_least(bytes);
    }

    // Playing a move again takes about as long as an expansion, and freeing states no longer than making them.
    // It is worked out more often as the deadline nears.
    void reserve_time() {
        limits& run = search_->limits;
        const double now = run.seconds();
        const double each =
            now * run.threads() / static_cast<double>(std::max<std::uint64_t>(run.expanded_in_run(), 1));
        double wanted = static_cast<double>(line_length()) * each;
        if constexpr (requires { engine_->seconds_to_free(); }) {
            if (run.last_run) wanted += std::min(engine_->seconds_to_free(), now);
        }
        run.set_aside_for_result(wanted);
        const double left = run.deadline() - now;
        next_time_ = left > run.time_limit() / 100 ? now + left / 4 : unbounded;
    }

    Context* search_;
    Engine* engine_;
    reservation for_line_;
    std::uint64_t next_size_ =
        std::min<std::uint64_t>(negligible_bytes / bytes_a_step, model::owns_memory ? 256 : large);
    std::uint64_t next_cycle_check_ = 256;
    std::uint64_t next_rounding_ = 0;
    double next_time_ = unbounded;
    bool keys_checked_ = false;
};

}  // namespace ramify::detail
