// A state that is awkward in every way at once, through every driver.
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "support/drivers.hpp"

namespace {

using ramify::status;

std::atomic<long> misaligned = 0;
const auto alive = std::make_shared<int>();  // each state holds a share

// Move-only, over-aligned, owning a string, and without a default constructor. It counts up by one or by doubling.
class alignas(128) Awkward {
public:
    using move_type = char;

    explicit Awkward(int number)
        : text_(std::make_unique<std::string>(std::to_string(number) + " is too long for a string's own room")) {}

    void successors(auto&& emit) const {
        if (number() < 40) emit(Awkward(number() + 1), '+');
        if (number() <= 20) emit(Awkward(number() * 2), '*');
    }
    void predecessors(auto&& emit) const {
        if (number() > 1) emit(Awkward(number() - 1), '+');
        if (number() % 2 == 0) emit(Awkward(number() / 2), '*');
    }
    [[nodiscard]] std::string key() const { return *text_; }
    [[nodiscard]] int bound() const { return number() < 12 ? 1 : 0; }

    [[nodiscard]] int number() const {
        misaligned += reinterpret_cast<std::uintptr_t>(this) % alignof(Awkward) != 0;
        return std::stoi(*text_);
    }

private:
    std::unique_ptr<std::string> text_;
    std::shared_ptr<int> alive_ = alive;
};

auto count_to(int target) { return ramify::problem(Awkward(1)).targets({Awkward(target)}); }

std::vector<int> numbers(const auto& path) {
    std::vector<int> all;
    for (const Awkward& each : path) all.push_back(each.number());
    return all;
}

const std::vector way_to_23{1, 2, 4, 5, 10, 11, 22, 23};

// It looks copyable, as every std::vector does.
struct Stack {
    std::vector<std::unique_ptr<int>> items{};

    void successors(int height, auto&& emit) const {
        Stack next;
        next.items.resize(items.size() + 1);
        if (key() < height) emit(std::move(next));
    }
    [[nodiscard]] int key() const { return static_cast<int>(items.size()); }
    [[nodiscard]] bool goal(int height) const { return key() == height; }

    static auto prunings() {
        return std::tuple{ramify::drop_state(
            "shrinks", ramify::exact, [](const Stack& before, const Stack& now) { return now.key() < before.key(); })};
    }
};

}  // namespace

TEST_CASE("a state may be move-only, over-aligned, own a string and have no default constructor") {
    support::with_every_driver([](auto driver) {
        for (const unsigned threads : {1U, 3U}) {
            const auto found = driver(count_to(23), {.threads = threads});
            CHECK(found.status == status::optimal);
            CHECK((numbers(found.path) == way_to_23));
            CHECK(found.path.back().number() == 23);
            CHECK(found.moves.back() == '+');
        }
    });
    CHECK(misaligned == 0);
    CHECK(alive.use_count() == 1);
}

TEST_CASE("such a state is explored, and its paths are listed") {
    const auto all = ramify::explore(count_to(23));
    CHECK(all.table.size() == 40);
    CHECK((numbers(all.table.path(Awkward(23)).path) == way_to_23));
    CHECK((numbers(ramify::k_best(count_to(23), 1).lines.at(0).path) == way_to_23));
    const auto tied = ramify::all_paths(count_to(23));
    CHECK(tied.count == 2);  // 1 + 1 and 1 * 2
    CHECK((numbers(tied.lines.begin()->path) == way_to_23));
}

TEST_CASE("such states serve as starts and in an incumbent") {
    std::vector<Awkward> starts;
    starts.emplace_back(3);
    starts.emplace_back(5);
    const auto problem = count_to(23).starts(std::move(starts));
    const auto found = ramify::bfs(problem);
    CHECK((numbers(found.path) == std::vector{5, 10, 11, 22, 23}));
    CHECK((numbers(ramify::bfs(problem.incumbent(found)).path) == numbers(found.path)));
}

TEST_CASE("a search has a type with a name, and is reset to a state alone") {
    struct Planner {
        ramify::search_for<ramify::branch_and_bound, ramify::problem_for<Stack, int>> search;
    };
    Planner planner{ramify::search(ramify::branch_and_bound, ramify::problem(Stack{}, 5).cutoff(2))};
    CHECK(planner.search.run().status == status::infeasible);

    Stack later;
    later.items.resize(2);
    planner.search.reset(std::move(later));  // keeps the instance, and forgets the cutoff
    CHECK(planner.search.run().value == 3);
    CHECK(planner.search.run().path.front().items.size() == 2);
}
