// What an engine works with: the model, its rules, the limits, the memory and the incumbent. Each thread has its own.
#pragma once

#include <cstdint>
#include <ramify/detail/model/expander.hpp>
#include <ramify/detail/model/model.hpp>
#include <ramify/detail/run/incumbent.hpp>
#include <ramify/detail/run/limits.hpp>

namespace ramify::detail {

template <class Problem>
class context {
public:
    using model_type = detail::model<Problem>;
    using state = typename model_type::state;
    using value = typename model_type::value;
    using evaluation = typename model_type::evaluation;
    using line_type = line<typename model_type::user_state, typename model_type::move>;

    const model_type& model;
    memory_budget& memory;
    expander<model_type> rules{model};
    detail::limits limits;
    detail::incumbent<model_type> incumbent{model, rules.bound(), limits};

    context(const model_type& shared_model, memory_budget& shared_memory)
        : model(shared_model), memory(shared_memory) {}
    context(const context&) = delete;
    context& operator=(const context&) = delete;
    ~context() = default;

    // The usual test of what bound_after() says.
    auto unless_pruned() {
        return [this](const evaluation& eval) RAMIFY_INLINE { return !incumbent.prunes(eval); };
    }

    // Counts an expansion, and calls visit(state&& child, value so far, ordinal) for each child.
    template <class Visit>
    RAMIFY_INLINE void expand(const state& s, const value& g, Visit visit) {
        expand(s, g, visit, unless_pruned());
    }

    // The same with another test of what bound_after() says: see expander::children.
    template <class Visit, class Keep>
    RAMIFY_INLINE void expand(const state& s, const value& g, Visit visit, Keep keep) {
        ++limits.expanded;
        const auto sink = [&](state&& child, const value& total, const auto& /*move*/, std::uint32_t ordinal)
                              RAMIFY_INLINE { visit(std::move(child), total, ordinal); };
        rules.with_switches([&](auto switches)
                                RAMIFY_INLINE { rules.template children<switches.value>(s, g, sink, keep); });
    }

    // Counts an expansion, and calls visit(move, value after it) for each move, without applying it.
    template <class Visit, class Keep>
    RAMIFY_INLINE void expand_moves(const state& s, const value& g, Visit visit, Keep keep) {
        ++limits.expanded;
        rules.with_switches([&](auto switches)
                                RAMIFY_INLINE { rules.template moves<switches.value>(s, g, visit, keep); });
    }

    // Counts an expansion, and calls visit(value so far, move) while the state has been changed into each child.
    template <class Visit, class Keep>
    RAMIFY_INLINE void expand_in_place(state& s, const value& g, Visit visit, Keep keep) {
        const auto take = [&](const auto& how, const value& total) RAMIFY_INLINE {
            auto token = model.apply(s, how);
            if (rules.admits(s, total)) visit(total, how);
            model.undo(s, std::move(token));
        };
        expand_moves(s, g, take, keep);
    }

    // Calls visit(state&& start, link, evaluation) for each start that passes the bound and the goal test.
    template <class Visit>
    void each_open_start(Visit visit) {
        for (std::uint32_t i = 0; i < model.start_count(); ++i) {
            state start = model.start(i);
            if (!model.owns(start)) continue;
            const evaluation eval = model.evaluate(start, {});
            if (incumbent.prunes(eval) || !incumbent.test_goal(start, {}, eval, {{no_node, i}})) continue;
            visit(std::move(start), link{no_node, i}, eval);
        }
    }

    // The best bound of a start, which holds for the whole search.
    [[nodiscard]] typename model_type::best_value bound_at_starts() const {
        typename model_type::best_value best;
        for (std::uint32_t i = 0; i < model.start_count(); ++i) {
            if (const evaluation eval = model.evaluate(model.start(i), {}); !eval.dead) best.add(eval.f);
        }
        return best;
    }

    // `open` is as for prove(). What heuristic rules have lost counts as open too.
    [[nodiscard]] proof<value> prove(typename model_type::best_value open) const {
        open.add(rules.counts.lost);
        return detail::prove(incumbent.solution, incumbent.primal, open);
    }

    // For a worker: begins a time slice with what the main thread knows, and with nothing counted.
    [[gnu::noinline]] void follow(const context& main, const time_slice& own) {
        limits.follow(main.limits, own);
        incumbent.follow(main.incumbent);
        rules.counts = {main.rules.counts.prunings, 0, {}};
        rules.note_switches();
        for (stats::pruning& each : rules.counts.prunings) each.hits = 0;
    }

    // Adds what a worker has counted and found. For `take`, see incumbent::absorb.
    template <class Take = keep_all>
    void absorb(const context& worker, Take take = {}) {
        limits.expanded += worker.limits.expanded_in_slice();
        rules.counts.generated += worker.rules.counts.generated;
        rules.counts.lost.add(worker.rules.counts.lost);
        for (std::size_t i = 0; i < rules.counts.prunings.size(); ++i) {
            rules.counts.prunings[i].hits += worker.rules.counts.prunings[i].hits;
        }
        incumbent.absorb(worker.incumbent, take);
    }
};

}  // namespace ramify::detail
