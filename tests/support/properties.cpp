#include "support/properties.hpp"
#include "support/sanitized.hpp"
#include "support/sharing.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <ramify/detail/threads/thread_pool.hpp>
#include <set>
#include <stop_token>
#include <string>
#include <tuple>
#include <utility>

namespace graphs {

namespace {

using ramify::status;
using ramify::stopped;

constexpr unsigned trials = support::cases(1000);

bool holds(const auto& range, const auto& element) { return std::ranges::find(range, element) != range.end(); }

// A rewrite may have thrown fuel away.
bool stands_for(const Graph& graph, std::size_t shown, std::size_t real) {
    const Vertex& a = graph.vertices[shown];
    const Vertex& b = graph.vertices[real];
    return graph.recipe.twins == Twins::fuel ? a.place == b.place && a.level <= b.level : shown == real;
}

// An in-place beam shows only the ends of its path.
Line filled_in(const Graph& graph, Line line) {
    if (line.path.size() != 2 || line.moves.size() < 2) return line;
    for (std::size_t i = 1; i < line.moves.size(); ++i) {
        line.path.insert(line.path.end() - 1, graph.edges[line.moves[i]].from);
    }
    return line;
}

// Draws one trial for a subject, and checks all that is claimed about it.
class Examination {
public:
    Examination(const Subject& subject, ramify::stats facts, unsigned seed)
        : subject_(subject), facts_(std::move(facts)), random_(seed) {
        trial_.graph = random_graph(draw_recipe(), random_);
        best_ = optimum(trial_.graph);
        draw_settings();
        draw_switches();
        draw_head_start();
    }

    void run(Search& reused) {
        whole_ = checked(subject_.make(trial_).run(options_, nullptr));
        CHECK(whole_.stopped == stopped::finished);
        reused.reset(trial_);
        const Outcome again = reused.run(options_, nullptr);
        CHECK(again.path == whole_.path);
        CHECK(again.stats.expanded == whole_.stats.expanded);

        if (random_.one_in(3)) use_threads(reused);
        step_by_step(reused);
        stop_at_each_count(reused);
        follow_callbacks(reused);
        if (!subject_.features.lex) stop_at_gap(reused);
        if (random_.one_in(4)) starve();
    }

private:
    [[nodiscard]] bool is(std::string_view driver) const { return subject_.driver == driver; }
    [[nodiscard]] bool has(std::string_view hook) const { return holds(facts_.hooks, hook); }
    [[nodiscard]] bool is_beam() const { return is("beam") || is("anytime_beam"); }
    [[nodiscard]] bool is_depth_first() const { return is("branch_and_bound") || is("ida_star"); }

    Recipe draw_recipe() {
        const Features& model = subject_.features;
        const bool takes_negative = model.maximising || (has("bound") && !has("predecessors") && !is("dijkstra"));
        Recipe recipe{.twins = model.twins, .unit = model.unit, .lex = model.lex};
        recipe.negative = takes_negative && !random_.one_in(3);
        recipe.acyclic = random_.one_in(has("stage") ? 2 : 4);
        if (random_.one_in(25)) recipe.shape = is_depth_first() || random_.one_in(2) ? Shape::long_chain : Shape::wide;
        return recipe;
    }

    void draw_settings() {
        if (is("astar") && !subject_.features.lex && random_.one_in(3)) trial_.weight = 0.5 * random_.between(3, 6);
        if (random_.one_in(2)) trial_.table = 1 + random_.below(40);
        if (!is_beam()) return;
        trial_.width = random_.one_in(4) ? 0 : 1 + random_.below(3);
        if (random_.one_in(3)) trial_.quotas = {random_.below(3), random_.below(3)};
        const bool endless = has("stage") && !trial_.graph.recipe.acyclic;
        if (endless || random_.one_in(4)) trial_.depth = 1 + random_.below(7);
    }

    void draw_switches() {
        if (random_.one_in(2)) return;
        const Recipe& recipe = trial_.graph.recipe;
        const bool tree_is_small = recipe.acyclic && recipe.shape != Shape::wide && !is("bidirectional");
        for (const auto& pruning : facts_.prunings) {
            if (!random_.one_in(4) || (pruning.name == "duplicates" && !tree_is_small)) continue;
            (pruning.exact ? options_.without : options_.with).emplace_back(pruning.name);
        }
    }

    void draw_head_start() {
        if (random_.one_in(5)) trial_.incumbent = wander();
        if (random_.one_in(5)) trial_.cutoff = best_.value_or(5) + random_.between(-1, 3);
        if (best_ && trial_.cutoff && *best_ >= *trial_.cutoff) best_.reset();
    }

