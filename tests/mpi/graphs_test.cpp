// The drivers against brute force, on random graphs. Every rank runs all of this, and the library starts MPI.
#include <doctest/doctest.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <numeric>
#include <ramify/mpi/mpi.hpp>
#include <vector>

#include "support/graph_hooks.hpp"

namespace {

using namespace graphs;
using ramify::status;
using ramify::stopped;

// Where ranks outnumber cores every exchange waits for the scheduler, so more ranks get fewer graphs, and other ones.
std::vector<unsigned> seeds(unsigned for_one_rank) {
    const auto ranks = static_cast<unsigned>(ramify::mpi::size());
    std::vector<unsigned> all(for_one_rank / ranks);
    std::iota(all.begin(), all.end(), 1000 * ranks);
    return all;
}

auto bare(const Graph& graph) {
    return begin_with(graph).successors(Hooks<void, void>::successors).targets(targets_of(graph));
}

// A rule looks at the last move, so that has to travel too.
auto fuelled(const Graph& graph) {
    using With = Hooks<int, Move>;
    return begin_with(graph)
        .values<int>()
        .moves<Move>()
        .successors(With::successors)
        .goal(graphs::read<&Vertex::goal>)
        .bound(With::bound)
        .key(graphs::read<&Vertex::place>)
        .dominates(dominates)
        .prunings(rules());
}

auto staged(const Graph& graph) {
    using With = Hooks<double, void, ramify::maximise>;
    return begin_with(graph)
        .values<double>()
        .maximise()
        .successors(With::successors)
        .goal(graphs::read<&Vertex::goal>)
        .score(graphs::read<&Vertex::score>)
        .stage(graphs::read<&Vertex::stage>)
        .niche(graphs::read<&Vertex::niche>);
}

Graph draw_graph(Recipe recipe, Random& random) {
    if (random.one_in(20)) recipe.shape = Shape::wide;
    return random_graph(recipe, random);
}

std::uint64_t sum_over_ranks(std::uint64_t own) {
    std::uint64_t sum = 0;
    MPI_Allreduce(&own, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

using Solve = std::function<Outcome(const Trial&, const ramify::options&, const Search::Callback&)>;

// One trial, and what must hold of any result for it.
struct Examination {
    Trial trial;
    std::optional<Cost> best = optimum(trial.graph);

    Outcome checked(Outcome found) const {
        CHECK(found.value.has_value() == (found.status == status::optimal || found.status == status::feasible));
        if (found) {
            check_line(trial.graph, found, found.value);
            CHECK(trial.graph.vertices[found.path.back()].goal);
        } else {
            check_line(trial.graph, found.closest, std::nullopt);
        }
        if (found.bound && best) CHECK(*found.bound <= *best);
        if (found.status == status::optimal) CHECK((found.value == best && found.bound == best));
        if (found.status == status::infeasible) CHECK_FALSE(best);
        CHECK(found.stats.threads == 1);

        const auto first = ramify::mpi::broadcast([&] { return std::tuple(found.path, found.status, found.bound); });
        CHECK(first == std::tie(found.path, found.status, found.bound));
        return found;
    }

    void check_whole(const Solve& solve, const Outcome& whole) const {
        CHECK(whole.stopped == stopped::finished);
        if (trial.depth == 0) CHECK(whole.status == (best ? status::optimal : status::infeasible));
        if (whole) CHECK((trial.depth == 0 || whole.path.size() <= trial.depth + 1));

        std::optional<Cost> last;
        const Outcome again = solve(trial, {}, [&](const Outcome& better) {
            CHECK((checked(better) && (!last || *better.value < *last)));
            last = better.value;
        });
        CHECK(last == whole.value);
        CHECK(again.path == whole.path);
        CHECK(again.stats.expanded == whole.stats.expanded);
    }

    void check_limits(const Solve& solve, const Outcome& whole, Random& random) const {
        const std::uint64_t nodes = random.below(whole.stats.expanded + 1);
        const Outcome cut = checked(solve(trial, {.node_limit = nodes}, nullptr));
        CHECK(cut.stats.expanded <= nodes);
        CHECK(
            (cut.stopped == stopped::finished || (cut.stopped == stopped::node_limit && cut.stats.expanded == nodes)));

        const Outcome starved = checked(solve(trial, {.memory_limit = random.below(24'000)}, nullptr));
        CHECK((starved.stopped == stopped::finished || starved.stopped == stopped::memory_limit));

        const Outcome loose = checked(solve(trial, {.gap = 0.5}, nullptr));
        if (loose.stopped == stopped::finished) return;
        REQUIRE((loose.stopped == stopped::gap && loose && loose.bound));
        CHECK(2 * (*loose.value - *loose.bound) <= std::abs(*loose.value));
    }

    // Any of them may be switched, and the result must still claim no more than is true.
    void check_switches(const Solve& solve, const Outcome& whole, Random& random) const {
        ramify::options options;
        for (const auto& pruning : whole.stats.prunings) {
            if (random.one_in(3) && pruning.name != "duplicates")
                (pruning.exact ? options.without : options.with).emplace_back(pruning.name);
        }
        const Outcome found = checked(solve(trial, options, nullptr));
        if (options.with.empty() && trial.depth == 0) CHECK(found.status == whole.status);
    }

    // Stopped a few times and resumed from its files, a search must claim no less, and still no more than is true.
    void check_resuming(const Solve& solve, const Outcome& whole, Random& random) const {
        const std::string name = "graphs-" + std::to_string(getpid());
        ramify::options options{.checkpoint = {name, std::chrono::hours(1), "graph"}};
        for (int stops = 0; stops < 2; ++stops) {
            options.node_limit = random.below(whole.stats.expanded / 2 + 1);
            checked(solve(trial, options, nullptr));
        }
        const Outcome resumed = checked(solve(trial, {.checkpoint = options.checkpoint}, nullptr));
        CHECK(resumed.stopped == stopped::finished);
        if (trial.depth == 0) CHECK((resumed.status == whole.status && resumed.value == whole.value));
        CHECK(std::filesystem::remove(name + ".rank" + std::to_string(ramify::mpi::rank())));
    }

    void check_incumbent(const Solve& solve, const Outcome& whole) {
        if (!whole || trial.depth > 0) return;
        trial.incumbent = whole;
        CHECK(checked(solve(trial, {}, nullptr)).status == status::optimal);
    }
};

void check_trials(const Solve& solve, const Recipe& recipe, bool is_beam) {
    for (const unsigned seed : seeds(120)) {
        INFO("seed ", seed);
        Random random(seed);
        Examination each{{draw_graph(recipe, random)}};
        if (is_beam) each.trial.width = random.below(3);
        if (is_beam && random.one_in(3)) each.trial.quotas = {random.below(3), random.below(3)};
        if (is_beam && random.one_in(4)) each.trial.depth = 1 + random.below(7);
        if (random.one_in(5)) each.trial.cutoff = each.best.value_or(5) + random.between(-1, 3);
        if (each.best && each.trial.cutoff && *each.best >= *each.trial.cutoff) each.best.reset();

        const Outcome whole = each.checked(solve(each.trial, {}, nullptr));
        each.check_whole(solve, whole);
        each.check_limits(solve, whole, random);
        each.check_switches(solve, whole, random);
        if (seed % 3 == 0) each.check_resuming(solve, whole, random);
        each.check_incumbent(solve, whole);
    }
}

template <class Driver, class Problem>
void check_solver(Driver driver, Problem (*model)(const Graph&), const Recipe& recipe) {
    const Solve solve = [=](const Trial& trial, const ramify::options& options, const Search::Callback& on_better) {
        std::function<void(const ramify::result_for<Problem>&)> pass_on;
        if (on_better) pass_on = [&](const auto& found) { on_better(to_outcome<Problem>(found)); };
        const auto problem = with_head_start(model(trial.graph), trial);
        const auto settings = settings_of<typename Driver::settings>(trial);
        return to_outcome<Problem>(pass_on ? driver(problem, settings, options, pass_on)
                                           : driver(problem, settings, options));
    };
    check_trials(solve, recipe, Driver::name == "anytime_beam");
}

template <class Problem>
void check_explore(Problem (*model)(const Graph&), const Recipe& recipe) {
    for (const unsigned seed : seeds(60)) {
        INFO("seed ", seed);
        Random random(seed);
        const Graph graph = draw_graph(recipe, random);
        const Distances distances = from_starts(graph);
        const auto all = ramify::mpi::explore(model(graph));
        const auto cost_of = [](const auto& value) { return to_cost<Problem::sense>(std::optional(value)); };

        std::uint64_t own = 0;
        for (const auto& entry : all.table) own += cost_of(entry.value) == distances[entry.state.vertex];
        CHECK(sum_over_ranks(own) == all.table.size());
        CHECK(all.table.size() == distances.size() - std::size_t(std::ranges::count(distances, std::optional<Cost>())));
        for (int asked = 0; asked < 8; ++asked) {
            const At at{random.below(distances.size())};
            CHECK(cost_of(all.table.value(at)) == distances[at.vertex]);
            const Line line = to_line(all.table.path(at));
            REQUIRE(line.path.empty() != distances[at.vertex].has_value());
            if (line.path.empty()) continue;
            check_line(graph, line, distances[at.vertex]);
            CHECK(line.path.back() == at.vertex);
        }
    }
}

}  // namespace

TEST_CASE("bfs with unit edges") { check_solver(ramify::mpi::bfs, bare, {.unit = true}); }

TEST_CASE("negative edges, dominance and rules") {
    check_solver(ramify::mpi::bfs, fuelled, {.twins = Twins::fuel, .negative = true});
    check_solver(ramify::mpi::anytime_beam, fuelled, {.twins = Twins::fuel, .negative = true});
}

TEST_CASE("maximising floating values with stages, scores and niches") {
    check_solver(ramify::mpi::anytime_beam, staged, {.negative = true, .acyclic = true});
}

TEST_CASE("explore gives every state's value and path") {
    check_explore(bare, {.unit = true});
    check_explore(staged, {.negative = true});
}

TEST_CASE("explore counts what one process does, whatever it keeps") {
    for (const unsigned seed : seeds(120)) {
        INFO("seed ", seed);
        Random random(seed);
        const Graph graph = draw_graph({.unit = true}, random);
        ramify::explore_settings settings{.keep = static_cast<ramify::keep>(seed % 3)};
        ramify::options options;
        if (random.one_in(2)) settings.radius = random.between(-1, 3);
        if (settings.radius < 4 && random.one_in(3)) options.without = {"duplicates"};
        const auto alone = ramify::explore(bare(graph), settings, options);
        const auto shared = ramify::mpi::explore(bare(graph), settings, options);
        CHECK(shared.layers == alone.layers);
        CHECK(shared.stats.expanded == alone.stats.expanded);
        CHECK(shared.stats.generated == alone.stats.generated);
        CHECK(shared.stats.hits("duplicates") == alone.stats.hits("duplicates"));
    }
}
