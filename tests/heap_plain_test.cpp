// What states own on the heap, which only the size of the process shows.
#include <cstddef>

#include "support/awkward.hpp"
#include "support/process_limits.hpp"

using namespace support;

TEST_CASE("what states own counts against the memory limit, also in one search after another") {
    if (!process_can_be_weighed()) return;
    constexpr std::size_t limit = 24 << 20;
    const Peak peak;
    with_all([&](auto driver, ramify::options options) {
        options.memory_limit = limit;
        const auto found = ramify::search(driver, endless(8000)).run(options);
        check_ran_out(found, driver.name);
        CHECK(found.stats.expanded > 100);
        CHECK(peak.growth() < limit * 1.1);
    });
}

TEST_CASE("states that own memory stop short of the system's limit, where a hook would throw") {
    if (!process_can_be_weighed()) return;
    with_all([](auto driver, const ramify::options& options) {
        const AddressLimit limit(48 << 20);
        check_ran_out(ramify::search(driver, endless(100'000)).run(options), driver.name);
    });
}

TEST_CASE("threads do not use up a limited address space with their stacks") {
    if (!process_can_be_weighed()) return;
    const AddressLimit limit(400 << 20);
    const auto found = ramify::search(ramify::bfs, endless(100)).run({.node_limit = 50'000, .threads = 64});
    CHECK(found.stopped == ramify::stopped::node_limit);
}
