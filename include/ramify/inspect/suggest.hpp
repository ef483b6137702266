// Looks for prunings in a model that has none: a smaller key, resources, and redundant pairs of moves. The methods are
// in detail/suggest/field_search.hpp and pair_search.hpp.
#pragma once

#include <cstdint>
#include <ramify/inspect/detail/suggest/pasted_code.hpp>
#include <ramify/inspect/detail/suggest/wording.hpp>
#include <ramify/inspect/suggestions.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>

namespace ramify {

struct suggest_settings {
    std::uint64_t work = 1'000'000;  // about how many edges to sample; the default takes a second or two
    std::uint64_t seed = 1;
};

namespace detail {

template <class Problem>
class suggester {
    using value = typename Problem::value_type;
    using move = typename Problem::move_type;
    using facts = traits<Problem>;
    static constexpr bool merges_already = facts::has_dominance || facts::template has<key_hook>;

public:
    suggestions<move> found;

    suggester(Problem problem, const suggest_settings& settings, const options& chosen)
        : work_(settings.work), model_(std::move(problem)), limits_(chosen), context_(model_, limits_, settings.seed) {
        if (model_.reads_so_far) {
            found.explanation =
                "Edges that depend on emit.so_far() cannot be compared, so there is nothing to suggest.\n";
            return;
        }
        found.proved = sample_.complete;
        suggest_fields();
        if (model_.has_comparable_moves) suggest_pairs();
        found.stopped = limits_.reason();
        found.proved = found.proved && found.stopped == stopped::finished;
        if (found.ignorable.empty() && found.resources.empty() && found.move_pairs.empty())
            say("There is nothing to suggest.\n");
        found.explanation.insert(0, coverage_text());
    }

private:
    void say(std::string_view text) { found.explanation += text; }

    [[nodiscard]] std::string coverage_text() const {
        if (found.proved)
            return joined({"Looked at all ", counted(sample_.size(), "reachable state"),
                           ", so this is proved for this problem.\n"});
        const std::string why =
            found.stopped == stopped::finished ? "" : joined({" until stopped (", to_string(found.stopped), ")"});
        return joined(
            {"Looked at a sample of ", counted(sample_.size(), "state"), why, ", so any of this may be wrong.\n"});
    }

    void suggest_fields() {
        const field_layout& layout = model_.layout;
        if (layout.fields.empty())
            return say(
                "The state is not a plain struct of up to 12 integers or arrays of them, so its fields were not "
                "examined.\n");
        if (!facts::has_goal) return say("The model has no goal, so its fields were not examined.\n");
        const field_search<value> fields(context_, sample_, layout, work_);
        found.proved = found.proved && fields.exhaustive;
        if (fields.roles != field_roles(layout.fields.size(), field_role::key)) {
            const savings<value> saved(context_, model_, sample_, fields.roles, work_);
            if (saved.lost_a_solution) {
                found.proved = false;
                return say(
                    "A search lost a known solution, so no field is proposed. The model's own hooks may be wrong: "
                    "audit it.\n");
            }
            const search_cost& proposed = saved.taken.empty() ? saved.with_key : saved.taken.back().after;
            if (merges_already && !proposed.expands_less_than(saved.as_written))
                return say("The model's own key and dominance do as well as any that was found.\n");
            for (std::size_t field = 0; field < layout.fields.size(); ++field) {
                if (saved.chosen[field] == field_role::ignored) found.ignorable.push_back(field);
                if (is_resource(saved.chosen[field]))
                    found.resources.push_back({field, saved.chosen[field] == field_role::more});
            }
            say(fields_text(layout, fields, saved));
            if (!fields.exhaustive) found.code = "// Check these with ramify::audit.\n";
            if (merges_already)
                found.code += "// They replace the state's own key() and its resource() or dominates().\n";
            found.code += field_code(layout, saved.chosen);
        }
        say(undecided_text(fields));
    }

    // The pairs were tested by themselves, so they are exact only in a search that has no other rule or dominance.
    void suggest_pairs() {
        const pair_search<value> pairs(context_, sample_, work_);
        found.proved = found.proved && pairs.exhaustive;
        if (pairs.redundant.empty()) return;
        for (const auto& [numbers, each] : pairs.redundant)
            found.move_pairs.push_back({model_.moves[numbers.first], model_.moves[numbers.second], each.kind});
        say(pairs_text(pairs, model_.moves));
        if (!move_code<move>::possible)
            return say("Moves of this type cannot be written as code, so write the skip_move yourself.\n");

        const bool alone = found.code.empty() && context_.info.rules() == 0 && !merges_already;
        const bool is_exact = found.proved && alone;
        if (!is_exact)
            found.code += "// Switch it on with {.with = {\"move-pairs\"}}, and check it with ramify::audit.\n";
        if (context_.info.rules() != 0) found.code += "// Add the state's own rules to this tuple.\n";
        found.code += pair_code<move>(found.move_pairs, is_exact, hooks<Problem>::has_instance);
    }

    std::uint64_t work_;
    open_model<Problem> model_;
    audit_limits limits_;
    audit_context<value> context_;
    state_sample<value> sample_{context_, model_, work_};
};

}  // namespace detail

// The same call gives the same result, unless it is stopped by the clock or the token.
//
//     std::cout << ramify::suggest(problem);
template <std::move_constructible Problem>
[[nodiscard]] auto suggest(Problem problem, const suggest_settings& settings, const options& chosen) {
    using made = detail::problem_t<Problem>;
    if constexpr (detail::refusal_of<detail::inspect_requirements, made, true>().empty()) {
        return detail::suggester<made>(ramify::problem(std::move(problem)), settings, chosen).found;
    } else {
        return suggestions<typename made::move_type>{};
    }
}

template <std::move_constructible Problem>
[[nodiscard]] auto suggest(Problem problem, const options& chosen = {}) {
    return suggest(std::move(problem), suggest_settings{}, chosen);
}

// The settings' type is a template parameter only so that a bare {} chooses the overload above.
template <std::move_constructible Problem, std::same_as<suggest_settings> Settings = suggest_settings>
[[nodiscard]] auto suggest(Problem problem, const Settings& settings) {
    return suggest(std::move(problem), settings, options{});
}

}  // namespace ramify
