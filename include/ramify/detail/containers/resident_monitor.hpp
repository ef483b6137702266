// What states own, such as strings and vectors, does not pass through the memory budget. So a search of such states
// measures the whole process now and then, and lowers the budget's ceiling by what it finds. It needs Linux; elsewhere
// it sees nothing.
#pragma once

#include <ramify/detail/containers/memory_budget.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>

namespace ramify::detail {

class resident_monitor {
public:
    // Call before each run, once the memory budget has its limit. Returns the seconds until the first measurement.
    double begin(memory_budget& memory) {
        memory_ = &memory;
        memory.ceiling = memory_budget::unlimited;
        last_owned_.reset();
        half_full_ = false;
        limit_ = static_cast<double>(memory.limit);
        next_look_ = memory.limit == memory_budget::unlimited ? large_search : unbounded;
        if (memory.limit == memory_budget::unlimited && process_size{}.room_under_ulimit() >= unbounded)
            return longest_interval;
        if (!before_) {
            if (has_freed_much.exchange(false)) return_freed_memory();  // or each search could add a limit's worth
            before_ = process_size::now().resident - static_cast<double>(memory.used());
        }
        return 0;
    }

    // The seconds for which the process need not be measured again, or nothing if it is full.
    std::optional<double> measure() {
        const process_size size = process_size::now();
        if (!before_) before_ = size.resident - static_cast<double>(memory_->used());
        const double grown = size.resident - *before_;
        if (grown > 4 * noise) has_freed_much = true;
        if (grown > next_look_) {
            limit_ = static_cast<double>(default_limit(static_cast<std::size_t>(grown)));
            next_look_ = grown * 9 / 8;
        }

        const auto set_aside = static_cast<double>(memory_->promised);

        // Beyond a `ulimit` a state could not be made, and the exception would lose the answer.
        const double under_ulimit = size.room_under_ulimit() - 0.03 * size.mapped - for_the_result;
        const double spare = std::min(limit_ + noise - grown, under_ulimit) - set_aside;
        memory_->ceiling = memory_->used() + static_cast<std::size_t>(std::clamp(spare, 0.0, endless));
        half_full_ = spare < grown;

        // Some steps copy many states at once, such as a beam's whole layer. The next may be twice the largest so far.
        const double owned = grown + set_aside - static_cast<double>(memory_->used());
        largest_step_ = std::max(largest_step_, owned - last_owned_.value_or(owned));
        last_owned_ = std::max(owned, 0.0);
        if (spare <= 2 * largest_step_) return std::nullopt;
        return std::clamp(spare / fastest_growth, 100e-6, longest_interval);
    }

    // What the states own, as of the last measurement.
    [[nodiscard]] double owned() const { return last_owned_.value_or(0); }

    // Whether a copy of all that the search holds would not fit.
    [[nodiscard]] bool half_full() const { return half_full_; }

private:
    static constexpr double noise = 256e3;  // bytes that stacks and the allocator may take, however small the search
    static constexpr double endless = std::size_t{1} << (8 * sizeof(std::size_t) - 2);
    static constexpr double for_the_result = 4e6;
    static constexpr double longest_interval = 0.01;
    static constexpr double fastest_growth = 100e9;  // bytes a second, on many threads

    static inline std::atomic<bool> has_freed_much = false;

    memory_budget* memory_ = nullptr;
    std::optional<double> before_;  // resident, apart from this search
    double limit_ = 0;
    double next_look_ = 0;  // the growth at which a default limit is looked up
    std::optional<double> last_owned_;
    double largest_step_ = 0;  // the most that states have taken between two measurements
    bool half_full_ = false;
};

}  // namespace ramify::detail
