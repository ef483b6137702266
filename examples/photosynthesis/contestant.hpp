// The bot behind a plain interface, so that the arena, the fit and the tests share one compiled search.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <vector>

#include "photosynthesis/budget.hpp"
#include "photosynthesis/game.hpp"
#include "photosynthesis/settings.hpp"

namespace photosynthesis {

class Planner;

/// Forwards to a `Planner`.
class Contestant {
public:
    Contestant(const Settings& settings, Budget budget);
    ~Contestant();

    std::vector<Action> plan(const Game& game, Clock::time_point start = Clock::now());
    [[nodiscard]] std::uint64_t scored() const;

private:
    std::unique_ptr<Planner> planner_;
};

/// Forwards to `serve`.
void compete(std::istream& input, std::ostream& output, const Settings& settings, Budget budget);

}  // namespace photosynthesis
