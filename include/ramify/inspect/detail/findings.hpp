// The findings so far, and the prunings that are still trusted. A pruning that is found wrong is switched off, so that
// it is reported once and no other is blamed for its effects.
#pragma once

#include <ramify/inspect/detail/audit_context.hpp>
#include <ramify/inspect/detail/text.hpp>

#include <bit>

namespace ramify::detail {

// A ramify::finding without the problem's types.
//
//     path:   start --(`depth` steps)--> the state where the claim fails --(the other steps)--> what shows it
template <class V>
struct erased_finding {
    ordinal_path path;
    std::size_t depth = path.steps.size();
    std::optional<V> claimed{}, actual{};
    std::optional<ordinal_path> rival{};
    std::string what{};
    std::string_view rule{};
    std::vector<std::string_view> with{};
    pruning_set blamed = 0;  // the prunings that `rule` and `with` name

    // Sets `what` for a finish worth `actual` that a pruning loses.
    erased_finding& describe_loss(std::string_view verb = "leaves", std::string_view where = "here") {
        what = joined({verb, " ", claimed ? value_text(*claimed) : "no finish", " ", where, "; ", value_text(*actual),
                       " is possible"});
        return *this;
    }
    erased_finding& describe_merge() {
        return describe_loss("drops this state for a rival with", claimed ? "at best" : "at all");
    }
};

// The result of running a failing case again with fewer prunings.
enum class rerun_result { passes, fails, undecided };

template <class V>
class findings {
public:
    std::vector<erased_finding<V>> list;
    pruning_set trusted;

    explicit findings(audit_context<V>& context) : trusted(context.enabled), context_(context) {}

    // Splits the trusted ones of `prunings`, except the bound, into the units that can be switched off: each heuristic
    // rule, then each exact rule, then duplicates and dominance together.
    [[nodiscard]] std::vector<pruning_set> units_of(pruning_set prunings) const {
        std::vector<pruning_set> units;
        prunings &= trusted;
        for (const pruning_set kind : {context_.heuristic, ~context_.heuristic}) {
            for (pruning_set left = prunings & kind & info_.rules(); left != 0; left &= left - 1)
                units.push_back(left & ~(left - 1));
        }
        if ((prunings & info_.merging()) != 0) units.push_back(prunings & info_.merging());
        return units;
    }

    // Delta debugging: returns those of `prunings` without each of which a failing case passes. If there is none, then
    // several are wrong independently, so it leaves one out and tries again.
    [[nodiscard]] pruning_set isolate(pruning_set prunings, const std::invocable<pruning_set> auto& rerun) const {
        for (;;) {
            pruning_set needed = 0;
            pruning_set unneeded = 0;
            for (const pruning_set unit : units_of(prunings)) {
                const rerun_result outcome = rerun(prunings & ~unit);
                if (outcome == rerun_result::passes) needed |= unit;
                if (outcome == rerun_result::fails) unneeded = unit;
            }
            if (needed != 0) return needed;
            if (unneeded == 0) return prunings & ~info_.bound();
            prunings &= ~unneeded;
        }
    }

    // Blames the first unit of `wrong` and switches it off. The others are named in `with`.
    void report_pruning(pruning_set wrong, erased_finding<V> found) {
        const std::vector<pruning_set> units = wrong == info_.bound() ? std::vector{wrong} : units_of(wrong);
        if (units.empty()) return;
        found.rule = name_of(units.front());
        for (std::size_t i = 1; i < units.size(); ++i) found.with.push_back(name_of(units[i]));
        found.blamed = wrong;
        trusted &= ~units.front();
        list.push_back(std::move(found));
    }

    // `path` leads to the state of the mismatch. A hook cannot be switched off, so only its first finding is kept.
    void report_hook(const hook_mismatch& mismatch, ordinal_path path, std::optional<ordinal_path> rival = {}) {
        if (std::ranges::count(list, mismatch.hook, &erased_finding<V>::rule) > 0) return;
        erased_finding<V> found{.path = std::move(path), .rival = std::move(rival), .rule = mismatch.hook};
        found.what = mismatch.what;
        found.path.steps.insert(found.path.steps.end(), mismatch.steps.begin(), mismatch.steps.end());
        list.push_back(std::move(found));
    }

    // `path` leads to the state that the edge leaves.
    void report_negative_edge(ordinal_path path, std::uint32_t ordinal) {
        report_hook({"bound", "is missing, but an edge from here is negative", {{ordinal}}}, std::move(path));
    }

    // Reports bound() if a solution worth `actual` through this state beats it. Only then is `locate` called, for the
    // finding's path and depth.
    void check_bound(const reached_state<V>& s, const V& actual, const std::invocable auto& locate) {
        if ((trusted & info_.bound()) == 0 || !info_.has_bound) return;
        std::optional<V> f = context_.model.bound(s.state);
        if (f) f = saturated_sum(s.g, *f);
        if (!context_.clearly_better(actual, f)) return;
        erased_finding<V> found = locate();
        found.claimed = f;
        found.actual = actual;
        report_pruning(info_.bound(), found.describe_loss("allows"));
    }

private:
    // The unit of duplicates and dominance is named after dominance, its higher bit.
    [[nodiscard]] std::string_view name_of(pruning_set unit) const {
        return info_.prunings[static_cast<std::size_t>(63 - std::countl_zero(unit))].name;
    }

    audit_context<V>& context_;
    const model_info& info_ = context_.info;
};

}  // namespace ramify::detail
