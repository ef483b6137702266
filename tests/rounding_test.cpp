// Floating sums that differ only by rounding tie, and whole numbers compare exactly.
#include <cmath>

#include "support/drivers.hpp"
#include "support/network.hpp"

namespace {

using ramify::status;
using support::from_zero;
using support::with_each;
using Net = support::Network<float>;

// An empty grid with diagonals and the exact bound. Cell (x, y) is number 1000 y + x.
auto field(int width, int height) {
    const auto edges = [=](int at, auto& emit) {
        for (const int dx : {-1, 0, 1}) {
            for (const int dy : {-1, 0, 1}) {
                const int x = at % 1000 + dx;
                const int y = at / 1000 + dy;
                if ((dx == 0 && dy == 0) || x < 0 || y < 0 || x > width || y > height) continue;
                emit(1000 * y + x, dx != 0 && dy != 0 ? std::sqrt(2.0F) : 1);
            }
        }
    };
    const auto bound = [=](int at) {
        const auto [less, more] = std::minmax({width - at % 1000, height - at / 1000});
        return static_cast<float>(more - less) + std::sqrt(2.0F) * static_cast<float>(less);
    };
    return from_zero(Net{edges, 1000 * height + width, bound});
}

struct Edge {
    int from;
    int to;
    float value;
};

auto listed(const std::vector<Edge>& all, int goal, float bound = 0) {
    const auto edges = [=](int at, auto& emit) {
        for (const Edge& edge : all) {
            if (edge.from == at) emit(edge.to, edge.value);
        }
    };
    return from_zero(Net{edges, goal, [=](int at) { return at == goal ? 0 : bound; }});
}

void with_solvers(auto test) {
    with_each(test, ramify::astar, ramify::ida_star, ramify::branch_and_bound, ramify::all_paths);
}

}  // namespace

TEST_CASE("routes that tie are all counted") {
    CHECK(ramify::all_paths(field(23, 21)).count == 253);                  // 23 choose 2
    CHECK(ramify::all_paths(field(200, 3)).count == 200 * 199 * 198 / 6);  // 200 choose 3
    const auto refunded = listed({{0, 1, 0.1F}, {1, 2, 0.6F}, {2, 4, -0.7F}, {0, 3, 0.7F}, {3, 4, -0.7F}}, 4, -1);
    CHECK(ramify::all_paths(refunded).count == 2);
}

TEST_CASE("with an exact bound, a search goes straight through the ties") {
    const auto goes_straight = [](auto driver) {
        const auto found = driver(field(500, 222), {.node_limit = 2000});
        CHECK(found.status == status::optimal);
        CHECK(*found.value == doctest::Approx(278 + 222 * std::sqrt(2.0)));
    };
    with_each(goes_straight, ramify::astar, ramify::ida_star);
}

TEST_CASE("a cycle whose value is zero but for rounding improves nothing") {
    for (const float sign : {1.0F, -1.0F}) {
        const auto problem = listed({{0, 1, sign * 0.1F}, {1, 2, sign * 0.6F}, {2, 0, sign * -0.7F}, {0, 3, 1}}, 3, -1);
        with_solvers([&](auto driver) { CHECK(*driver(problem).value == doctest::Approx(1)); });
        CHECK(ramify::all_paths(problem).cyclic);
    }
}

TEST_CASE("whole numbers compare exactly") {
    const auto problem = listed({{0, 1, 16e6F}, {1, 2, 2}, {1, 2, 1}}, 2);
    with_solvers([&](auto driver) { CHECK(driver(problem).value == 16'000'001); });
    CHECK(ramify::all_paths(problem).count == 1);
    CHECK(ramify::detail::objective<double, ramify::minimise>::improves(9e15, 9e15 + 1));
}

TEST_CASE("the second objective decides where the first differs only by rounding") {
    using Cost = ramify::lex<double, int>;
    const auto edges = [](int at, auto& emit) {
        if (at == 0) emit(2, Cost{0.3, 5});
        if (at == 0) emit(1, Cost{0.1, 1});
        if (at == 1) emit(2, Cost{0.2, 1});
    };
    const auto found = ramify::astar(from_zero(support::Network<Cost>{edges, 2}));
    CHECK(found.status == status::optimal);
    CHECK(found.value->second == 2);
}

TEST_CASE("paths are not counted under a sum that is a maximum") {
    struct Height {
        int metres = 0;
        Height operator+(Height other) const { return {std::max(metres, other.metres)}; }
        auto operator<=>(const Height&) const = default;
    };
    const auto edges = [](int at, auto& emit) { emit(at + 1, Height{2}); };
    CHECK_ERROR(ramify::all_paths(from_zero(support::Network<Height>{edges, 2})), "largest edge");
}
