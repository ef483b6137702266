// Checks every hook and pruning at every state of one subtree, against its reference subgraph with nothing pruned.
#pragma once

#include <numeric>
#include <ramify/inspect/detail/findings.hpp>
#include <ramify/inspect/detail/reference_subgraph.hpp>

namespace ramify::detail {

template <class V>
class subtree_check {
    using label = typename reference_subgraph<V>::label;

public:
    subtree_check(audit_context<V>& context, findings<V>& found, const ordinal_paths& roots, std::uint64_t max_work)
        : context_(context), findings_(found), roots_(roots), max_work_(max_work) {
        if (info_.has_goal) graph_.use_best_paths();
        if (graph_.has_improving_cycle)
            findings_.report_hook({"cycle", "improves the value each time round, somewhere beyond here"}, path_to(0));
        if (const auto edge = graph_.negative_edge) findings_.report_negative_edge(path_to(edge->first), edge->second);
        group_by_key();
        sort_by_size();
        check_hooks();
        if (info_.ranks) check_ranks();
        check_stored_keys();
        if (info_.has_goal) {
            check_bound();
            check_merges();
            check_rules(findings_.trusted & ~context_.heuristic);
            if ((findings_.trusted & context_.heuristic) != 0) check_rules(findings_.trusted);
        } else {
            check_reachability();
        }
    }

    [[nodiscard]] std::uint32_t size() const { return graph_.size(); }
    [[nodiscard]] bool complete() const { return graph_.complete; }
    [[nodiscard]] bool exhaustive() const { return graph_.complete && !skipped_checks_; }

    // The best solution in the subtree, and its value.
    [[nodiscard]] std::optional<std::pair<ordinal_path, V>> best_solution() const {
        std::uint32_t best = absent;
        for (const std::uint32_t at : graph_.root_nodes) {
            if (best_total(at) && (best == absent || context_.improves(*best_total(at), *best_total(best)))) best = at;
        }
        if (best == absent) return std::nullopt;
        return std::pair{graph_.with_best_finish(path_to(best), best), *best_total(best)};
    }

private:
    [[nodiscard]] state_id state_of(std::uint32_t at) const { return graph_.nodes[at].state; }
    [[nodiscard]] const V& g_of(std::uint32_t at) const { return graph_.nodes[at].g; }
    [[nodiscard]] ordinal_path path_to(std::uint32_t at) const { return graph_.path_to(at, roots_); }

    // The value of the whole path from a start to node `at` and on through `finish`.
    [[nodiscard]] std::optional<V> total(std::uint32_t at, const label& finish) const {
        return finish.value ? std::optional<V>(saturated_sum(g_of(at), *finish.value)) : std::nullopt;
    }
    [[nodiscard]] std::optional<V> best_total(std::uint32_t at) const { return total(at, graph_.best_finish[at]); }

    // Whether `finish` from node `a` beats `bound` from node `b`: in value or, if moves count, in moves at equal value.
    [[nodiscard]] bool beats(std::uint32_t a, const label& finish, std::uint32_t b, const label& bound,
                             bool moves_count) const {
        if (!finish.value || bound.unbounded) return false;
        if (context_.clearly_better(*total(a, finish), total(b, bound))) return true;
        return moves_count && sums_exactly<V> && finish.moves < bound.moves &&
               !context_.improves(*total(b, bound), *total(a, finish));
    }

    // A finding at a node, whose path goes on along the node's best finish.
    [[nodiscard]] erased_finding<V> finding_at(std::uint32_t at, const std::optional<V>& claimed = {}) const {
        const ordinal_path path = path_to(at);
        return {graph_.with_best_finish(path, at), path.steps.size(), claimed, best_total(at)};
    }

    // If the two values are equal, the finding is about the number of moves, and must say so.
    void explain_tie(erased_finding<V>& found, std::uint32_t at, const label& bound) const {
        if (context_.clearly_better(*found.actual, found.claimed)) return;
        const std::string moves = counted(graph_.best_finish[at].moves, "move");
        found.what += joined({" in ", moves, " rather than ", std::to_string(bound.moves)});
    }

    // Fills `key_group_`. Keys whose hashes collide are kept apart by trying the next hash value.
    void group_by_key() {
        hash_map<std::uint64_t, std::uint32_t> by_hash;
        for (std::uint32_t at = 0; at < size(); ++at) {
            std::uint32_t first = absent;
            for (std::uint64_t hash = model_.key_hash(state_of(at)); first == absent; ++hash) {
                first = by_hash.try_emplace(hash, at).first->second;
                if (first != at && !model_.same_key(state_of(first), state_of(at))) first = absent;
            }
            key_group_.push_back(first);
        }
    }

    // Each check reports the first node that fails it, and that should make the shortest finding.
    void sort_by_size() {
        by_size_.resize(size());
        std::iota(by_size_.begin(), by_size_.end(), 0U);
        std::ranges::sort(by_size_, {}, [&](auto at) {
            return std::pair{graph_.nodes[at].depth + graph_.best_finish[at].moves, at};
        });
    }