    // A solution by chance, or none.
    Outcome wander() {
        const Graph& graph = trial_.graph;
        Outcome walk;
        Cost cost = 0;
        for (walk.path = {graph.starts.back()}; !graph.vertices[walk.path.back()].goal;) {
            const auto& out = graph.vertices[walk.path.back()].out;
            if (out.empty() || walk.moves.size() > 20) return {};
            const Edge& edge = graph.edges[walk.moves.emplace_back(out[random_.below(out.size())])];
            walk.path.push_back(edge.to);
            cost += edge.cost;
        }
        walk.value = cost;
        return walk;
    }

    // ---- What holds of any result ----

    Outcome checked(Outcome found) {
        check_solution(found);
        check_proof(found);
        if (found.stopped == stopped::finished && options_.with.empty()) check_promise(found);
        return found;
    }

    void check_solution(const Outcome& found) {
        const Graph& graph = trial_.graph;
        const auto known = trial_.incumbent.value;
        if (known && (!trial_.cutoff || *known < *trial_.cutoff)) CHECK((found && *found.value <= *known));
        if (!found) {
            CHECK(found.path.empty());
            if (!found.closest.path.empty()) check_line(graph, found.closest, std::nullopt);
            return;
        }
        check_line(graph, found, found.value);
        CHECK(graph.vertices[found.path.back()].goal);
        CHECK(found.closest.path.empty());
        if (trial_.cutoff) CHECK(*found.value < *trial_.cutoff);
        if (trial_.depth > 0 && found.value != known) CHECK(found.moves.size() <= trial_.depth);
    }

    void check_proof(const Outcome& found) {
        CHECK(found.value.has_value() == (found.status == status::optimal || found.status == status::feasible));
        if (found.bound && best_) CHECK(*found.bound <= *best_);
        if (found.status == status::optimal) {
            CHECK(found.value == best_);
            CHECK(found.bound == best_);
        } else if (found.status == status::infeasible) {
            CHECK_FALSE(best_);
        } else {
            CHECK(found.bound.has_value() == (has("bound") || !subject_.features.maximising));
        }
    }

    // What a driver owes when it has finished with only exact rules.
    void check_promise(const Outcome& found) {
        if (is("beam") && trial_.width > 0) return;
        if (trial_.depth > 0) {
            if (best_ && fewest_moves() <= trial_.depth) CHECK(found.value == best_);
        } else if (is("astar") && (trial_.weight > 1 || has("estimate"))) {
            if (!best_ || trial_.cutoff) return;
            REQUIRE(found);
            if (has("estimate") || trial_.graph.recipe.negative || subject_.features.maximising) return;
            CHECK(static_cast<double>(*found.value) <= trial_.weight * static_cast<double>(*best_));
        } else {
            CHECK(found.status == (best_ ? status::optimal : status::infeasible));
        }
    }

    [[nodiscard]] std::size_t fewest_moves() const {
        std::size_t fewest = trial_.graph.vertices.size();
        for (const std::size_t start : trial_.graph.starts) {
            if (trial_.graph.to_goal[start] == best_) fewest = std::min(fewest, trial_.graph.moves_to_goal[start]);
        }
        return fewest;
    }

    // The rest of the examination has threads too.
    void use_threads(Search& search) {
        const ramify::options alone = options_;
        options_.threads = random_.one_in(30) ? 16 : 2 + static_cast<unsigned>(random_.below(2));
        INFO("on ", options_.threads, " threads");
        search.reset(trial_);
        const Outcome found = checked(search.run(options_, nullptr));
        const bool layered = is("bfs") || is_beam();
        CHECK(found.stats.threads == (layered || is_depth_first() ? options_.threads : 1));
        if (is_depth_first() && !options_.with.empty()) return;  // what a guess loses depends on the order
        CHECK(found.value == whole_.value);
        CHECK(found.status == whole_.status);
        if (!layered) return;
        check_same(found, whole_);
        const std::uint64_t nodes = random_.below(whole_.stats.expanded + 1);
        const auto stopped_early = [&](ramify::options options) {
            options.node_limit = nodes;
            search.reset(trial_);
            return search.run(options, nullptr);
        };
        check_same(stopped_early(options_), stopped_early(alone));
    }

    static void check_same(const Outcome& a, const Outcome& b) {
        CHECK(std::tie(a.status, a.value, a.bound) == std::tie(b.status, b.value, b.bound));
        CHECK(std::tie(a.path, a.moves, a.closest.path) == std::tie(b.path, b.moves, b.closest.path));
        CHECK(a.stats.expanded == b.stats.expanded);
        CHECK(a.stats.generated == b.stats.generated);
    }

    // ---- Ways to stop and go on ----

    Outcome run_for(Search& search, std::uint64_t nodes) {
        ramify::options limited = options_;
        limited.node_limit = nodes;
        Outcome found = checked(search.run(limited, nullptr));
        CHECK((found.stopped == stopped::finished || found.stopped == stopped::node_limit));
        return found;
    }

    void finish(Search& search) {
        const Outcome found = checked(search.run(options_, nullptr));
        CHECK(found.stopped == stopped::finished);
        if (!is_beam() && options_.with.empty()) CHECK(found.value == whole_.value);
    }

