// All that one search consists of, as plain data. The session runs it, and a checkpoint saves and loads it.
#pragma once

#include <optional>
#include <ramify/detail/model/incumbent_check.hpp>
#include <ramify/detail/model/line_checks.hpp>
#include <ramify/detail/run/context.hpp>
#include <ramify/detail/run/reviews.hpp>
#include <ramify/detail/run/spec.hpp>
#include <type_traits>
#include <utility>

namespace ramify::detail {

template <class E, class Problem>
struct result_of_engine : std::type_identity<typename Problem::result_type> {};
template <class E, class Problem>
    requires requires { typename E::result_type; }
struct result_of_engine<E, Problem> : std::type_identity<typename E::result_type> {};

// Checks the options that a search of this model is given.
template <class Model>
void check_options(const options& chosen) {
    if (!(chosen.gap >= 0)) fail("the gap must be zero or more");
    if (chosen.gap > 0 && !Number<number_t<typename Model::value>>) fail("a gap needs values that are numbers");
}

enum class phase {
    fresh,
    paused,
    finished,
    broken,  // an exception has left it in no known state
};

template <class Spec, class Problem>
struct search_state {
    using spec = Spec;
    using context_type = context<Problem>;
    using model_type = typename context_type::model_type;
    using engine_type = typename Spec::template engine<context_type>;
    using result_type = typename result_of_engine<engine_type, Problem>::type;

    static constexpr bool solves = std::same_as<result_type, typename Problem::result_type>;
    static_assert(Engine<engine_type, context_type, typename Spec::settings>);
    static_assert(!solves || Solver<engine_type, context_type>);

    // What begins anew with each problem. The rest keeps its memory.
    struct current_problem {
        model_type model;
        context_type search;
        reviews<context_type, engine_type> review;

        current_problem(Problem problem, memory_budget& memory, engine_type& engine)
            : model(std::move(problem)), search(model, memory), review(search, engine) {}
    };

    memory_budget memory;
    std::optional<current_problem> current;
    engine_type engine{memory};
    typename Spec::settings settings;
    result_type result;
    double seconds = 0;  // of the runs before this one
    detail::phase phase = phase::fresh;
    bool started = false;  // the engine holds this search
    bool loaded = false;   // the answer so far is from a checkpoint; unless `started`, the work is not yet
    typename model_type::best_value loaded_open;  // what was open when that was saved

    explicit search_state(typename Spec::settings own) : settings(std::move(own)) {}

    context_type& search() { return current->search; }

    proof<typename model_type::value> prove() {
        if constexpr (solves) {
            return search().prove(started ? engine.open() : loaded ? loaded_open : search().bound_at_starts());
        } else {
            return {};
        }
    }

    // Begins the result with the solution that the problem came with, if any.
    void take_incumbent() {
        clear(result);
        if (!search().incumbent.solution) return;
        check_incumbent(search().model);
        result.path = search().model.incumbent()->path;
        result.moves = search().model.incumbent()->moves;
    }

    void write_result() {
        if constexpr (emit_is_a_macro) {
            if (!emit_is_called<traits<Problem>>)
                fail("the model never calls emit, which is a macro here, as in Qt: give the parameter another name");
        }
        if constexpr (solves) {
            write_solution();
        } else {
            engine.report(result, started, loaded);
            result.stopped = search().limits.reason().value_or(stopped::finished);
        }
        const auto& counts = search().rules.counts;
        result.stats.expanded = search().limits.expanded;
        result.stats.generated = counts.generated;
        result.stats.prunings.assign(counts.prunings.begin(), counts.prunings.end());
        result.stats.peak_bytes = memory.peak();
        result.stats.hooks = model_type::hook_names;
        result.stats.seconds = seconds + search().limits.seconds();
    }

    static void clear(typename context_type::line_type& line) {
        line.path.clear();
        line.moves.clear();
    }

private:
    void write_solution() {
        write_lines();
        const auto found = prove();
        result.value = search().incumbent.solution;
        result.bound = found.bound;
        result.status = found.status;
        const bool finished = found.complete || phase == phase::finished;
        result.stopped = finished ? stopped::finished : search().limits.reason().value_or(stopped::finished);
        if constexpr (!model_type::has_goal) offer_unfinished_line();
    }

    // A bot has to play something. If its search was stopped, that may be a line that has not ended yet.
    void offer_unfinished_line() {
        auto& best = search().incumbent;
        if (!started || (best.solution && !closest_beats_solution())) return;
        best.is_new[best_line] = best.solutions_found > 0;
        static_cast<typename context_type::line_type&>(result) = result.closest;
        result.value.reset();
        result.status = best.solution ? status::unknown : result.status;
    }

    // Before a pass is over, the only line that has ended may be an early loss.
    bool closest_beats_solution() {
        if constexpr (model_type::has_terminal) {
            if (phase == phase::finished || engine.proven || search().incumbent.solutions_found == 0) return false;
            const model_type& hooks = search().model;
            const auto g = write_closest();
            const auto open = model_type::begin_at(result.closest.path.back());
            const auto ended = model_type::begin_at(result.path.back());
            const bool as_far = model_type::has_stage ? hooks.stage(open) >= hooks.stage(ended)
                                                      : engine.length(closest_line) >= engine.length(best_line);
            if constexpr (model_type::ranks_by_score)
                return as_far && hooks.score(ended, *result.value) < hooks.score(open, g);
            return as_far && model_type::order::improves(g, *result.value);
        }
        return false;
    }

    // Returns the line's value.
    typename model_type::value write_closest() {
        line_writer<context_type> writer(result.closest, engine.length(closest_line), ShowsEndsOnly<engine_type>);
        engine.play(closest_line, writer);
        return writer.total;
    }

    void write_lines() {
        auto& best = search().incumbent;
        if (best.solution || !(started || loaded)) clear(result.closest);
        if (std::exchange(best.is_new[best_line], false)) {
            solution_writer<context_type> writer(search(), result, engine.length(best_line),
                                                 ShowsEndsOnly<engine_type>);
            engine.play(best_line, writer);
        } else if (!best.solution && started && std::exchange(best.is_new[closest_line], false)) {
            write_closest();
        }
    }
};

}  // namespace ramify::detail