    // ---- Hooks ----

    void check_hooks() {
        const std::uint64_t end = context_.work_end(4 * max_work_);
        for (std::uint32_t at = 0; at < size(); ++at) {
            if (graph_.nodes[at].on_frontier) continue;
            if (context_.must_stop(end)) {
                skipped_checks_ = true;
                return;
            }
            if (const auto mismatch = model_.check_hooks(graph_.nodes[at], context_.random(), context_.work))
                return findings_.report_hook(*mismatch, path_to(at));
        }
    }

    void check_ranks() {
        hash_map<std::uint64_t, std::uint32_t> by_rank;
        for (std::uint32_t at = 0; at < size(); ++at) {
            const std::size_t rank = model_.rank(state_of(at));
            const auto report = [&](std::string_view why, std::optional<ordinal_path> rival = {}) {
                findings_.report_hook({"rank", joined({"is ", std::to_string(rank), why})}, path_to(at),
                                      std::move(rival));
            };
            if (rank >= *info_.ranks) return report(" here, but ranks() is " + std::to_string(*info_.ranks));
            const std::uint32_t first = by_rank.try_emplace(rank, at).first->second;
            if (key_group_[first] != key_group_[at])
                return report(" both here and for a rival with another key", path_to(first));
        }
    }

    // A key that is updated move by move, such as a Zobrist hash, must not depend on the path that was taken.
    void check_stored_keys() {
        hash_map<std::uint64_t, std::uint32_t> by_hash;
        for (std::uint32_t at = 0; at < size(); ++at) {
            const auto hash = model_.hash_without_key(state_of(at));
            if (!hash) return;
            const std::uint32_t first = by_hash.try_emplace(*hash, at).first->second;
            if (key_group_[first] == key_group_[at] || !model_.equal(state_of(first), state_of(at))) continue;
            return findings_.report_hook({"key", "has drifted: a rival is equal to this state, but has another key"},
                                         path_to(at), path_to(first));
        }
    }

    void check_bound() {
        for (const std::uint32_t at : by_size_) {
            if (best_total(at))
                findings_.check_bound(graph_.nodes[at], *best_total(at), [&] { return finding_at(at); });
        }
    }

    // ---- Duplicates and dominance ----

    // Compares the states of each key in pairs. Under dominance a group may be huge, and is then only sampled.
    void check_merges() {
        const pruning_set merging = findings_.trusted & info_.merging();
        if (merging == 0) return;
        std::vector<std::vector<std::uint32_t>> groups(size());
        for (std::uint32_t at = 0; at < size(); ++at) {
            if (!graph_.finish_bound[at].unbounded) groups[key_group_[at]].push_back(at);
        }
        const std::size_t max_compared = std::max<std::size_t>(16, static_cast<std::size_t>(32 * max_work_ / size()));
        for (const std::uint32_t at : by_size_) {
            if (!graph_.best_finish[at].value) continue;
            const std::vector<std::uint32_t>& group = groups[key_group_[at]];
            skipped_checks_ = skipped_checks_ || group.size() > max_compared;
            const std::size_t stride = 1 + group.size() / (max_compared + 1);
            for (std::size_t i = context_.random_below(stride); i < group.size(); i += stride) {
                if (check_merge(at, group[i], merging)) return;
            }
        }
    }

    // Reports, and returns true, if a search would drop node `at` for a rival that cannot finish as well.
    bool check_merge(std::uint32_t at, std::uint32_t rival, pruning_set merging) {
        context_.count_comparison();
        const label& bound = graph_.finish_bound[rival];
        if (info_.maximising ? g_of(rival) < g_of(at) : g_of(at) < g_of(rival)) return false;
        if (!beats(at, graph_.best_finish[at], rival, bound, info_.has_dominance)) return false;
        if (!context_.replaces(state_of(rival), state_of(at), merging)) return false;
        erased_finding<V> found = finding_at(at, total(rival, bound));
        found.rival = path_to(rival);
        explain_tie(found.describe_merge(), at, bound);
        findings_.report_pruning(merging, std::move(found));
        return true;
    }

