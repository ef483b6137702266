// Checks every claim at every state of one subtree, against its atlas with nothing pruned.
#pragma once

#include <ramify/inspect/detail/atlas.hpp>
#include <ramify/inspect/detail/docket.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class V>
class subtree_check {
    using place = typename lab<V>::place;
    using label = typename atlas<V>::label;

public:
    subtree_check(lab<V>& shared, docket<V>& book, const std::vector<route>& roots, std::uint64_t allowance)
        : lab_(shared),
          book_(book),
          roots_(roots),
          allowance_(allowance),
          scope_(shared),
          map_(shared, shared.ends_of(roots), 0, allowance) {
        if (facts_.has_goal) map_.find_best_arrivals();
        if (map_.improving_cycle) note("cycle", "improves the value each time round, somewhere beyond here", 0);
        if (const auto edge = map_.negative) book_.note_negative_edge(route_to(edge->node), edge->ordinal);
        group_by_key();
        check_hooks();
        if (facts_.ranks) check_ranks();
        check_stored_keys();
        if (facts_.has_goal) {
            check_bound();
            check_merges();
            check_rules(book_.trusted & ~lab_.heuristic);
            if ((book_.trusted & lab_.heuristic) != 0) check_rules(book_.trusted);
        } else {
            check_reach();
        }
    }

    [[nodiscard]] std::size_t states() const { return map_.nodes.size(); }
    [[nodiscard]] bool closed() const { return map_.closed; }
    [[nodiscard]] bool exhaustive() const { return map_.closed && !skimped_; }

