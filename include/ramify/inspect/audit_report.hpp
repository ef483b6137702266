// What an audit found, and its text form.
#pragma once

#include <ramify/inspect/detail/text.hpp>
#include <ramify/result.hpp>

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace ramify {

// A counterexample. `path` and `moves` lead from a start to the state where a claim fails.
template <class State, class Value = int, class Move = no_move>
struct finding : line<State, Move> {
    std::string rule{};               // the pruning or the hook at fault
    std::vector<std::string> with{};  // other prunings, if it is wrong here only together with them
    std::string what{};               // such as "leaves 7 here; 8 is possible"
    std::optional<Value> claimed{};   // of a whole path, from the start; empty for no finish, and for a hook
    std::optional<Value> actual{};
    line<State, Move> onward{};  // from that state: the finish worth `actual`, or the moves that show a hook's fault
    line<State, Move> rival{};   // from a start: the state that it was confused with, if any
    std::optional<std::uint64_t> problem{};  // of several: its index in the range, or its seed
};

// How much an audit checked.
struct audit_coverage {
    std::uint64_t states = 0;  // in all subtrees
    std::uint64_t subtrees = 0;
    std::uint64_t whole_subtrees = 0;  // those followed to their ends
    bool solved = false;               // the whole problem was solved, and compared with searches without each pruning
    bool exhaustive = false;           // every claim was checked at every reachable state
    ramify::stopped stopped = ramify::stopped::finished;
    std::uint64_t problems = 1;
};

namespace detail {

inline std::string coverage_text(const audit_coverage& checked) {
    const std::string of_all = checked.problems == 1 ? "" : " of " + counted(checked.problems, "problem");
    if (checked.exhaustive)
        return joined({"proved: no finding in all ", counted(checked.states, "reachable state"), of_all});
    return joined({"no finding in ", counted(checked.states, "state"), " of ", counted(checked.subtrees, "subtree"),
                   " (", with_commas(checked.whole_subtrees), " searched to the end)", of_all,
                   checked.solved ? ", nor in solving the whole problem" : "", "; not exhaustive"});
}

inline std::string unfinished_text(const audit_coverage& checked) {
    return joined({"the audit did not finish: stopped (", to_string(checked.stopped), ") after ",
                   counted(checked.states, "state")});
}

// Lists the moves of a line or, for a model without a move_type, its states.
template <class State, class Move>
std::string line_text(const line<State, Move>& shown) {
    std::string text;
    for (const auto& move : shown.moves) text += ' ' + value_text(move);
    if (text.empty() && shown.path.size() > 1) {
        for (const auto& state : shown.path) text += (text.empty() ? " " : " -> ") + value_text(state);
    }
    return escaped(text);
}

template <class State, class Value, class Move>
std::string finding_text(const finding<State, Value, Move>& found) {
    std::string text = found.rule;
    for (const std::string& other : found.with) text += ", together with " + other;
    text = escaped(joined({text, found.with.empty() ? " " : ", ", found.what}));
    const auto from_start = [](const std::string& shown) { return shown.empty() ? " the start" : shown; };
    if (found.problem) text += "\n  in:     problem " + std::to_string(*found.problem);
    text += "\n  here:  " + from_start(line_text(found));
    if (const std::string onward = line_text(found.onward); !onward.empty()) text += "\n  then:  " + onward;
    if (!found.rival.path.empty()) text += "\n  rival: " + from_start(line_text(found.rival));
    return text;
}

}  // namespace detail

// Converts to true if it ran to its end and found nothing, so that it can be the condition of a test.
template <class State, class Value = int, class Move = no_move>
struct audit_report {
    std::vector<finding<State, Value, Move>> findings{};
    audit_coverage checked{};

    explicit operator bool() const { return findings.empty() && checked.stopped == stopped::finished; }

    // Why it converts to false, in words. Empty if it does not.
    [[nodiscard]] std::string complaints() const {
        std::string text;
        for (const auto& each : findings) text += (text.empty() ? "" : "\n") + detail::finding_text(each);
        if (checked.stopped == stopped::finished) return text;
        return detail::joined({text, text.empty() ? "" : "\n", detail::unfinished_text(checked)});
    }

    friend std::ostream& operator<<(std::ostream& out, const audit_report& report) {
        return out << (report ? detail::coverage_text(report.checked) : report.complaints());
    }
};

}  // namespace ramify
