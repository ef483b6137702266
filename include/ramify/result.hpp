#pragma once

#include <ramify/error.hpp>
#include <ramify/value.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ramify {

// `optimal` and `infeasible` are proofs; the other two are not.
enum class status { unknown, feasible, optimal, infeasible };

enum class stopped { finished, time_limit, memory_limit, node_limit, gap, cancelled };

constexpr std::string_view to_string(status value) {
    constexpr std::array names{"unknown", "feasible", "optimal", "infeasible"};
    return names[static_cast<std::size_t>(value)];
}

constexpr std::string_view to_string(stopped value) {
    constexpr std::array names{"finished", "time_limit", "memory_limit", "node_limit", "gap", "cancelled"};
    return names[static_cast<std::size_t>(value)];
}

template <class Traits, class Enum>
    requires std::same_as<Enum, status> || std::same_as<Enum, stopped>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, Enum value) {
    return out << to_string(value);
}

// Totals since the search was made or reset.
struct stats {
    struct pruning {
        std::string_view name;
        bool exact = true;
        bool on = true;
        std::uint64_t hits = 0;
    };

    std::uint64_t expanded = 0;
    std::uint64_t generated = 0;
    std::vector<pruning> prunings{};  // the model's own, then the built-in ones
    std::size_t peak_bytes = 0;       // the library's storage, without what states own on the heap
    double seconds = 0;
    unsigned threads = 1;                       // how many the driver could use: 1 if it has no parallel form
    std::span<const std::string_view> hooks{};  // the names of the hooks that were found
    std::string checkpoint_error{};             // why the last checkpoint could not be written; empty if it was

    [[nodiscard]] std::uint64_t hits(std::string_view name) const {
        for (const pruning& each : prunings) {
            if (each.name == name) return each.hits;
        }
        throw error("no pruning is named '" + std::string(name) + "'");
    }
};

// The move of a model that declares no move_type.
struct no_move {
    friend bool operator==(no_move, no_move) = default;
};

// The states from a start onwards, and the moves between them (none without a move_type).
template <class State, class Move = no_move>
struct line {
    std::vector<State> path{};
    std::vector<Move> moves{};
};

// `path` and `moves` are those of the best solution found.
template <class State, class Value = int, class Move = no_move>
struct result : line<State, Move> {
    ramify::status status = ramify::status::unknown;
    ramify::stopped stopped = ramify::stopped::finished;
    std::optional<Value> value{};
    std::optional<Value> bound{};  // no solution is better than this
    line<State, Move> closest{};   // with no solution: the way to the most promising state
    ramify::stats stats{};

    explicit operator bool() const { return value.has_value(); }
};

// Such as "feasible, value 12, bound 9, 4000 expanded, stopped by time_limit". It serves the results of all drivers.
template <class Traits, class Result>
    requires requires(Result found) {
        { found.stats } -> std::same_as<stats&>;
        { found.stopped } -> std::same_as<stopped&>;
    }
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const Result& found) {
    if constexpr (requires { found.status; }) out << found.status << ", ";
    if constexpr (requires { found.layers; }) out << found.table.size() << " states, ";
    if constexpr (requires { found.proved; }) out << found.lines.size() << " paths, ";
    if constexpr (requires { out << *found.value; }) {
        if (found.value) out << "value " << detail::printable(*found.value) << ", ";
        if (found.bound && found.status != status::optimal) out << "bound " << detail::printable(*found.bound) << ", ";
    }
    out << found.stats.expanded << " expanded";
    return found.stopped == stopped::finished ? out : out << ", stopped by " << found.stopped;
}

namespace detail {
using ramify::operator<<;  // for the results whose types are declared here
}

}  // namespace ramify
