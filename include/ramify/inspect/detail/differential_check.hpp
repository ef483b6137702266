// Differential testing: solves a problem with and without each pruning. If a complete search misses a solution that
// another finds, one of its prunings is wrong, and the better path is followed to the state where it is lost.
#pragma once

#include <ramify/inspect/detail/findings.hpp>
#include <ramify/inspect/detail/reference_search.hpp>

namespace ramify::detail {

// What is kept of a reference search.
template <class V>
struct search_summary {
    std::optional<V> value{};  // of the best solution
    ordinal_path path{};
    bool complete = false;
    pruning_set prunings = 0;
    std::uint64_t work = 0;
    double g_range = 0;  // the largest distance of a node's g from the first node's
};

template <class V>
class differential_check {
    using settings = reference_settings<V>;
    using summary = search_summary<V>;
    using scope = typename erased_model<V>::scope;

public:
    differential_check(audit_context<V>& context, findings<V>& found) : context_(context), findings_(found) {}

    // Runs one search, and checks bound() along its solution. `samples` receives paths to some of its nodes.
    summary solve(const ordinal_paths& roots, const settings& how, ordinal_paths* samples = nullptr) {
        const std::uint64_t before = context_.work;
        const reference_search<V> search(context_, roots, how);
        summary got{.complete = search.complete, .prunings = how.prunings, .work = context_.work - before};
        for (const auto& node : search.nodes)
            got.g_range = std::max(got.g_range, distance_between(node.g, search.nodes[0].g));
        for (std::size_t i = 0; samples != nullptr && i < std::min(search.size(), max_samples); ++i) {
            // The larger of two random indices favours late nodes, which tend to be deep.
            const std::size_t late =
                std::max(context_.random_below(search.size()), context_.random_below(search.size()));
            ordinal_path path = search.path_to(static_cast<std::uint32_t>(late), roots);
            if (path.steps.size() <= max_sample_depth) samples->push_back(std::move(path));
        }
        if (const auto edge = search.negative_edge)
            findings_.report_negative_edge(search.path_to(edge->first, roots), edge->second);
        if (search.incumbent == absent) return got;
        got.value = search.nodes[search.incumbent].g;
        got.path = search.path_to(search.incumbent, roots);
        check_bound(got);
        return got;
    }

    // Looks for a better solution than the baseline's with fewer prunings, and returns whether that led to a finding.
    bool try_fewer_prunings(const ordinal_paths& roots, const summary& baseline, std::uint64_t max_work) {
        const pruning_set exact = baseline.prunings & ~context_.heuristic;
        if (exact != baseline.prunings && compare(roots, baseline, solve(roots, {exact, max_work, baseline.value})))
            return true;
        const std::vector<settings> others = variants(exact, baseline);
        return std::ranges::any_of(others, [&](settings how) {
            how.max_work = std::min(max_work / others.size(), 300 * baseline.work + 20'000);
            return compare(roots, baseline, solve(roots, how));
        });
    }

    // If `other`, whose path passes through a root, beats a complete baseline, reports the cause. Returns true if it
    // beats it and one of the baseline's prunings is now known to be wrong.
    bool compare(const ordinal_paths& roots, const summary& baseline, const summary& other) {
        if (!baseline.complete || !other.value || !context_.clearly_better(*other.value, baseline.value)) return false;
        check_bound(other);
        if (baseline.prunings == findings_.trusted) diagnose(roots, baseline, other);
        return baseline.prunings != findings_.trusted;
    }

private:
    static constexpr std::uint32_t max_samples = 64;
    static constexpr std::size_t max_sample_depth = 2000;  // replaying a longer path would be most of the work

    // Searches with the exact prunings, each with some of them off or weakened. The caller sets their work.
    [[nodiscard]] std::vector<settings> variants(pruning_set exact, const summary& baseline) const {
        std::vector<pruning_set> left_out = findings_.units_of(exact);
        if (info_.has_bound) left_out.push_back(info_.bound());
        if (std::popcount(exact & info_.rules()) > 1) left_out.push_back(info_.rules());
        std::vector<settings> all;
        for (const pruning_set off : left_out) all.push_back({exact & ~off, 0, baseline.value});

        // A search that merges nothing often runs out of work. A key that forgets the time mostly does harm between
        // states whose g are far apart, so it also shows in a cheaper search that keeps only those apart.
        if ((exact & info_.merging()) == 0 || baseline.g_range == 0) return all;
        for (const double parts : {4, 16}) all.push_back({exact, 0, baseline.value, 0, baseline.g_range / parts});
        return all;
    }

    void check_bound(const summary& solved) {
        const scope temporary(context_.model);
        const auto states = context_.replay(solved.path);
        for (std::size_t i = 0; i < states.size(); ++i)
            findings_.check_bound(states[i], *solved.value, [&] { return erased_finding<V>{solved.path, i}; });
    }

    // A search passes if it does as well as the known solution.
    [[nodiscard]] rerun_result result_of(const summary& got, const summary& known) const {
        if (!context_.clearly_better(*known.value, got.value)) return rerun_result::passes;
        return got.complete ? rerun_result::fails : rerun_result::undecided;
    }

    // Finds the state on the better path where the baseline loses it, and the prunings that are at fault.
    void diagnose(ordinal_paths roots, summary baseline, const summary& better) {
        const settings how{baseline.prunings, 4 * std::max(baseline.work, better.work) + 100'000};

        // The search fails from the roots and passes from the goal, so bisect for a state where that changes.
        for (std::size_t low = roots.front().steps.size(), high = better.path.steps.size(); low < high;) {
            const std::size_t middle = (low + high) / 2;
            ordinal_paths from{better.path.prefix(middle)};
            summary got = solve(from, how);
            if (result_of(got, better) == rerun_result::fails) {
                roots = std::move(from);
                baseline = std::move(got);
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        if (info_.has_bound) solve(roots, {how.prunings & ~info_.bound(), how.max_work, baseline.value});
        const auto rerun = [&](pruning_set fewer) { return result_of(solve(roots, {fewer, how.max_work}), better); };
        const pruning_set wrong = findings_.isolate(how.prunings, rerun);
        if (how.prunings != findings_.trusted) return;  // one of these searches has shown that bound() is the cause

        const bool only_merging = (wrong & info_.merging()) != 0 && (wrong & info_.rules()) == 0;
        if (only_merging && report_merge(roots, how, better)) return;
        erased_finding<V> found{better.path, roots.front().steps.size(), baseline.value, better.value};
        findings_.report_pruning(wrong, found.describe_loss());
    }

    // Looks along the better path for a state that the search dropped for a rival that cannot finish as well.
    bool report_merge(const ordinal_paths& roots, const settings& how, const summary& better) {
        const scope temporary(context_.model);
        const auto states = context_.replay(better.path);
        reference_search<V> search(context_, roots, how);
        for (std::size_t i = states.size(); i-- > roots.front().steps.size();) {
            const std::uint32_t rival = search.rival_of(states[i]);
            if (rival == absent || context_.state_hash(search.nodes[rival]) == context_.state_hash(states[i])) continue;
            const ordinal_path to_rival = search.path_to(rival, roots);
            const summary got = solve({to_rival}, how);
            if (result_of(got, better) != rerun_result::fails) continue;
            erased_finding<V> found{better.path, i, got.value, better.value, to_rival};
            findings_.report_pruning(info_.merging(), found.describe_merge());
            return true;
        }
        return false;
    }

    audit_context<V>& context_;
    const model_info& info_ = context_.info;
    findings<V>& findings_;
};

}  // namespace ramify::detail
