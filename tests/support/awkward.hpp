// A state that is as awkward as can be, for trying every driver when hooks throw and memory runs out.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "drivers.hpp"

namespace support {

struct Thrown {};

inline std::atomic<long> hook_calls = 0;
inline std::atomic<long> throwing_call = -1;
inline std::atomic<long> misaligned = 0;

struct Numbers {
    std::int64_t last;  // they run from 1 to this, and from minus this to -1
    int worth;          // of a step
    std::size_t text;   // the bytes that a state owns, and its key too
};

inline constexpr int leap = 1000;  // the value of the one edge from 1 to -1

// Over-aligned, owning, and without a default constructor. It counts up by one or by doubling.
class alignas(128) Awkward {
public:
    using value_type = int;

    Awkward(std::int64_t number, const Numbers& all) : number_(number), text_(all.text, 'x') {}

    void successors(const Numbers& all, auto&& emit) const {
        if (number() == 1) emit(Awkward(-1, all), leap);
        if (number() != -1 && number() < all.last) emit(Awkward(number() + 1, all), all.worth);
        if (number() > 1 && 2 * number() <= all.last) emit(Awkward(2 * number(), all), all.worth);
    }
    void predecessors(const Numbers& all, auto&& emit) const {
        if (number() == -1) emit(Awkward(1, all), leap);
        if (number() != 1 && number() > -all.last) emit(Awkward(number() - 1, all), all.worth);
        if (number() > 2 && number() % 2 == 0) emit(Awkward(number() / 2, all), all.worth);
    }
    [[nodiscard]] auto key() const { return std::pair{number(), text_}; }
    [[nodiscard]] int bound(const Numbers& all) const { return number() == 1 ? all.worth : 0; }

    [[nodiscard]] std::int64_t number() const {
        misaligned += reinterpret_cast<std::uintptr_t>(this) % alignof(Awkward) != 0;
        if (hook_calls++ == throwing_call) throw Thrown{};
        return number_;
    }

private:
    std::int64_t number_;
    std::string text_;
};

inline auto count_to(std::int64_t target, Numbers all) {
    return ramify::problem(Awkward(1, all), Numbers(all)).targets({Awkward(target, all)});
}

// The leap is a solution that is found at once, but to prove it best takes all the numbers.
inline auto endless(std::size_t text) {
    support::share_eagerly(false);
    return count_to(-1, {std::int64_t{1} << 40, 0, text});
}

// Calls test(driver, options) for explore and for every solver, on one thread and on three.
void with_all(auto test) {
    for (const unsigned threads : {1U, 3U}) {
        CAPTURE(threads);
        const auto one = [&](auto driver) { test(driver, ramify::options{.threads = threads}); };
        with_every_solver(one);
        with_each(one, ramify::explore);
    }
}

void check_ran_out(const auto& found, std::string_view driver) {
    CHECK(found.stopped == ramify::stopped::memory_limit);
    if constexpr (requires { found.bound; }) CHECK(found.bound == 0);
    if constexpr (requires { found.closest; }) {
        if (driver == "ida_star") return;  // which never looks as far as the leap
        CHECK(found.status == ramify::status::feasible);
        CHECK(found.value == leap);
        CHECK(found.path.size() == 2);
    }
}

}  // namespace support
