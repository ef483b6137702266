// What a search found, without its types, and how that is put for people and as JSON.
#pragma once

#include <any>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <ramify/result.hpp>
#include <string>

#include "common/json.hpp"

namespace common {

struct Outcome {
    std::string name;
    ramify::status status = ramify::status::unknown;
    ramify::stopped stopped = ramify::stopped::finished;
    Json value{};
    Json bound{};
    Json moves{};
    ramify::stats stats{};
    Json::Members extra{};                              ///< what the program adds to the JSON object
    std::function<Json(const std::any&)> write_move{};  ///< for the moves of an audit's findings

    bool solved() const { return status == ramify::status::optimal || status == ramify::status::feasible; }
};

template <class State, class Value, class Move>
Outcome outcome(const std::string& name, const ramify::result<State, Value, Move>& result,
                const std::invocable<const Move&> auto& move_to_json) {
    return {.name = name,
            .status = result.status,
            .stopped = result.stopped,
            .value = result.value,
            .bound = result.bound,
            .moves = Json::array(result.moves, move_to_json),
            .stats = result.stats,
            .write_move = [write = std::decay_t<decltype(move_to_json)>(move_to_json)](const std::any& move) {
                return Json(write(std::any_cast<const Move&>(move)));
            }};
}

Json to_json(const Outcome& outcome);
Json to_json(const ramify::stats& stats);

/// What was proved, such as "optimal", or "not proved optimal, stopped by the time limit, bound 31".
std::string verdict(const Outcome& outcome);

/// Such as "stopped by the time limit". Empty for a search that finished.
std::string why_stopped(ramify::stopped stopped);

/// Such as "12,345 expanded, 6.7 ms".
std::string effort(std::uint64_t expanded, double seconds);

/// Such as "3,674,160".
std::string with_commas(std::uint64_t count);

/// Such as "1 move" or "12 moves".
std::string count_of(std::int64_t count, const std::string& noun);

}  // namespace common