    // The best solution in the subtree.
    [[nodiscard]] std::optional<std::pair<route, V>> best() const {
        std::uint32_t top = absent;
        for (const std::uint32_t at : map_.roots) {
            if (map_.found[at].value && (top == absent || lab_.improves(*found_total(at), *found_total(top)))) top = at;
        }
        if (top == absent) return std::nullopt;
        return std::pair{map_.finished(route_to(top), top), *found_total(top)};
    }

private:
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(map_.nodes.size()); }
    [[nodiscard]] state_id state_of(std::uint32_t at) const { return map_.nodes[at].state; }
    [[nodiscard]] route route_to(std::uint32_t at) const { return map_.route_to(at, roots_); }

    [[nodiscard]] std::optional<V> total(std::uint32_t at, const label& finish) const {
        return finish.value ? std::optional<V>(saturated_sum(map_.nodes[at].g, *finish.value)) : std::nullopt;
    }
    [[nodiscard]] std::optional<V> found_total(std::uint32_t at) const { return total(at, map_.found[at]); }

    // Whether the finish `real` from node `b` beats the limit `held` from node `a`.
    [[nodiscard]] bool beats(std::uint32_t b, const label& real, std::uint32_t a, const label& held,
                             bool moves_count) const {
        if (!real.value || held.unknown) return false;
        if (lab_.clearly_better(*total(b, real), total(a, held))) return true;
        return moves_count && sums_exactly<V> && real.moves < held.moves &&
               !lab_.improves(*total(a, held), *total(b, real));
    }

    // The values can be equal only if the finding is about the number of moves.
    void explain_tie(charge<V>& made, const label& real, const label& held) const {
        if (lab_.clearly_better(*made.actual, made.claimed)) return;
        made.what += joined({" in ", counted(real.moves, "move"), " rather than ", std::to_string(held.moves)});
    }

    void note(std::string_view hook, std::string what, std::uint32_t at, std::uint32_t rival = absent,
              const std::vector<std::uint32_t>& ordinals = {}) {
        charge<V> made{.rule = hook, .what = std::move(what), .way = route_to(at)};
        made.moves = made.way.steps.size();
        for (const std::uint32_t ordinal : ordinals) made.way.steps.push_back({ordinal, 0});
        if (rival != absent) made.rival = route_to(rival);
        book_.note(std::move(made));
    }

    // ---- Hooks ----

    void check_hooks() {
        const std::uint64_t end = lab_.deadline(4 * allowance_);
        for (std::uint32_t at = 0; at < size(); ++at) {
            if (map_.nodes[at].open) continue;
            if (lab_.past(end)) {
                skimped_ = true;
                return;
            }
            if (const auto found = lab_.model.check_hooks(state_of(at), map_.nodes[at].g, lab_.random(), lab_.work))
                return note(found->hook, std::string(found->what), at, absent, found->ordinals);
        }
    }

    void check_ranks() {
        first_by_hash owners;
        for (std::uint32_t at = 0; at < size(); ++at) {
            const std::size_t rank = lab_.model.rank(state_of(at));
            const auto complain = [&](std::string_view why, std::uint32_t rival) {
                note("rank", joined({"is ", std::to_string(rank), why}), at, rival);
            };
            if (rank >= *facts_.ranks)
                return complain(" here, but ranks() is " + std::to_string(*facts_.ranks), absent);
            const std::uint32_t owner = owners.try_emplace(rank, at).first->second;
            if (group_[owner] != group_[at]) return complain(" both here and for a rival with another key", owner);
        }
    }

    // A key that is kept up move by move must not depend on the way.
    void check_stored_keys() {
        first_by_hash owners;
        for (std::uint32_t at = 0; at < size(); ++at) {
            const auto rest = lab_.model.print_without_key(state_of(at));
            if (!rest) return;
            const std::uint32_t owner = owners.try_emplace(*rest, at).first->second;
            if (group_[owner] != group_[at] && lab_.model.equal(state_of(owner), state_of(at)))
                return note("key", "has drifted: a rival is equal to this state, but has another key", at, owner);
        }
    }

    void check_bound() {
        for (std::uint32_t at = 0; at < size(); ++at) {
            const std::optional<V> real = found_total(at);
            if (!real || !book_.refutes_bound(map_.nodes[at], *real)) continue;
            const route way = route_to(at);
            return book_.convict_bound(map_.nodes[at], map_.finished(way, at), way.steps.size(), *real);
        }
    }

    // ---- Merging ----

    // Numbers each group of equal keys by its first node.
    void group_by_key() {
        first_by_hash firsts;
        for (std::uint32_t at = 0; at < size(); ++at) {
            std::uint32_t first = absent;
            for (std::uint64_t hash = lab_.model.key_hash(state_of(at)); first == absent; ++hash) {
                first = firsts.try_emplace(hash, at).first->second;
                if (first != at && !lab_.model.same_key(state_of(first), state_of(at))) first = absent;
            }
            group_.push_back(first);
        }
    }

    void check_merges() {
        const rule_set rules = book_.trusted & facts_.merging();
        if (rules == 0) return;
        std::vector<std::vector<std::uint32_t>> members(size());
        for (std::uint32_t at = 0; at < size(); ++at) {
            if (!map_.limit[at].unknown) members[group_[at]].push_back(at);
        }
        // Under dominance a group may be huge, and each state then meets a sample of it.
        const std::size_t most = std::max<std::size_t>(16, static_cast<std::size_t>(32 * allowance_ / size()));
        for (std::uint32_t b = 0; b < size(); ++b) {
            const std::vector<std::uint32_t>& rivals = members[group_[b]];
            if (!map_.found[b].value) continue;
            skimped_ = skimped_ || rivals.size() > most;
            const std::size_t stride = 1 + rivals.size() / (most + 1);
            for (std::size_t i = lab_.random_below(stride); i < rivals.size(); i += stride) {
                if (merges_badly(rivals[i], b, rules)) return convict_merge(rivals[i], b, rules);
            }
        }
    }

    bool merges_badly(std::uint32_t a, std::uint32_t b, rule_set rules) {
        lab_.count_comparison();
        const V& arrival = map_.nodes[a].g;
        if (facts_.maximising ? arrival < map_.nodes[b].g : map_.nodes[b].g < arrival) return false;
        return beats(b, map_.found[b], a, map_.limit[a], facts_.has_dominance) &&
               lab_.stands_in(state_of(a), state_of(b), rules);
    }

    void convict_merge(std::uint32_t a, std::uint32_t b, rule_set rules) {
        const route way = route_to(b);
        charge<V> made = book_.bad_merge(map_.finished(way, b), way.steps.size(), route_to(a), total(a, map_.limit[a]),
                                         *found_total(b));
        explain_tie(made, map_.found[b], map_.limit[a]);
        book_.convict(rules, std::move(made));
    }

    // With no goal, what a key can spoil is a census: merging must still reach every key in as few moves.
    void check_reach() {
        const bool is_census = !facts_.valued && !facts_.for_beams && !facts_.has_dominance;
        if (!is_census || (book_.trusted & facts_.duplicates()) == 0 || !roots_.front().steps.empty()) return;
        std::vector<std::optional<V>> reached(size());  // by group
        std::vector<std::uint32_t> queue;
        const auto arrive = [&](std::uint32_t at, const V& g) {
            if (reached[group_[at]]) return;
            reached[group_[at]] = g;
            queue.push_back(at);
        };
        for (const std::uint32_t at : map_.roots) arrive(at, V{});
        std::optional<V> horizon;  // beyond which the merged search was not followed
        for (std::size_t head = 0; head < queue.size() && !horizon; ++head) {
            const std::uint32_t at = queue[head];
            const V g = *reached[group_[at]];
            if (map_.nodes[at].open) horizon = g;
            auto out = std::partition_point(map_.arcs.begin(), map_.arcs.end(), [&](auto& a) { return a.from < at; });
            for (; out != map_.arcs.end() && out->from == at; ++out) arrive(out->to, saturated_sum(g, out->edge));
        }
        for (std::uint32_t at = 0; at < size() && !(horizon && *horizon < map_.nodes[at].g); ++at) {
            const std::optional<V>& merged = reached[group_[at]];
            if (!lab_.clearly_better(map_.nodes[at].g, merged)) continue;
            const route way = route_to(at);
            return book_.convict(facts_.duplicates(), {.what = merged ? "reaches this state late" : "loses this state",
                                                       .way = way,
                                                       .moves = way.steps.size(),
                                                       .claimed = merged,
                                                       .actual = map_.nodes[at].g});
        }
    }

    // ---- The model's own rules ----

    // Whether the rules change what node `at` is worth. `ruled` is their atlas, and has it as this seed.
    [[nodiscard]] bool loses(std::uint32_t at, const atlas<V>& ruled, std::size_t seed, bool exact) const {
        return beats(at, map_.found[at], at, ruled.limit[ruled.roots[seed]], exact);
    }
    [[nodiscard]] bool gains(std::uint32_t at, const atlas<V>& ruled, std::size_t seed) const {
        return beats(at, ruled.found[ruled.roots[seed]], at, map_.limit[at], false);
    }

    // Every state is a start, since a rule about the past must not rest on one way of getting there.
    void check_rules(rule_set rules) {
        rules &= facts_.own_rules();
        const auto has_finish = [](const label& each) { return each.value.has_value(); };
        if (rules == 0 || (!map_.closed && std::none_of(map_.found.begin(), map_.found.end(), has_finish))) return;
        const bool exact = (rules & lab_.heuristic) == 0;
        const atlas<V> ruled(lab_, {map_.nodes.begin(), map_.nodes.end()}, rules, (map_.closed ? 4 : 1) * allowance_);
        skimped_ = skimped_ || !ruled.closed;
        for (std::uint32_t at = 0; at < size(); ++at) {
            const bool lost = loses(at, ruled, at, exact);
            if (!lost && !gains(at, ruled, at)) continue;
            while (lost && map_.found[at].via != absent) {  // on to the state where the move is lost
                const std::uint32_t next = map_.arcs[map_.found[at].via].to;
                if (!loses(next, ruled, next, exact)) break;
                at = next;
            }
            return convict_rules(at, rules, ruled, lost);
        }
    }

    void convict_rules(std::uint32_t at, rule_set rules, const atlas<V>& ruled, bool lost) {
        const bool exact = (rules & lab_.heuristic) == 0;
        const route way = route_to(at);
        const label& held = ruled.limit[ruled.roots[at]];
        charge<V> made;
        if (lost) {
            made = book_.loss(map_.finished(way, at), way.steps.size(), total(at, held), *found_total(at));
            explain_tie(made, map_.found[at], held);
        } else {
            const V invented = *total(at, ruled.found[ruled.roots[at]]);
            made = {.what = joined({"makes up a finish worth ", value_text(invented), " that the model does not have"}),
                    .way = ruled.finished(way, ruled.roots[at]),
                    .moves = way.steps.size(),
                    .claimed = invented,
                    .actual = total(at, map_.limit[at])};
        }
        const auto retry = [&](rule_set fewer) {
            const atlas<V> again(lab_, {map_.nodes[at]}, fewer, 4 * allowance_);
            return (lost ? loses(at, again, 0, exact) : gains(at, again, 0)) ? retrial::fails : retrial::passes;
        };
        book_.convict(book_.culprits(lost ? rules : rules & facts_.rewrites, retry), std::move(made));
    }

    lab<V>& lab_;
    const subject_facts& facts_ = lab_.facts;
    docket<V>& book_;
    const std::vector<route>& roots_;
    std::uint64_t allowance_;
    typename lab<V>::scope scope_;
    atlas<V> map_;
    std::vector<std::uint32_t> group_;
    bool skimped_ = false;  // some check was left unfinished
};

}  // namespace ramify::detail
