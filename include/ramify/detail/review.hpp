// What a session looks at now and then, because doing it at every expansion would cost too much. The intervals grow
// with the search, so all reviews together take a small share of its time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/budget.hpp>
#include <ramify/detail/line_checks.hpp>
#include <ramify/detail/model/sample.hpp>
#include <ramify/detail/storage/reservation.hpp>
#include <utility>

namespace ramify::detail {

template <class Context>
class reviews {
    using model = typename Context::model_type;

public:
    explicit reviews(meter& memory) : for_line_(memory) {}

    // Asks the budget to pause for the next review. Call before each advance of the engine.
    void schedule(budget& limits) const {
        limits.pause_at(next_size_);
        if (cycle_check<Context>::needed) limits.pause_at(next_cycle_check_);
        if (model::compared_by_user && !keys_checked_) limits.pause_at(key_check_at);
    }

    // The search cannot notice equal keys that hash differently, since it never compares them.
    void check_keys([[maybe_unused]] Context& search, [[maybe_unused]] const horizon& within) {
        if constexpr (model::compared_by_user) {
            if (!std::exchange(keys_checked_, true)) sample<Context>(search, within, 64);
        }
    }

    // If `tearing_down`, the engine will be destroyed before the call returns.
    template <class Engine>
    [[gnu::noinline]] void run(Context& search, Engine& engine, const horizon& within, bool tearing_down) {
        const std::uint64_t expanded = search.budget.expanded;
        if (expanded >= key_check_at) check_keys(search, within);
        if (expanded >= next_cycle_check_) {
            next_cycle_check_ = 8 * expanded;
            if constexpr (cycle_check<Context>::needed &&
                          requires(cycle_check<Context> check) { engine.play_latest(check); }) {
                cycle_check<Context> check(search);
                engine.play_latest(check);
            }
        }
        if (expanded >= next_size_) {
            if constexpr (!requires { Engine::counts_its_lines; }) {
                reserve_memory(search, line_length(search, engine), requires { requires Engine::ends_only; });
            }
            next_size_ = expanded + expanded / 8 + 1;
        }
        if (search.budget.time_review_due()) reserve_time(search, engine, tearing_down);
    }

    // A solution of many edges has been rounded many times, and what beats it by less than that is a tie.
    template <class Engine>
    void allow_for_rounding([[maybe_unused]] Context& search, [[maybe_unused]] Engine& engine) {
        if constexpr (std::floating_point<typename model::value>) {
            if (search.budget.expanded < next_rounding_) return;
            const std::size_t length = line_length(search, engine);
            next_rounding_ = search.budget.expanded + length / 16;  // measuring takes a step for each edge
            search.allow_for_rounding(length);
        }
    }

private:
    static constexpr std::uint64_t key_check_at = 1 << 14;
    static constexpr std::size_t bytes_a_step =
        sizeof(typename model::user_state) + sizeof(typename model::move) + sizeof(std::uint32_t);
    static constexpr std::size_t negligible_bytes = 1 << 20;

    // Of the line that the result would show now.
    template <class Engine>
    static std::size_t line_length([[maybe_unused]] Context& search, [[maybe_unused]] Engine& engine) {
        if constexpr (requires { engine.length(Context::best); }) {
            if (search.solutions_found > 0) return engine.length(Context::best);
            return search.solution ? 0 : engine.length(Context::closest);
        } else {
            return 0;
        }
    }

    // The line may grow by an eighth before the next review.
    void reserve_memory(Context& search, std::size_t length, bool ends_only) {
        const double owned_each = search.budget.owned_bytes() / static_cast<double>(search.rules.counts.generated + 1);
        const std::size_t each =
            ends_only ? 2 * sizeof(typename model::move) : bytes_a_step + static_cast<std::size_t>(owned_each);
        const std::size_t bytes = (length + length / 8) * each;
        if (bytes > negligible_bytes) for_line_.at_least(bytes);
    }

    // Playing a move again takes about as long as an expansion, and freeing states no longer than making them.
    template <class Engine>
    static void reserve_time(Context& search, Engine& engine, [[maybe_unused]] bool tearing_down) {
        budget& limits = search.budget;
        double seconds = static_cast<double>(line_length(search, engine)) * limits.seconds_per_expansion();
        if constexpr (requires { engine.seconds_to_free(); }) {
            if (tearing_down) seconds += std::min(engine.seconds_to_free(), limits.seconds());
        }
        limits.set_aside_for_ending(seconds);
    }

    reservation for_line_;
    std::uint64_t next_size_ =
        std::min<std::size_t>(negligible_bytes / bytes_a_step, may_own_memory<model> ? 256 : negligible_bytes);
    std::uint64_t next_cycle_check_ = 256;
    std::uint64_t next_rounding_ = 0;
    bool keys_checked_ = false;
};

}  // namespace ramify::detail
