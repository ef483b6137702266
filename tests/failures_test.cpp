// Hooks that throw, and memory that runs out, in every driver and with threads. The state is an awkward one,
// and this file also runs the code for plain platforms.
#define RAMIFY_PORTABLE

#include <new>

#include "support/allocations.hpp"
#include "support/awkward.hpp"

namespace {

using namespace support;
using ramify::status;
using ramify::stopped;

// It is shared among threads all the same.
auto small() {
    support::share_eagerly(true);
    return count_to(5, {6, 1, 40});
}

bool solves_small(const auto& found) {
    if constexpr (requires { found.table; }) {
        return found.stopped == stopped::finished && found.table.size() == 7;
    } else {
        return found.status == status::optimal && value_of(found) == 3;
    }
}

}  // namespace

TEST_CASE("a state may be over-aligned, own memory and have no default constructor") {
    with_all([](auto driver, const ramify::options& options) {
        CHECK(solves_small(ramify::search(driver, small()).run(options)));
    });
    CHECK(misaligned == 0);
}

TEST_CASE("an exception from any call of a hook passes through, leaks nothing, and leaves a search fit to reset") {
    with_all([](auto driver, const ramify::options& options) {
        const auto problem = small();
        const long live = allocations.live;
        for (long call = 0, passed = 0; passed == call; ++call) {
            auto search = ramify::search(driver, problem);
            throwing_call = hook_calls + call;
            try {
                search.run(options);
            } catch (const Thrown&) {
                ++passed;
                CHECK_THROWS_AS(search.run(options), ramify::error);
            }
            const bool reached = hook_calls > throwing_call.exchange(-1);
            CHECK((passed > call) == reached);
            search.reset(problem);
            CHECK(solves_small(search.run(options)));
        }
        CHECK(allocations.live.load() == live);
    });
}

TEST_CASE("any allocation may fail: the search stops or throws, leaks nothing, and if it stopped can go on") {
    with_all([](auto driver, const ramify::options& options) {
        const auto problem = small();
        const long live = allocations.live;
        int stops = 0;
        bool reached = true;
        for (long which = 0; reached; ++which) {
            const long failing = allocations.failing = allocations.made + which;
            try {
                auto search = ramify::search(driver, problem);
                stops += search.run(options).stopped == stopped::memory_limit;
                allocations.failing = -1;
                reached = allocations.made > failing;
                CHECK(solves_small(search.run(options)));
            } catch (const std::bad_alloc&) {
                CHECK(allocations.made.load() > failing);
            }
        }
        CHECK(stops > 0);
        CHECK(allocations.live.load() == live);
    });
}

TEST_CASE("more nodes than an id can number count as a lack of memory") {
    ramify::detail::memory_budget memory;
    ramify::detail::id_table table(memory);
    const auto no_hash = [](auto /*id*/) { return std::nullopt; };
    CHECK_THROWS_AS(table.make_room(0, ramify::detail::most_ids, no_hash), ramify::detail::out_of_memory);
    CHECK(memory.peak() == 0);
}

TEST_CASE("no room for more nodes: a clean stop, with the best so far") {
    with_all([](auto driver, const ramify::options& options) {
        auto search = ramify::search(driver, endless(0));
        ramify::options guarded = options;
        guarded.memory_limit = 2 << 20;
        guarded.node_limit = 200'000;
        check_ran_out(search.run(guarded), driver.name);
        check_ran_out(search.run(guarded), driver.name);
        search.reset(small());
        CHECK(solves_small(search.run(options)));
    });
}
