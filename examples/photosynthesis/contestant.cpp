#include "photosynthesis/contestant.hpp"

#include "photosynthesis/bot.hpp"

namespace photosynthesis {

Contestant::Contestant(const Settings& settings, Budget budget)
    : planner_(std::make_unique<Planner>(settings, budget)) {}

Contestant::~Contestant() = default;

std::vector<Action> Contestant::plan(const Game& game, Clock::time_point start) { return planner_->plan(game, start); }

std::uint64_t Contestant::scored() const { return planner_->scored(); }

void compete(std::istream& input, std::ostream& output, const Settings& settings, Budget budget) {
    serve(input, output, settings, budget);
}

}  // namespace photosynthesis
