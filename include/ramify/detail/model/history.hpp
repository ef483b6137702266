// What a rule may know of the way a state was reached.
#pragma once

#include <optional>
#include <ramify/detail/model/optional.hpp>

namespace ramify::detail {

// How much a rule wants to know.
enum class history { none, move, state, unreadable, ambiguous };

// A state with as much of its past as the rules ask for. Drivers carry it without knowing.
template <class State, class Move, history Memory>
struct with_history {
    State now;
    maybe<Move> last{};
    [[no_unique_address]] only_if<Memory == history::state, std::optional<State>, 3> previous{};
};

}  // namespace ramify::detail
