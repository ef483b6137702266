#include "common/inspector.hpp"

#include <algorithm>
#include <iostream>
#include <limits>
#include <sstream>
#include <utility>

namespace common {
namespace {

constexpr std::uint64_t most_work = 1'000'000'000;

/// A move's JSON without the quotes, which people do not need.
std::vector<std::string> in_words(const std::vector<std::any>& moves, const Outcome& outcome) {
    std::vector<std::string> words;
    for (const std::any& move : moves) std::erase(words.emplace_back(outcome.write_move(move).text()), '"');
    return words;
}

}  // namespace

void Inspector::add_flags(Command& command) {
    command.flag("--audit", audit_, "Look for counterexamples to the model and to the prunings that are on");
    command.number("--audit-work", audit_settings_.work, 1, most_work, "About how many edges an audit looks at");
    command.number("--audit-seed", audit_settings_.seed, 0, std::numeric_limits<std::uint32_t>::max(),
                   "Chooses what --audit and --suggest sample");
    command.flag("--suggest", suggest_, "Look for a smaller key, resources and redundant pairs of moves");
    command.flag("--ablate", ablate_, "Measure what each pruning saves; a run gets 1 s unless --time-limit is given");
    command.choice("--ablate-subsets", subsets_, {"switched", "alone", "all"}, "Which sets of prunings to run");
    command.choice("--ablate-format", format_, {"table", "markdown", "csv", "svg", "anytime-svg"},
                   "How to print the measurements");
}

void Inspector::begin() {
    if (int{audit_} + int{ablate_} + int{suggest_} > 1)
        throw InputError("--audit, --ablate and --suggest cannot be given together");
    unreported_ = true;
}

ramify::ablate_settings Inspector::ablate_settings() const {
    if (subsets_ == "all") return {.subsets = ramify::subsets::all};
    return {.subsets = subsets_ == "alone" ? ramify::subsets::each_alone : ramify::subsets::each_switched};
}

void Inspector::report(const Outcome& outcome, bool json) {
    // A program may know that there is no solution without a search, and then there is nothing to inspect.
    const bool searched = std::exchange(unreported_, false);
    if (!searched && outcome.status != ramify::status::infeasible) {
        throw InputError("--audit, --ablate and --suggest do not go with these options");
    }
    if (suggest_ && searched) print_suggestions(outcome, json);
    if (!audit_) return;
    clear_progress();
    if (json) {
        std::cout << audit_json(outcome).text();
    } else {
        std::cout << printable(outcome.name) << ": " << (searched ? audit_text(outcome) : "no search to audit");
    }
    std::cout << '\n' << std::flush;
    any_finding_ = any_finding_ || !findings_.empty();
    any_unfinished_ = any_unfinished_ || checked_.stopped != ramify::stopped::finished;
    findings_.clear();
    checked_ = {};
}

void Inspector::print_suggestions(const Outcome& outcome, bool json) {
    clear_progress();
    any_unfinished_ = any_unfinished_ || suggested_.stopped != ramify::stopped::finished;
    if (!json) {
        std::cout << printable(outcome.name) << ": " << suggested_ << std::flush;
        return;
    }
    const auto resource = [](const auto& each) {
        return Json::object({{"field", each.field}, {"more_is_better", each.more_is_better}});
    };
    const auto pair = [&](const auto& each) { return Json::array(Moves{each.first, each.second}, outcome.write_move); };
    std::cout << Json::object({{"name", outcome.name},
                               {"ignorable", Json::array(suggested_.ignorable)},
                               {"resources", Json::array(suggested_.resources, resource)},
                               {"move_pairs", Json::array(suggested_.move_pairs, pair)},
                               {"proved", suggested_.proved},
                               {"code", suggested_.code}})
                     .text()
              << '\n'
              << std::flush;
}

Json Inspector::audit_json(const Outcome& outcome) const {
    const auto to_json = [&](const Finding& found) {
        return Json::object({{"rule", found.rule},
                             {"moves", Json::array(found.moves, outcome.write_move)},
                             {"claimed", found.claimed},
                             {"actual", found.actual},
                             {"with", Json::array(found.with)},
                             {"what", found.what},
                             {"onward", Json::array(found.onward, outcome.write_move)},
                             {"rival", found.has_rival ? Json::array(found.rival, outcome.write_move) : Json()}});
    };
    return Json::object({{"name", outcome.name},
                         {"findings", Json::array(findings_, to_json)},
                         {"checked", checked_.states},
                         {"subtrees", checked_.subtrees},
                         {"solved", checked_.solved},
                         {"exhaustive", checked_.exhaustive},
                         {"stopped", to_string(checked_.stopped)}});
}

std::string Inspector::audit_text(const Outcome& outcome) const {
    ramify::audit_report<int, int, std::string> report{.checked = checked_};
    for (const Finding& found : findings_) {
        auto& shown = report.findings.emplace_back();
        shown.rule = found.rule;
        shown.with = found.with;
        shown.what = found.what;
        shown.moves = in_words(found.moves, outcome);
        shown.onward.moves = in_words(found.onward, outcome);
        shown.rival = {std::vector<int>(found.has_rival ? 1 : 0), in_words(found.rival, outcome)};
    }
    std::ostringstream text;
    text << report;
    return text.str();
}

int Inspector::finish(bool json) const {
    if (ablate_) {
        clear_progress();
        std::cout << (json                                                 ? measured_.json()
                      : format_ == "markdown"                              ? measured_.markdown()
                      : format_ == "csv"                                   ? measured_.csv()
                      : format_ == "svg"                                   ? measured_.svg()
                      : format_ == "anytime-svg" && measured_.problems > 0 ? measured_.anytime_svg()
                                                                           : measured_.table());
    }
    if (any_finding_) return exit_failed;
    return any_unfinished_ || interrupted() ? exit_unanswered : exit_answered;
}

}  // namespace common
