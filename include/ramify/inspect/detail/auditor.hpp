// Shares out an audit's work: the whole problem, then the start's subtree, then subtrees that random walks lead to.
#pragma once

#include <ramify/inspect/audit_report.hpp>
#include <ramify/inspect/detail/comparison.hpp>
#include <ramify/inspect/detail/subtree_check.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class V>
class auditor {
    using answer = typename comparison<V>::answer;
    using place = typename lab<V>::place;

public:
    auditor(subject<V>& model, const options& limits, std::uint64_t seed) : lab_(model, limits, seed) {}

    [[gnu::noinline]] std::vector<charge<V>> run(std::uint64_t work, audit_coverage& checked) {
        if (lab_.facts.has_goal) solve_whole(work / 3);
        checked.solved = whole_.complete;

        const bool exhaustive = check_subtree(starts_, work / 24, checked).exhaustive;
        checked.exhaustive = exhaustive && (!lab_.facts.has_goal || whole_.complete);

        const std::uint64_t end = lab_.work + work / 3;
        const std::uint64_t share = std::clamp<std::uint64_t>(work / 300, 100, 200'000);
        while (!checked.exhaustive && book_.charges.empty() && !lab_.past(end)) sample(share, checked);
        checked.stopped = lab_.why_stopped();
        checked.exhaustive = checked.exhaustive && checked.stopped == stopped::finished;
        return std::move(book_.charges);
    }

private:
    static constexpr std::size_t longest_walk = 400;

    void solve_whole(std::uint64_t allowance) {
        do {
            whole_ = compare_.solve(starts_, {book_.trusted, allowance}, &landmarks_);
            learn(whole_);
        } while (whole_.complete && (whole_.rules != book_.trusted || compare_.challenge(starts_, whole_, allowance)));
        for (std::uint32_t width = 8; width <= 512 && !best_.value; width *= 8) scout(starts_, width, allowance / 4);
    }

    void scout(const std::vector<route>& roots, std::uint32_t width, std::uint64_t allowance) {
        learn(compare_.solve(roots, {book_.trusted & ~lab_.heuristic, allowance, std::nullopt, width}));
    }

    // Any solution, wherever it was found, may refute the search of the whole problem.
    void learn(const answer& got) {
        if (!got.value) return;
        if (!best_.value || lab_.improves(*got.value, *best_.value)) best_ = got;
        compare_.refutes(starts_, whole_, got);
    }

    struct extent {
        bool closed, exhaustive;
    };

    extent check_subtree(const std::vector<route>& roots, std::uint64_t allowance, audit_coverage& checked) {
        const subtree_check<V> subtree(lab_, book_, roots, allowance);
        checked.states += subtree.states();
        ++checked.subtrees;
        checked.whole_subtrees += subtree.closed();
        if (const auto found = subtree.best()) learn({.value = found->second, .way = found->first});
        return {subtree.closed(), subtree.exhaustive()};
    }

    bool compare_below(const std::vector<route>& roots, std::uint64_t allowance,
                       std::vector<route>* landmarks = nullptr) {
        const answer held = compare_.solve(roots, {book_.trusted, allowance}, landmarks);
        learn(held);
        if (held.complete) {
            compare_.challenge(roots, held, allowance);
        } else {
            scout(roots, 16, allowance);
        }
        return held.complete;
    }

    // Takes turns: a walk from a start, the best solution, a walk from a landmark, and a walk off the best solution.
    void sample(std::uint64_t allowance, audit_coverage& checked) {
        const std::size_t turn = checked.subtrees % 4;
        const std::size_t steps = 1 + lab_.random_below(longest_walk);
        if (best_.value && turn == 1) {
            sample_end_of(route(best_.way), allowance, checked);  // a copy, as a better one may turn up
        } else if (best_.value && turn == 3) {
            const route branch = best_.way.first(lab_.random_below(best_.way.steps.size() + 1));
            sample_end_of(walk(branch, steps, allowance), allowance, checked);
        } else if (turn == 0 || landmarks_.empty()) {
            sample_end_of(walk(starts_[lab_.random_below(starts_.size())], steps, allowance), allowance, checked);
        } else {
            const std::vector<route> roots{walk(deep_landmark(), lab_.random_below(2), allowance)};
            check_subtree(roots, allowance / 8, checked);
            compare_below(roots, 2 * allowance, &landmarks_);
        }
    }

    // Where nearly every walk dies early, landmarks are the way to the deep states.
    route deep_landmark() {
        const route* deepest = &landmarks_[lab_.random_below(landmarks_.size())];
        for (std::size_t tries = lab_.random_below(4); tries > 0; --tries) {
            const route& other = landmarks_[lab_.random_below(landmarks_.size())];
            if (other.steps.size() > deepest->steps.size()) deepest = &other;
        }
        return *deepest;
    }

    // A subtree is of most use when it just fits, so each height follows whether the last one did.
    void sample_end_of(const route& way, std::uint64_t allowance, audit_coverage& checked) {
        const auto root = [&](std::size_t height) {
            route above = way.first(way.steps.size() - std::min(height, way.steps.size()));
            return std::vector<route>{walk(std::move(above), lab_.random_below(3), allowance)};
        };
        const auto adapt = [&](std::size_t& height, bool fitted) {
            height = fitted ? std::min(height + 1, way.steps.size() + 1) : std::max<std::size_t>(height, 2) - 1;
        };
        adapt(subtree_height_, check_subtree(root(subtree_height_), allowance, checked).closed);
        if (lab_.facts.has_goal) adapt(search_height_, compare_below(root(search_height_), allowance));
    }

    // Each step takes the most promising of a few random children. How few differs from walk to walk. Some walks
    // instead have a habit of the first or the last edge, which leads to extremes that chance never reaches.
    route walk(route way, std::size_t steps, std::uint64_t allowance) {
        const typename lab<V>::scope scope(lab_);
        place here = lab_.visit(way).back();
        const std::uint64_t end = lab_.deadline(allowance);
        const std::size_t tries = std::size_t{1} << lab_.random_below(4);
        const std::size_t habit = steps > 2 ? lab_.random_below(5) : absent;
        typename lab<V>::expansion out;
        for (; steps > 0 && !lab_.past(end); --steps) {
            lab_.expand(here, 0, out);
            if (out.negative != absent) book_.note_negative_edge(way, out.negative);
            if (out.children.empty()) break;
            const bool by_habit = habit < 2 && lab_.random_below(4 * tries) != 0;
            const auto& next = out.children[by_habit ? habit * (out.children.size() - 1) : pick(out, tries)];
            way.steps.push_back({next.ordinal, 0});
            here = {lab_.model.keep(next.state), saturated_sum(here.g, next.edge)};
            if (lab_.model.goal(here.state) && !lab_.facts.maximising) break;
        }
        return way;
    }

    std::size_t pick(const typename lab<V>::expansion& out, std::size_t tries) {
        std::size_t chosen = lab_.random_below(out.children.size());
        std::optional<V> best;
        for (std::size_t i = chosen; tries-- > 0; i = lab_.random_below(out.children.size())) {
            const auto& each = out.children[i];
            const std::optional<V> h = lab_.model.bound(each.state);
            if (!h) continue;
            const V promise = saturated_sum(each.edge, lab_.model.estimate(each.state, *h));
            if (best && !lab_.improves(promise, *best)) continue;
            best = promise;
            chosen = i;
        }
        return chosen;
    }

    lab<V> lab_;
    docket<V> book_{lab_};
    comparison<V> compare_{lab_, book_};
    std::vector<route> starts_ = lab_.starts();
    answer whole_;                  // of the whole problem, under the trusted prunings
    answer best_;                   // the best solution seen anywhere
    std::vector<route> landmarks_;  // some of the states that searches reached
    std::size_t subtree_height_ = 3;
    std::size_t search_height_ = 8;
};

}  // namespace ramify::detail
