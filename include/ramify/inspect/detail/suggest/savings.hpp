// Measures what the fields' roles save, and chooses among the resources.
//
// One resource puts the states of a key in order, and costs little. Several need many comparisons, which can take
// longer than the expansions that they save. So each choice is tried in a search by layers. Its cost is counted and not
// timed, so that the result repeats.
#pragma once

#include <algorithm>
#include <numeric>
#include <ramify/inspect/detail/suggest/state_sample.hpp>

namespace ramify::detail {

struct search_cost {
    std::vector<std::uint64_t> expanded;  // in each layer that was finished
    std::uint64_t edges = endless;        // its cost, comparisons included, if it came to its end
    bool whole = false;                   // that was the end of the problem

    // In the layers that both finished.
    [[nodiscard]] std::uint64_t expanded_beside(const search_cost& other) const {
        const std::size_t layers = other.whole ? expanded.size() : std::min(expanded.size(), other.expanded.size());
        return std::accumulate(expanded.data(), expanded.data() + layers, std::uint64_t{0});
    }
    [[nodiscard]] bool expands_less_than(const search_cost& other) const {
        return expanded_beside(other) < other.expanded_beside(*this);
    }

    // Less is better. Where the search was cut short, the size of its last layer tells how it would have gone on.
    [[nodiscard]] double outlook() const {
        return static_cast<double>(edges) * (whole || expanded.empty() ? 1 : static_cast<double>(expanded.back()));
    }
};

template <class V>
class savings {
public:
    struct step {
        std::vector<std::size_t> fields;  // of one member
        search_cost before, after;
    };

    field_roles chosen;
    search_cost as_written, with_key;
    std::vector<step> taken, too_slow;  // the resources
    bool lost_a_solution = false;

    savings(audit_context<V>& context, model_parts& parts, const state_sample<V>& sample, const field_roles& roles,
            std::uint64_t work)
        : chosen(roles), context_(context), parts_(parts), work_(work) {
        std::ranges::replace_if(chosen, is_resource, field_role::key);
        for (const std::uint32_t start : sample.root_nodes) {
            if (sample.can_finish(start)) known_value_ = sample.best_finish[start].value;
        }
        as_written = measure({}, work / 4);
        with_key = measure(chosen, work / 2);
        if (!with_key.whole) {
            depth_ = std::max(static_cast<std::uint32_t>(with_key.expanded.size()), 1U);
            with_key.edges = work / 2;  // at most
        }
        choose_resources(roles);
    }

private:
    // Adds each member's resources unless they slow the search, beginning with the member that does most alone. The
    // elements of an array go together, since a short search shows too little of each.
    void choose_resources(const field_roles& roles) {
        const auto adding = [&](const step& next) {
            field_roles more = chosen;
            for (const std::size_t field : next.fields) more[field] = roles[field];
            return more;
        };
        std::vector<step> alone;
        for (const field_layout::member& member : parts_.layout.members) {
            step next{{}, with_key, {}};
            for (std::size_t field = member.first; field < member.end; ++field) {
                if (is_resource(roles[field])) next.fields.push_back(field);
            }
            if (!next.fields.empty()) alone.push_back(std::move(next));
        }

        for (step& next : alone) next.after = measure(adding(next), work_ / 2);
        std::ranges::sort(alone, {}, [](const step& each) { return std::pair{each.after.outlook(), each.fields[0]}; });
        for (step& next : alone) {
            if (!taken.empty())
                next = {next.fields, taken.back().after,
                        measure(adding(next), 2 * std::min(taken.back().after.edges, work_ / 4))};
            // A single resource is looked up in a sorted list, so any saving is worth having.
            const bool pays = taken.empty() && next.fields.size() == 1
                                  ? next.after.expands_less_than(next.before)
                                  : next.after.edges <= std::min(next.before.edges, work_);
            if (pays) chosen = adding(next);
            (pays ? taken : too_slow).push_back(next);
        }
    }

    // No roles stand for the model as it is written.
    search_cost measure(const field_roles& roles, std::uint64_t max_work) {
        const std::uint64_t work = context_.work;
        const std::uint64_t comparisons = context_.comparisons;
        const pruning_set prunings = (context_.enabled & ~context_.heuristic) | context_.info.merging();
        parts_.roles = roles;
        const reference_search<V> search(context_, context_.starts(),
                                         {.prunings = prunings, .max_work = max_work, .max_depth = depth_});
        parts_.roles.clear();

        const auto found = search.incumbent == absent ? std::nullopt : std::optional(search.nodes[search.incumbent].g);
        const bool whole = search.complete && depth_ == absent;
        if (whole && known_value_ && context_.clearly_better(*known_value_, found)) lost_a_solution = true;

        search_cost cost{.expanded = {0}, .whole = whole};
        for (const auto& node : search.nodes) {
            if (node.expanded && node.depth == cost.expanded.size()) cost.expanded.push_back(0);
            cost.expanded.back() += node.expanded;
        }
        if (!search.complete) {
            cost.expanded.pop_back();
        } else {
            // The audit counts a sixteenth of an edge for a comparison. In a driver it costs half of that.
            const std::uint64_t for_comparisons = (context_.comparisons - comparisons) / 16;
            const bool in_pairs = std::ranges::count_if(roles, is_resource) > 1;
            cost.edges = context_.work - work - (in_pairs ? for_comparisons / 2 : for_comparisons);
        }
        return cost;
    }

    audit_context<V>& context_;
    model_parts& parts_;
    std::uint64_t work_;
    std::uint32_t depth_ = absent;  // to which the searches go
    std::optional<V> known_value_;  // of a solution in the sample
};

}  // namespace ramify::detail
