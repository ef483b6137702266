// The queue of a best-first search, against a sorted set.
#include <doctest/doctest.h>

#include <cstdint>
#include <ramify/detail/containers/open_list.hpp>
#include <set>
#include <tuple>

#include "support/random_graph.hpp"

namespace {

using graphs::Random;
using ramify::detail::node_id;

// make(n) must rise with n. Priorities mostly follow the last one taken, as in a search, but may fall anywhere.
template <ramify::sense Sense, class Make>
void check_order(Make make) {
    using V = decltype(make(0));
    constexpr int sign = Sense == ramify::minimise ? 1 : -1;
    const auto stale = [](node_id id) { return id % 7 == 0; };
    ramify::detail::memory_budget memory;
    ramify::detail::open_list<V, Sense> open(memory);
    for (unsigned seed = 0; seed < 40; ++seed) {
        INFO("seed ", seed);
        Random random(seed);
        std::set<std::tuple<int, int, node_id>> expected;  // priority; the value so far and the id, turned round
        const int spread = 1 << random.between(0, 16);
        int last = -random.between(0, 1000);
        open.clear();
        for (node_id id = 0; id < 3000 || (seed % 2 == 0 && !expected.empty()); ++id) {
            if (id < 3000 && !random.one_in(3)) {
                const int priority =
                    random.one_in(50) ? random.between(-1'000'000, 1'000'000) : last + random.between(0, spread);
                const int g = random.between(-2, 5);
                open.make_room();
                open.push({.g = make(g), .priority = make(sign * priority), .item = id});
                if (!stale(id)) expected.insert({priority, -g, ~id});
                continue;
            }
            const auto* top = open.top([&](const auto& entry) { return stale(entry.item); });
            REQUIRE((top == nullptr) == expected.empty());
            if (top == nullptr) continue;
            last = std::get<0>(*expected.begin());
            REQUIRE(top->item == ~std::get<2>(*expected.begin()));
            expected.erase(expected.begin());
            open.pop();
        }
    }
}

template <class Make>
void check_both_senses(Make make) {
    check_order<ramify::minimise>(make);
    check_order<ramify::maximise>(make);
}

}  // namespace

TEST_CASE("entries come out by priority, and ties by the greater value so far, then the newer") {
    check_both_senses([](int n) { return n; });
    check_both_senses([](int n) { return static_cast<unsigned>(n) + (1U << 31); });
    check_both_senses([](int n) { return std::int64_t{n} * 1'000'000'007; });
    check_both_senses([](int n) { return static_cast<float>(n) / 4; });
    check_both_senses([](int n) { return n * 0.1; });
    check_both_senses([](int n) { return ramify::lex{n >> 2, n & 3}; });
}
