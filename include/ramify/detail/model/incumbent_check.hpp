// Plays the solution that a problem came with, since it may have been found for another one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <ramify/detail/model/expander.hpp>
#include <ramify/detail/model/line_checks.hpp>

namespace ramify::detail {

// Neither a rule nor the bound may cut the line, since they may be meant only for lines that beat it. But its states
// may show what rewrites made of them, so without moves to go by it is tried with none of those, with the exact ones,
// and with all.
template <class Model>
class incumbent_check {
    using state = typename Model::state;
    using value = typename Model::value;

public:
    static bool holds(const Model& model) {
        for (const rewriting which : {rewriting::none, rewriting::exact, rewriting::all}) {
            incumbent_check attempt(model, which);
            for (std::uint32_t i = 0; i < model.start_count(); ++i) {
                if (attempt.plays_from(model.start(i))) return true;
            }
        }
        return false;
    }

private:
    enum class rewriting { none, exact, all };

    struct arrival {
        state s;
        value g;
        bool as_shown;
    };

    static constexpr bool by_moves = Model::has_moves && comparable<typename Model::move>();
    static constexpr bool rewrites = Model::rule_facts::any(rule_kind::rewrite);

    incumbent_check(const Model& model, rewriting which) : model_(model), rules_(model) {
        for (std::size_t i = 0; i < rules_.rule_count; ++i) {
            stats::pruning& rule = rules_.counts.prunings[i];
            rule.on = Model::rule_facts::kinds[i] == rule_kind::rewrite &&
                      (which == rewriting::all || (which == rewriting::exact && rule.exact));
        }
        rules_.note_switches();
    }

    bool plays_from(state start) {
        const auto& known = *model_.incumbent();
        const std::size_t steps = known.moves.empty() ? known.path.size() - 1 : known.moves.size();
        const bool whole_path = known.path.size() == steps + 1;  // an in-place beam shows only the ends
        if (!whole_path && !by_moves) return true;               // then there is nothing to go by

        if (!is_shown(start, 0)) return false;
        std::optional<arrival> here = arrival{std::move(start), {}, true};
        solution_check<Model> check(model_);
        for (std::size_t step = 0; here; ++step) {
            check.add(here->s, here->g);
            if (step == steps) break;
            here = next(*here, step, whole_path);
        }
        return here && check.ends_in(here->s) && !check.is_worse_than(*known.value);
    }

    [[nodiscard]] bool is_shown(const state& s, std::size_t step) const {
        const state shown = Model::begin_at(model_.incumbent()->path[step]);
        return model_.alike(s, shown) && model_.dominates(s, shown);
    }

    // Of several edges that fit, the best.
    std::optional<arrival> next(const arrival& from, std::size_t step, bool whole_path) {
        const auto& moves = model_.incumbent()->moves;
        std::optional<arrival> best;
        rules_.children(from.s, from.g, [&](state&& child, const value& g, [[maybe_unused]] const auto& how, auto) {
            const bool has_move = by_moves && !moves.empty();
            if constexpr (by_moves) {
                if (has_move && !same_key<typename Model::move>(how, moves[step])) return;
            }
            const bool as_shown = whole_path && is_shown(child, step + 1);
            if (!as_shown && !(has_move && (rewrites || !whole_path))) return;
            if (!best || (as_shown == best->as_shown ? Model::order::better(g, best->g) : as_shown)) {
                best.emplace(arrival{std::move(child), g, as_shown});
            }
        });
        return best;
    }

    const Model& model_;
    expander<Model> rules_;
};

template <class Model>
[[gnu::cold, gnu::noinline]] void check_incumbent(const Model& model) {
    if (model.incumbent()->path.empty()) fail("the incumbent has no path: a value alone is a .cutoff");
    if (!incumbent_check<Model>::holds(model)) {
        fail("the incumbent is no solution of this problem: it cannot be played from a start to a goal with its value");
    }
}

}  // namespace ramify::detail