    // A model with no goal, values, dominance or beam hooks is meant for `explore`. So a breadth-first search from the
    // starts that expands one state for each key must reach every key in as few moves as the graph does.
    void check_reachability() {
        const bool for_explore = !info_.valued && !info_.has_score_or_stage && !info_.has_dominance;
        if (!for_explore || (findings_.trusted & info_.duplicates()) == 0 || !roots_.front().steps.empty()) return;
        std::vector<std::optional<V>> distance(size());  // by key group
        std::vector<std::uint32_t> queue;
        const auto reach = [&](std::uint32_t at, const V& g) {
            if (distance[key_group_[at]]) return;
            distance[key_group_[at]] = g;
            queue.push_back(at);
        };
        for (const std::uint32_t at : graph_.root_nodes) reach(at, V{});
        std::optional<V> horizon;  // the distance at which the search met the frontier: nothing beyond it is known
        for (std::size_t next = 0; next < queue.size() && !horizon; ++next) {
            const std::uint32_t at = queue[next];
            const V g = *distance[key_group_[at]];
            if (graph_.nodes[at].on_frontier) horizon = g;
            for (const auto& out : graph_.arcs_from(at)) reach(out.to, saturated_sum(g, out.edge));
        }
        for (std::uint32_t at = 0; at < size() && !(horizon && *horizon < g_of(at)); ++at) {
            const std::optional<V>& merged = distance[key_group_[at]];
            if (!context_.clearly_better(g_of(at), merged)) continue;
            const char* what = merged ? "reaches this state late" : "loses this state";
            return findings_.report_pruning(info_.duplicates(),
                                            {.path = path_to(at), .claimed = merged, .actual = g_of(at), .what = what});
        }
    }

    // ---- The model's rules ----

    // Whether the rules make node `at` worth less, or more. `pruned` is built with them on, and has it as this root.
    [[nodiscard]] bool loses(std::uint32_t at, const reference_subgraph<V>& pruned, std::size_t root,
                             bool exact) const {
        return beats(at, graph_.best_finish[at], at, pruned.finish_bound[pruned.root_nodes[root]], exact);
    }
    [[nodiscard]] bool gains(std::uint32_t at, const reference_subgraph<V>& pruned, std::size_t root) const {
        return beats(at, pruned.best_finish[pruned.root_nodes[root]], at, graph_.finish_bound[at], false);
    }

    // Builds a second graph with the rules on, and compares each state's finishes. Every state is a root of it, since
    // a rule that reads the previous move must not depend on one particular path to a state.
    void check_rules(pruning_set rules) {
        rules &= info_.rules();
        const auto has_value = [](const label& finish) { return finish.value.has_value(); };
        if (rules == 0 || (!complete() && std::ranges::none_of(graph_.best_finish, has_value))) return;
        const bool exact = (rules & context_.heuristic) == 0;
        const reference_subgraph<V> pruned(context_, {graph_.nodes.begin(), graph_.nodes.end()}, rules,
                                           (complete() ? 4 : 1) * max_work_);
        skipped_checks_ = skipped_checks_ || !pruned.complete;
        for (std::uint32_t at : by_size_) {
            const bool lost = loses(at, pruned, at, exact);
            if (!lost && !gains(at, pruned, at)) continue;
            while (lost && graph_.best_finish[at].via != absent) {  // go on to the last state that loses this finish
                const std::uint32_t next = graph_.arcs[graph_.best_finish[at].via].to;
                if (!loses(next, pruned, next, exact)) break;
                at = next;
            }
            const auto rerun = [&](pruning_set fewer) {
                const reference_subgraph<V> again(context_, {graph_.nodes[at]}, fewer, 4 * max_work_);
                const bool fails = lost ? loses(at, again, 0, exact) : gains(at, again, 0);
                return fails ? rerun_result::fails : rerun_result::passes;
            };
            const erased_finding<V> found = lost ? lost_finish(at, pruned) : invented_finish(at, pruned);
            return findings_.report_pruning(findings_.isolate(lost ? rules : rules & info_.rewrites, rerun), found);
        }
    }

    [[nodiscard]] erased_finding<V> lost_finish(std::uint32_t at, const reference_subgraph<V>& pruned) const {
        const label& bound = pruned.finish_bound[pruned.root_nodes[at]];
        erased_finding<V> found = finding_at(at, total(at, bound));
        explain_tie(found.describe_loss(), at, bound);
        return found;
    }

    [[nodiscard]] erased_finding<V> invented_finish(std::uint32_t at, const reference_subgraph<V>& pruned) const {
        const ordinal_path path = path_to(at);
        const V invented = *total(at, pruned.best_finish[pruned.root_nodes[at]]);
        return {.path = pruned.with_best_finish(path, pruned.root_nodes[at]),
                .depth = path.steps.size(),
                .claimed = invented,
                .actual = total(at, graph_.finish_bound[at]),
                .what = joined({"makes up a finish worth ", value_text(invented), " that the model does not have"})};
    }

    audit_context<V>& context_;
    erased_model<V>& model_ = context_.model;
    const model_info& info_ = context_.info;
    findings<V>& findings_;
    const ordinal_paths& roots_;
    std::uint64_t max_work_;
    typename erased_model<V>::scope scope_{model_};
    reference_subgraph<V> graph_{context_, context_.last_states(roots_), 0, max_work_};
    std::vector<std::uint32_t> key_group_;  // for each node, the first node with the same key
    std::vector<std::uint32_t> by_size_;    // the nodes, by the moves to them plus those of their best finish
    bool skipped_checks_ = false;           // some check was sampled or ran out of work
};

}  // namespace ramify::detail