    void step_by_step(Search& search) {
        INFO("step by step");
        const std::uint64_t step = 1 + whole_.stats.expanded / 30;
        search.reset(trial_);
        Outcome before = run_for(search, 0);
        // Depth first, threads take another order and divide the table, so they may need many more expansions.
        const bool same_work = options_.threads == 1 || !is_depth_first();
        while (before.stopped != stopped::finished) {
            Outcome after = run_for(search, step);
            CHECK(after.stats.expanded <= before.stats.expanded + step);
            if (after.stopped != stopped::finished) REQUIRE(after.stats.expanded == before.stats.expanded + step);
            if (same_work) REQUIRE(after.stats.expanded <= whole_.stats.expanded);
            if (before) CHECK((after && *after.value <= *before.value));
            before = std::move(after);
        }
        finish(search);
    }

    // Every count up to 32, which is more than most graphs take, and some beyond.
    void stop_at_each_count(Search& search) {
        for (std::uint64_t nodes = 1; nodes < whole_.stats.expanded; nodes += 1 + nodes / 32 * 24) {
            INFO("stopped after ", nodes);
            search.reset(trial_);
            CHECK(run_for(search, nodes).stats.expanded <= nodes);
            finish(search);
        }
    }

    void follow_callbacks(Search& search) {
        INFO("with a callback");
        std::optional<Cost> last;
        search.reset(trial_);
        const Outcome found = checked(search.run(options_, [&](const Outcome& better) {
            check_solution(better);
            check_proof(better);
            REQUIRE(better);
            if (last) CHECK(*better.value < *last);
            last = better.value;
        }));
        CHECK(found.value == (last || !found ? last : trial_.incumbent.value));
    }

    void stop_at_gap(Search& search) {
        ramify::options loose = options_;
        loose.gap = 0.2 * random_.between(1, 4);
        INFO("with a gap of ", loose.gap);
        search.reset(trial_);
        const Outcome found = checked(search.run(loose, nullptr));
        if (found.stopped != stopped::finished) {
            REQUIRE((found.stopped == stopped::gap && found && found.bound));
            const auto value = static_cast<double>(*found.value);
            CHECK(value - static_cast<double>(*found.bound) <= loose.gap * std::abs(value) + 1e-6);
        }
        finish(search);
    }

    // Raises the memory limit little by little, so that nearly every allocation fails once.
    void starve() {
        Search search = subject_.make(trial_);
        ramify::options tight = options_;
        for (tight.memory_limit = 0;; tight.memory_limit += 200 + tight.memory_limit / 8) {
            INFO("within ", tight.memory_limit, " bytes");
            const Outcome found = checked(search.run(tight, nullptr));
            CHECK(found.stats.peak_bytes <= tight.memory_limit);
            if (found.stopped == stopped::finished) return;
            REQUIRE(found.stopped == stopped::memory_limit);
        }
    }

    const Subject& subject_;
    ramify::stats facts_;  // the model's hooks and prunings
    Random random_;
    Trial trial_;
    ramify::options options_;
    std::optional<Cost> best_;  // of the solutions that count
    Outcome whole_;             // of a run that nothing stopped
};

}  // namespace

void check_line(const Graph& graph, const Line& given, std::optional<Cost> cost) {
    const Line line = filled_in(graph, given);
    REQUIRE_FALSE(line.path.empty());
    REQUIRE((line.moves.empty() || line.moves.size() + 1 == line.path.size()));
    CHECK(holds(graph.starts, line.path.front()));
    std::set<Cost> totals{0};  // without moves, a path does not say which of parallel edges it takes
    for (std::size_t i = 0; i + 1 < line.path.size(); ++i) {
        const std::set<Cost> before = std::exchange(totals, {});
        for (const std::size_t id : graph.vertices[line.path[i]].out) {
            if (!line.moves.empty() && line.moves[i] != id) continue;
            if (!stands_for(graph, line.path[i + 1], graph.edges[id].to)) continue;
            for (const Cost so_far : before) totals.insert(so_far + graph.edges[id].cost);
        }
    }
    CHECK((cost ? totals.contains(*cost) : !totals.empty()));
}

void check_properties(const Subject& subject) {
    support::share_eagerly(true);
    Random random(0);
    const Trial first{random_graph({.twins = subject.features.twins}, random)};
    Search reused = subject.make(first);
    const ramify::stats facts = reused.run({.node_limit = 0}, nullptr).stats;
    // So that drivers and models do not all see the same graphs.
    const auto first_seed = static_cast<unsigned>(1000 * (subject.driver.size() + 20 * facts.hooks.size()));
    for (unsigned seed = first_seed; seed < first_seed + trials; ++seed) {
        INFO(std::string(subject.driver), ", seed ", seed);
        Examination(subject, facts, seed).run(reused);
    }
}

}  // namespace graphs
