// Chooses a day's actions by beam search.
#pragma once

#include <ramify/search/beam.hpp>
#include <ramify/search/search.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "photosynthesis/budget.hpp"
#include "photosynthesis/model.hpp"

namespace photosynthesis {

class Planner {
public:
    Planner(const Settings& settings, Budget budget) : settings_(settings), budget_(budget) {
        if (settings_.width == 0) settings_.width = budget.width();
        for (const auto& [name, on] : {std::pair{"action-order", settings.action_order},
                                       {"no-small-seeder", settings.no_small_seeder},
                                       {"one-seed", settings.one_seed}})
            if (on) options_.with.emplace_back(name);
    }
    Planner(const Planner&) = delete;  // the search refers to `outlook_`
    Planner& operator=(const Planner&) = delete;

    /// What player 0 should do with the rest of the day, ending in a wait. The turn began at `start`.
    std::vector<Action> plan(const Game& game, Clock::time_point start = Clock::now()) {
        deadline_ = start + std::chrono::duration_cast<Clock::duration>(budget_.thinking_time());
        nodes_left_ = budget_.nodes;

        std::vector<Action> opponent;
        int horizon = settings_.horizon;
        if (settings_.forecast) {
            opponent = best_line(game.seen_by(1), horizon, {}, (settings_.width + 3) / 4, 0.35);
            horizon = static_cast<int>(std::count(opponent.begin(), opponent.end(), Action{}));
        }
        std::vector<Action> line = best_line(game, horizon, opponent, settings_.width, 1);
        line.erase(std::find(line.begin(), line.end(), Action{}) + 1, line.end());
        if (settings_.claim_seed) claim_seed(game, line);
        return line;
    }

    /// States scored since the planner was made.
    [[nodiscard]] std::uint64_t scored() const { return scored_; }

private:
    /// Moves a seed that is already legal and free to the front, before the opponent takes its cell.
    static void claim_seed(const Game& game, std::vector<Action>& today) {
        const auto seed = std::find_if(today.begin(), today.end(), [&](Action action) {
            return action.verb == Verb::seed && game.legal(0, action) && cost(game.players[0].trees, action) == 0;
        });
        if (seed != today.end()) std::rotate(today.begin(), seed, seed + 1);
    }

    /// Uses up to `share` of what is left of the budget. The line covers at least today.
    std::vector<Action> best_line(const Game& game, int horizon, std::span<const Action> opponent, std::size_t width,
                                  double share) {
        ramify::options options = options_;
        options.threads = budget_.threads;
        options.memory_limit = budget_.bytes;
        if (budget_.nodes != 0)
            options.node_limit = static_cast<std::uint64_t>(share * static_cast<double>(nodes_left_));
        else
            options.time_limit = share * std::max(deadline_ - Clock::now(), Clock::duration{});
        outlook_ = Outlook(settings_, game, horizon, opponent);
        std::vector<Action> line = search(game, width, options);
        if (std::find(line.begin(), line.end(), Action{}) != line.end()) return line;

        // Out of time or memory before the day was planned. A greedy plan takes microseconds, and is far better than
        // waiting.
        outlook_ = Outlook(settings_, game, 1, opponent);
        return search(game, 1, options_);
    }

    std::vector<Action> search(const Game& game, std::size_t width, const ramify::options& options) {
        const std::size_t quota = settings_.quota * width / settings_.width;
        search_.reset(ramify::problem(Line(outlook_, game), outlook_), {.width = width, .quotas = {0, quota}});
        const auto& found = search_.run(options);
        scored_ += found.stats.generated;
        nodes_left_ -= std::min(nodes_left_, found.stats.expanded);
        return found.moves;
    }

    using Search = ramify::search_for<ramify::beam, ramify::problem_for<Line, Outlook>>;

    Settings settings_;
    Budget budget_;
    ramify::options options_;
    Outlook outlook_;
    Search search_ = ramify::search(ramify::beam, ramify::problem(Line(outlook_, Game{}), outlook_));
    Clock::time_point deadline_;
    std::uint64_t nodes_left_ = 0;
    std::uint64_t scored_ = 0;
};

}  // namespace photosynthesis
