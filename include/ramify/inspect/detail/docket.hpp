// The findings so far, and the prunings that are still trusted. One that is found wrong is switched off, so that it is
// reported once and nothing else is blamed for it.
#pragma once

#include <ramify/inspect/detail/lab.hpp>
#include <ramify/inspect/detail/text.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ramify::detail {

// A finding without the problem's types.
template <class V>
struct charge {
    std::string_view rule{};
    std::vector<std::string_view> with{};
    std::string what{};
    route way{};            // to the state, and on from there
    std::size_t moves = 0;  // how much of it leads to the state
    std::optional<route> rival{};
    std::optional<V> claimed{};
    std::optional<V> actual{};
};

// How a set of prunings does on a case that is known to go wrong under all of them.
enum class retrial { passes, fails, undecided };

template <class V>
class docket {
public:
    std::vector<charge<V>> charges;
    rule_set trusted;

    explicit docket(lab<V>& shared) : trusted(shared.chosen), lab_(shared) {}

    // The trusted prunings among `rules` as they can be taken away, the heuristic ones first.
    [[nodiscard]] std::vector<rule_set> suspects(rule_set rules) const {
        std::vector<rule_set> all;
        rules &= trusted;
        for (const rule_set kind : {lab_.heuristic, ~lab_.heuristic}) {
            for (rule_set left = rules & kind & lab_.facts.own_rules(); left != 0; left &= left - 1)
                all.push_back(left & ~(left - 1));
        }
        if ((rules & lab_.facts.merging()) != 0) all.push_back(rules & lab_.facts.merging());
        return all;
    }

    // Those of `rules` without each of which the case passes. If there is none, several are wrong by themselves, and
    // one is set aside.
    template <class Retry>
    [[nodiscard]] rule_set culprits(rule_set rules, const Retry& retry) const {
        for (;;) {
            rule_set needed = 0;
            rule_set spare = 0;
            for (const rule_set each : suspects(rules)) {
                const retrial outcome = retry(rules & ~each);
                if (outcome == retrial::passes) needed |= each;
                if (outcome == retrial::fails) spare = each;
            }
            if (needed != 0) return needed;
            if (spare == 0) return rules & ~lab_.facts.bound();
            rules &= ~spare;
        }
    }

    // Files a charge against the first of `guilty`, and names the others beside it.
    void convict(rule_set guilty, charge<V> made) {
        const std::vector<rule_set> all = guilty == lab_.facts.bound() ? std::vector{guilty} : suspects(guilty);
        if (all.empty()) return;
        made.rule = name_of(all.front());
        for (std::size_t i = 1; i < all.size(); ++i) made.with.push_back(name_of(all[i]));
        trusted &= ~all.front();
        charges.push_back(std::move(made));
    }

    // The same for a hook, which cannot be switched off.
    void note(charge<V> made) {
        const auto same_hook = [&](const charge<V>& old) { return old.rule == made.rule; };
        if (std::none_of(charges.begin(), charges.end(), same_hook)) charges.push_back(std::move(made));
    }

    // `way` leads to the state that the edge leaves.
    void note_negative_edge(route way, std::uint32_t ordinal) {
        const std::size_t moves = way.steps.size();
        way.steps.push_back({ordinal, 0});
        note({.rule = "bound",
              .what = "is missing, but an edge from here is negative",
              .way = std::move(way),
              .moves = moves});
    }

    // `way` ends in a finish worth `actual`, and the state after `moves` of it is held to `claimed`.
    static charge<V> loss(route way, std::size_t moves, const std::optional<V>& claimed, const V& actual,
                          std::string_view verb = "leaves", std::string_view where = "here") {
        std::string what = joined({verb, " ", claimed ? value_text(*claimed) : "no finish", " ", where, "; ",
                                   value_text(actual), " is possible"});
        return {.what = std::move(what), .way = std::move(way), .moves = moves, .claimed = claimed, .actual = actual};
    }

    static charge<V> bad_merge(route way, std::size_t moves, route rival, const std::optional<V>& claimed,
                               const V& actual) {
        charge<V> made = loss(std::move(way), moves, claimed, actual, "drops this state for a rival with",
                              claimed ? "at best" : "at all");
        made.rival = std::move(rival);
        return made;
    }

    // Holds bound() to a finish that is known from the state.
    bool refutes_bound(const typename lab<V>::place& at, const V& total) const {
        return (trusted & lab_.facts.bound()) != 0 && lab_.facts.has_bound && lab_.clearly_better(total, promise(at));
    }

    void convict_bound(const typename lab<V>::place& at, route way, std::size_t moves, const V& total) {
        convict(lab_.facts.bound(), loss(std::move(way), moves, promise(at), total, "allows"));
    }

private:
    [[nodiscard]] std::optional<V> promise(const typename lab<V>::place& at) const {
        const std::optional<V> h = lab_.model.bound(at.state);
        return h ? std::optional<V>(saturated_sum(at.g, *h)) : std::nullopt;
    }

    // Merging goes by the name of dominance where that is on.
    [[nodiscard]] std::string_view name_of(rule_set suspect) const {
        return lab_.facts.prunings[static_cast<std::size_t>(63 - std::countl_zero(suspect))].name;
    }

    lab<V>& lab_;
};

}  // namespace ramify::detail
