// Awkward states, hooks that throw and allocations that fail. This file also runs the code for plain platforms.
#define RAMIFY_PORTABLE

#include <cstdint>
#include <cstdlib>
#include <new>
#include <string>
#include <utility>

#include "support/allocations.hpp"
#include "support/drivers.hpp"

namespace {

using ramify::status;
using support::allocations;

struct Thrown {};

long hook_calls = 0;
long throwing_call = -1;
long misaligned = 0;

// Over-aligned, owning, and without a default constructor. It counts up by one or by doubling.
class alignas(128) Awkward {
public:
    explicit Awkward(int number) : text_(std::to_string(number) + " is too long for a string's own room") {}

    void successors(auto&& emit) const {
        if (number() < 40) emit(Awkward(number() + 1));
        if (number() <= 20) emit(Awkward(number() * 2));
    }
    void predecessors(auto&& emit) const {
        if (number() > 1) emit(Awkward(number() - 1));
        if (number() % 2 == 0) emit(Awkward(number() / 2));
    }
    [[nodiscard]] std::string key() const { return std::to_string(number()) + " is a key that also owns memory"; }
    [[nodiscard]] int bound() const { return number() < 12 ? 1 : 0; }

    [[nodiscard]] int number() const {
        misaligned += reinterpret_cast<std::uintptr_t>(this) % alignof(Awkward) != 0;
        if (hook_calls++ == throwing_call) throw Thrown{};
        return std::stoi(text_);
    }

private:
    std::string text_;
};

auto count_to(int target) { return ramify::problem(Awkward(1)).targets({Awkward(target)}); }

}  // namespace

TEST_CASE("a state may be over-aligned, own memory and have no default constructor") {
    support::with_every_driver([](auto driver) {
        const auto found = driver(count_to(23));  // 10111 in binary: four doublings and three ones
        CHECK(found.status == status::optimal);
        CHECK(found.value == 7);
        CHECK(found.path.at(7).number() == 23);
    });
    const auto all = ramify::explore(count_to(23));
    CHECK(all.table.size() == 40);
    CHECK(all.table.path(Awkward(23)).path.size() == 8);
    CHECK(misaligned == 0);
}

TEST_CASE("an exception from any call of a hook passes through, leaks nothing, and leaves a search fit to reset") {
    support::with_every_driver([](auto driver) {
        const auto problem = count_to(7);
        const long live = allocations.live;
        for (long call = 0, passed = 0; passed == call; ++call) {
            auto search = ramify::search(driver, problem);
            throwing_call = hook_calls + call;
            try {
                search.run();
            } catch (const Thrown&) {
                ++passed;
                CHECK_THROWS_AS(search.run(), ramify::error);
            }
            CHECK((passed > call) == (hook_calls > std::exchange(throwing_call, -1)));
            search.reset(problem);
            CHECK(search.run().value == 4);
        }
        CHECK(allocations.live == live);
    });
}

TEST_CASE("any allocation may fail: the search stops or throws, leaks nothing, and if it stopped can go on") {
    support::with_every_driver([](auto driver) {
        const auto problem = count_to(7);
        const long live = allocations.live;
        int stops = 0;
        for (long which = 0, made = 1; which < made; ++which) {
            const long before = allocations.made;
            allocations.failing = before + which;
            try {
                auto search = ramify::search(driver, problem);
                const bool stopped = search.run().stopped == ramify::stopped::memory_limit;
                allocations.failing = -1;
                stops += stopped;
                CHECK(search.run().status == status::optimal);
                CHECK(search.run().value == 4);
            } catch (const std::bad_alloc&) {
                CHECK(allocations.made > allocations.failing);
            }
            made = allocations.made - before + (allocations.made > before + which);
        }
        CHECK(stops > 0);
        CHECK(allocations.live == live);
    });
}
