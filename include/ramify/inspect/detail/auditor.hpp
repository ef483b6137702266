// Runs an audit in three steps, and divides the work between them: differential testing of the whole problem, a check
// of the starts' subtree, and then both on subtrees that random walks lead to.
#pragma once

#include <ramify/inspect/audit_report.hpp>
#include <ramify/inspect/detail/differential_check.hpp>
#include <ramify/inspect/detail/shrinking.hpp>
#include <ramify/inspect/detail/subtree_check.hpp>

namespace ramify::detail {

template <class V>
class auditor {
    using summary = search_summary<V>;

public:
    // It adds to `checked`, which may be about other problems too.
    auditor(audit_context<V>& context, audit_coverage& checked) : context_(context), checked_(checked) {}

    [[gnu::noinline]] std::vector<erased_finding<V>> run(std::uint64_t work) {
        if (context_.info.has_goal) solve_whole_problem(work / 3);

        const bool exhaustive =
            check_subtree(starts_, work / 24).exhaustive && (!context_.info.has_goal || baseline_.complete);

        const std::uint64_t end = context_.work + work / 3;
        const std::uint64_t work_per_sample = std::clamp<std::uint64_t>(work / 300, 100, 200'000);
        while (!exhaustive && findings_.list.empty() && !context_.must_stop(end)) sample(work_per_sample);
        for (auto& each : findings_.list) shrink(context_, each, findings_.trusted, work / 24);
        checked_.stopped = context_.limits.reason();
        checked_.solved = checked_.solved && baseline_.complete;
        checked_.exhaustive = checked_.exhaustive && exhaustive && checked_.stopped == stopped::finished;
        ++checked_.problems;
        return std::move(findings_.list);
    }

private:
    static constexpr std::size_t max_walk_length = 400;

    struct subtree_coverage {
        bool complete, exhaustive;
    };

    // Solves again after each finding, with the pruning at fault switched off.
    void solve_whole_problem(std::uint64_t max_work) {
        do {
            baseline_ = differential_.solve(starts_, {findings_.trusted, max_work}, &walk_starts_);
            offer(baseline_);
        } while (baseline_.complete && (baseline_.prunings != findings_.trusted ||
                                        differential_.try_fewer_prunings(starts_, baseline_, max_work)));
        for (std::uint32_t width = 8; width <= 512 && !incumbent_.value; width *= 8) beam(starts_, width, max_work / 4);
    }

    // Looks for some solution where a complete search is too much work.
    void beam(const ordinal_paths& roots, std::uint32_t width, std::uint64_t max_work) {
        offer(differential_.solve(roots, {findings_.trusted & ~context_.heuristic, max_work, std::nullopt, width}));
    }

    // Every solution comes here, wherever it was found, since it may show that the baseline is not optimal.
    void offer(const summary& got) {
        if (!got.value) return;
        if (!incumbent_.value || context_.improves(*got.value, *incumbent_.value)) incumbent_ = got;
        differential_.compare(starts_, baseline_, got);
    }

    subtree_coverage check_subtree(const ordinal_paths& roots, std::uint64_t max_work) {
        const subtree_check<V> subtree(context_, findings_, roots, max_work);
        checked_.states += subtree.size();
        ++checked_.subtrees;
        checked_.whole_subtrees += subtree.complete();
        if (const auto best = subtree.best_solution()) offer({.value = best->second, .path = best->first});
        return {subtree.complete(), subtree.exhaustive()};
    }

    // Differential testing from these roots. Returns whether the search with the trusted prunings was complete.
    bool solve_subtree(const ordinal_paths& roots, std::uint64_t max_work, ordinal_paths* samples = nullptr) {
        const summary got = differential_.solve(roots, {findings_.trusted, max_work}, samples);
        offer(got);
        if (got.complete) {
            differential_.try_fewer_prunings(roots, got, max_work);
        } else {
            beam(roots, 16, max_work);
        }
        return got.complete;
    }

    // Checks near the end of one path. Four kinds take turns: a walk from a start, the incumbent, a short walk from a
    // state that a search reached, and a walk that branches off the incumbent.
    void sample(std::uint64_t max_work) {
        const std::size_t turn = checked_.subtrees % 4;
        const std::size_t length = 1 + context_.random_below(max_walk_length);
        if (incumbent_.value && turn == 1) {
            check_near_end(incumbent_.path, max_work);
        } else if (incumbent_.value && turn == 3) {
            const ordinal_path branch = incumbent_.path.prefix(context_.random_below(incumbent_.path.steps.size() + 1));
            check_near_end(random_walk(branch, length, max_work), max_work);
        } else if (turn == 0 || walk_starts_.empty()) {
            check_near_end(random_walk(starts_[context_.random_below(starts_.size())], length, max_work), max_work);
        } else {
            const std::size_t short_length = context_.random_below(2);
            const ordinal_paths roots{random_walk(deep_walk_start(), short_length, max_work)};
            check_subtree(roots, max_work / 8);
            solve_subtree(roots, 2 * max_work, &walk_starts_);
        }
    }

    // The deepest of a few random ones. If nearly every walk meets a dead end early, only these lead to deep states.
    ordinal_path deep_walk_start() {
        const ordinal_path* deepest = &walk_starts_[context_.random_below(walk_starts_.size())];
        for (std::size_t tries = context_.random_below(4); tries > 0; --tries) {
            const ordinal_path& other = walk_starts_[context_.random_below(walk_starts_.size())];
            if (other.steps.size() > deepest->steps.size()) deepest = &other;
        }
        return *deepest;
    }

    // Starts both checks some steps before the end of the path. A subtree tells most when it just fits into the work,
    // so that number of steps grows after one that fitted, and shrinks after one that did not.
    void check_near_end(ordinal_path path, std::uint64_t max_work) {  // a copy, since the incumbent may change
        const auto roots = [&](std::size_t height) {
            ordinal_path above = path.prefix(path.steps.size() - std::min(height, path.steps.size()));
            return ordinal_paths{random_walk(std::move(above), context_.random_below(3), max_work)};
        };
        const auto adapt = [&](std::size_t& height, bool fitted) {
            height = fitted ? std::min(height + 1, path.steps.size() + 1) : std::max<std::size_t>(height, 2) - 1;
        };
        adapt(subtree_height_, check_subtree(roots(subtree_height_), max_work).complete);
        if (context_.info.has_goal) adapt(search_height_, solve_subtree(roots(search_height_), max_work));
    }

    // Extends a path by up to `length` steps. Each takes the best of 1, 2, 4 or 8 random children. Two long walks in
    // five mostly take the first or the last child instead, which reaches extremes that random choices never do.
    ordinal_path random_walk(ordinal_path path, std::size_t length, std::uint64_t max_work) {
        const typename erased_model<V>::scope temporary(context_.model);
        reached_state<V> here = context_.replay(path).back();
        const std::uint64_t end = context_.work_end(max_work);
        const std::size_t tries = std::size_t{1} << context_.random_below(4);
        const std::size_t bias = length > 2 ? context_.random_below(5) : absent;  // 0: the first child; 1: the last
        for (; length > 0 && !context_.must_stop(end); --length) {
            const auto& out = context_.expand(here, 0);
            if (out.negative_edge != absent) findings_.report_negative_edge(path, out.negative_edge);
            if (out.children.empty()) break;
            const bool biased = bias < 2 && context_.random_below(4 * tries) != 0;
            const auto& next = out.children[biased ? bias * (out.children.size() - 1) : tournament(out, tries)];
            path.steps.push_back({next.ordinal});
            here = {context_.model.store(next.state), saturated_sum(here.g, next.edge)};
            if (context_.model.goal(here.state) && !context_.info.maximising) break;
        }
        return path;
    }

    // Tournament selection: the index of the child with the best estimate among `tries` random ones.
    std::size_t tournament(const erased_expansion<V>& out, std::size_t tries) {
        std::size_t chosen = context_.random_below(out.children.size());
        std::optional<V> best;
        for (std::size_t i = chosen; tries-- > 0; i = context_.random_below(out.children.size())) {
            const auto& child = out.children[i];
            const std::optional<V> h = context_.model.bound(child.state);
            if (!h) continue;
            const V estimate = saturated_sum(child.edge, context_.model.estimate(child.state, *h));
            if (best && !context_.improves(estimate, *best)) continue;
            best = estimate;
            chosen = i;
        }
        return chosen;
    }

    audit_context<V>& context_;
    audit_coverage& checked_;
    findings<V> findings_{context_};
    differential_check<V> differential_{context_, findings_};
    ordinal_paths starts_ = context_.starts();
    summary baseline_;           // the search of the whole problem with the trusted prunings
    summary incumbent_;          // the best solution seen anywhere
    ordinal_paths walk_starts_;  // a sample of the states that searches reached
    std::size_t subtree_height_ = 3;
    std::size_t search_height_ = 8;
};

}  // namespace ramify::detail
