// What states own, such as strings and vectors, does not pass through the meter. So a search of such states weighs the
// whole process now and then, and lowers the meter's ceiling by what it finds. It needs Linux; elsewhere it sees
// nothing.
#pragma once

#include <ramify/detail/storage/memory.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <tuple>
#include <type_traits>

#ifdef __linux__
#include <sys/resource.h>
#include <unistd.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace ramify::detail {

template <class Model>
inline constexpr bool may_own_memory = !std::is_trivially_destructible_v<
    std::tuple<typename Model::state, typename Model::stored_key, typename Model::move, typename Model::value>>;

struct process_size {
    double mapped = 0;    // bytes of address space
    double resident = 0;  // without files, such as the program itself

    static process_size now() {
        process_size size;
#ifdef __linux__
        if (std::FILE* file = std::fopen("/proc/self/statm", "re")) {
            double files = 0;
            // NOLINTNEXTLINE(cert-err34-c): the system writes these numbers
            if (std::fscanf(file, "%lf %lf %lf", &size.mapped, &size.resident, &files) == 3) {
                const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
                size = {size.mapped * page, (size.resident - files) * page};
            }
            static_cast<void>(std::fclose(file));
        }
#endif
        return size;
    }

    // What `ulimit -v` allows. Beyond it a state could not be made, and the exception would lose the answer.
    static std::optional<double> most_mapped() {
#ifdef __linux__
        if (rlimit most{}; getrlimit(RLIMIT_AS, &most) == 0 && most.rlim_cur != RLIM_INFINITY)
            return static_cast<double>(most.rlim_cur);
#endif
        return std::nullopt;
    }
};

class scales {
public:
    // Call before each run, once the meter has its limit. False if there is nothing to watch.
    bool begin(meter& memory) {
        memory_ = &memory;
        memory.ceiling = meter::unlimited;
        last_owned_.reset();
        half_full_ = false;
        most_mapped_ = process_size::most_mapped();
        if (memory.limit == meter::unlimited && !most_mapped_) return false;
        if (!before_) {
            tidy_up();
            before_ = process_size::now().resident - static_cast<double>(memory.used());
        }
        return true;
    }

    // The seconds for which the process need not be weighed again, or nothing if it is full.
    std::optional<double> weigh() {
        const process_size size = process_size::now();
        const double grown = size.resident - before_.value_or(0);
        if (grown > 4 * noise) untidy = true;
        double spare = static_cast<double>(memory_->limit) + noise - grown;
        if (most_mapped_) spare = std::min(spare, *most_mapped_ * 0.97 - for_the_result - size.mapped);
        memory_->ceiling = memory_->used() + static_cast<std::size_t>(std::clamp(spare, 0.0, endless));
        half_full_ = spare < grown;

        // Some steps copy many states at once, such as a beam's whole layer. The next may be twice the largest so far.
        const double owned = grown - static_cast<double>(memory_->used());
        leap_ = std::max(leap_, owned - last_owned_.value_or(owned));
        last_owned_ = std::max(owned, 0.0);
        if (spare <= 2 * leap_) return std::nullopt;
        return std::clamp(spare / fastest_growth, 100e-6, 0.01);
    }

    // Whether a copy of all that the search holds would not fit.
    [[nodiscard]] bool half_full() const { return half_full_; }

private:
    static constexpr double noise = 256e3;  // bytes that stacks and the allocator may take, however small the search
    static constexpr double endless = std::size_t{1} << (8 * sizeof(std::size_t) - 2);
    static constexpr double for_the_result = 4e6;
    static constexpr double fastest_growth = 100e9;  // bytes a second, on many threads

    // glibc keeps what an earlier search has freed. Unless it is given back, each search could add a limit's worth.
    static void tidy_up() {
#ifdef __GLIBC__
        if (untidy.exchange(false)) malloc_trim(0);
#endif
    }

    static inline std::atomic<bool> untidy = false;

    meter* memory_ = nullptr;
    std::optional<double> before_;  // resident, apart from this search
    std::optional<double> most_mapped_;
    std::optional<double> last_owned_;
    double leap_ = 0;  // the most that states have taken between two weighings
    bool half_full_ = false;
};

}  // namespace ramify::detail
