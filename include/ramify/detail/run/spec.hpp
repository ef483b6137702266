// What a driver is made of: an engine, and optionally a way to run it on threads and a way to save it.
#pragma once

#include <concepts>
#include <cstddef>
#include <ramify/detail/model/checks.hpp>
#include <ramify/detail/model/replay.hpp>
#include <ramify/options.hpp>

namespace ramify::detail {

// An algorithm. It is made from a memory_budget, and holds no memory until it starts.
template <class E, class Context, class Settings>
concept Engine = requires(E engine, Context& search, const Settings& settings) {
    // Forgets the last search, keeping its memory, and takes in the starts.
    engine.start(search, settings);
    // Works until the limits are due (false) or nothing is left to do (true). After a pause, or an interruption, it
    // can be called again.
    { engine.advance() } -> std::same_as<bool>;
};

// An engine that looks for one best solution. Any other has a `result_type`, and report, disown_results and keep_alive;
// if it has will_change(), that is called before each run that has work to do.
// reviews.hpp also uses play_latest(line_visitor&) and seconds_to_free() where an engine has them.
template <class E, class Context>
concept Solver = requires(E engine, line_visitor<Context>& visit) {
    // The best value so far plus bound among the states that it has not dealt with.
    { engine.open() } -> std::same_as<typename Context::model_type::best_value>;
    // How many states are on a line that it has marked, and that line itself.
    { engine.length(best_line) } -> std::same_as<std::size_t>;
    engine.play(best_line, visit);
};

// Advances an engine on several threads. It is an interface so that a call without options compiles none.
class executor {
public:
    executor() = default;
    executor(const executor&) = delete;
    executor& operator=(const executor&) = delete;
    virtual ~executor() = default;

    virtual bool advance() = 0;
};

// When work is worth sharing among threads.
struct sharing_policy {
    double after = 300e-6;              // seconds of searching on one thread
    double shortest_task = 15e-6;       // seconds of expanding a part of a layer
    double longest_round = 4e-3;        // seconds, depth first
    std::size_t spare_bytes = 1 << 20;  // for each thread, depth first
};

struct no_checkpoints {
    struct lock {};

    explicit no_checkpoints(const auto& /*run*/) {}
    static bool open(const checkpoint& /*where*/, lock& /*held*/) {
        fail("only bfs, explore, dijkstra, astar and anytime_beam can keep a checkpoint");
    }
    static void save(const checkpoint& /*where*/) {}
};

struct no_settings {};

// A driver's spec derives from this, adds its `name` and `template <class Context> using engine`, and replaces what
// else it must.
struct driver_spec {
    using settings = no_settings;

    template <class Engine>
    using parallel = void;  // an executor, made from the engine and a sharing_policy
    static constexpr sharing_policy sharing{};

    template <class Run>
    using checkpointer = no_checkpoints;

    // A model's rules promise to keep a best finish, and not every state. So a driver that lists states has them off.
    static constexpr bool rules_on = true;

    // False if the driver takes an edge for the same on every way to it, so that emit.so_far() has no answer.
    static constexpr bool knows_value_so_far = true;

    // Why the driver cannot serve a model, or nothing.
    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        RAMIFY_REQUIRE(Facts::has_goal, "this driver needs goal() or .targets(...)");
        return {};
    }
};

}  // namespace ramify::detail
