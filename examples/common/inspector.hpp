// --audit, --ablate and --suggest: what an example does with a problem instead of solving it.
#pragma once

#include <any>
#include <ramify/inspect/ablate.hpp>
#include <ramify/inspect/audit.hpp>
#include <ramify/inspect/suggest.hpp>
#include <string>
#include <vector>

#include "common/monitor.hpp"
#include "common/outcome.hpp"
#include "common/program.hpp"

namespace common {

/// A problem is inspected where it would be solved, and printed where it would be reported: only then are its name
/// and the way to write its moves known.
class Inspector {
public:
    void add_flags(Command& command);

    bool wanted() const { return audit_ || ablate_ || suggest_; }

    /// `search(problem, options [, callback])` runs the chosen driver.
    template <class Problem>
    void inspect(const Problem& problem, const auto& search, const ramify::options& options) {
        begin();
        if (ablate_) {
            if (!interrupted()) measured_ += ramify::ablate(search, problem, ablate_settings(), options);
            return;
        }
        if (suggest_) return keep(ramify::suggest(problem, {.seed = audit_settings_.seed}, options));
        const auto report = ramify::audit(problem, audit_settings_, options);
        checked_ = report.checked;
        for (const auto& found : report.findings) {
            findings_.push_back({found.rule, found.with, found.what, found.claimed, found.actual, erased(found.moves),
                                 erased(found.onward.moves), erased(found.rival.moves), !found.rival.path.empty()});
        }
    }

    /// Prints the audit, or the suggestions, for the problem that was inspected last.
    void report(const Outcome& outcome, bool json);

    /// Prints the ablation of all the problems, and returns the exit status.
    int finish(bool json) const;

private:
    using Moves = std::vector<std::any>;

    struct Finding {
        std::string rule;
        std::vector<std::string> with;
        std::string what;
        Json claimed, actual;
        Moves moves, onward, rival;
        bool has_rival;
    };

    static Moves erased(const auto& moves) { return Moves(moves.begin(), moves.end()); }

    template <class Move>
    void keep(const ramify::suggestions<Move>& found) {
        suggested_ = {found.ignorable, {}, {}, found.proved, found.stopped, found.explanation, found.code};
        for (const auto& each : found.resources) suggested_.resources.push_back({each.field, each.more_is_better});
        for (const auto& each : found.move_pairs) suggested_.move_pairs.push_back({each.first, each.second, each.kind});
    }

    void begin();
    void print_suggestions(const Outcome& outcome, bool json);
    ramify::ablate_settings ablate_settings() const;
    Json audit_json(const Outcome& outcome) const;
    std::string audit_text(const Outcome& outcome) const;

    bool audit_ = false;
    bool ablate_ = false;
    bool suggest_ = false;
    ramify::audit_settings audit_settings_;
    std::string subsets_ = "switched";
    std::string format_ = "table";

    bool unreported_ = false;
    std::vector<Finding> findings_;
    ramify::audit_coverage checked_;
    bool any_finding_ = false;
    bool any_unfinished_ = false;
    ramify::ablation measured_;
    ramify::suggestions<std::any> suggested_;
};

}  // namespace common
