// Temporal-difference learning by least squares. The days are fitted from the last to the first, each to a blend of
// the next morning's value and what followed it.
#include "photosynthesis/fit.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <random>
#include <string>
#include <vector>

#include "photosynthesis/contestant.hpp"
#include "photosynthesis/maps.hpp"

namespace photosynthesis {
namespace {

constexpr float td_lambda = 0.75F;     // the weight of what followed, as in TD(lambda)
constexpr unsigned explore_odds = 16;  // one day in so many has a random move, so that bad positions are seen too
constexpr int max_kept_rounds = 4;

struct Record {
    std::array<Game, days> mornings;
    std::array<bool, days> explored{};
    int lead = 0;  // of player 0, at the end
};

/// Follows its plan for as long as that stays legal, which is three times as fast as planning every turn.
class SelfPlayer {
public:
    SelfPlayer(const Settings& settings, std::uint64_t seed)
        : contestant_(settings, {.nodes = 1'000'000}), random_(seed) {}

    void begin_day() {
        plan_.clear();
        turns_to_explore_ = random_() % explore_odds == 0 ? 1 + static_cast<int>(random_() % 3) : 0;
    }

    Action choose(const Game& game, bool& explored) {
        if (--turns_to_explore_ == 0) {
            std::vector<Action> actions = game.legal_actions(0);
            std::erase_if(actions, [verb = static_cast<Verb>(random_() % 4)](Action one) { return one.verb != verb; });
            if (!actions.empty()) {
                explored = true;
                plan_ = {actions[random_() % actions.size()]};
            }
        }
        if (plan_.empty() || !game.legal(0, plan_.front())) plan_ = contestant_.plan(game);
        const Action action = plan_.front();
        plan_.erase(plan_.begin());
        return action;
    }

private:
    Contestant contestant_;
    std::mt19937_64 random_;
    std::vector<Action> plan_;
    int turns_to_explore_ = 0;
};

Record self_play(Game game, std::array<SelfPlayer, 2>& players) {
    Record record;
    for (std::size_t day = 0; day < days; ++day) {
        record.mornings[day] = game;
        for (SelfPlayer& player : players) player.begin_day();
        while (game.day == record.mornings[day].day) {
            std::array<Action, 2> actions;
            for (const std::size_t seat : {0U, 1U})
                if (!game.players[seat].asleep)
                    actions[seat] = players[seat].choose(game.seen_by(seat), record.explored[day]);
            game.play(actions);
        }
    }
    const auto& [a, b] = game.players;
    record.lead = a.score + a.sun / 3 - b.score - b.sun / 3;
    return record;
}

/// Ridge regression by the normal equations: where the samples say little, the weights stay near a prior.
class Regression {
public:
    Regression(const Features& prior, double ridge) {
        for (std::size_t i = 0; i < feature_count; ++i) {
            rows_[i][i] = ridge;
            rows_[i].back() = ridge * prior[i];
        }
    }

    /// The target is in hundredths of a point, as the weights are.
    void add(const Features& sample, double target) {
        for (std::size_t i = 0; i < feature_count; ++i) {
            const double feature = static_cast<double>(sample[i]) / feature_unit;
            const double per_unit = feature / feature_unit;
            for (std::size_t j = 0; j < feature_count; ++j) rows_[i][j] += per_unit * sample[j];
            rows_[i].back() += feature * target;
        }
    }

    /// The matrix is positive definite, so elimination needs no pivoting.
    Features solve() && {
        for (std::size_t i = 0; i < feature_count; ++i)
            for (auto& row : rows_) {
                const double factor = &row == &rows_[i] ? 0 : row[i] / rows_[i][i];
                for (std::size_t j = i; j < row.size(); ++j) row[j] -= factor * rows_[i][j];
            }
        Features solution;
        for (std::size_t i = 0; i < feature_count; ++i)
            solution[i] = static_cast<int>(std::lround(rows_[i].back() / rows_[i][i]));
        return solution;
    }

private:
    std::array<std::array<double, feature_count + 1>, feature_count> rows_{};
};

Features features_of(const Game& game) {
    const auto& [a, b] = game.players;
    return features(TreeSummary(a.trees), sun_unit * a.sun, TreeSummary(b.trees), sun_unit * b.sun, game.nutrients,
                    game.day);
}

float lead_in(const Game& game) { return static_cast<float>(game.players[0].score - game.players[1].score); }

Weights fit_to(const std::deque<Record>& records) {
    std::vector<float> targets(records.size());
    std::ranges::transform(records, targets.begin(), [](const Record& one) { return static_cast<float>(one.lead); });
    Weights weights{};
    Features prior{};
    for (std::size_t day = days - 1; day > 0; --day) {
        Regression regression(prior, day > 20 ? 2 : 30);  // the last days are unlike each other
        for (std::size_t i = 0; i < records.size(); ++i)
            if (const Game& game = records[i].mornings[day]; !records[i].explored[day])
                regression.add(features_of(game), 100 * (targets[i] - lead_in(game)));
        prior = weights[day - 1] = std::move(regression).solve();

        // What follows a random move says nothing about the position before it.
        for (std::size_t i = 0; i < records.size(); ++i) {
            const Game& game = records[i].mornings[day];
            const float value =
                lead_in(game) + static_cast<float>(linear_value(features_of(game), weights, game.day)) / point;
            targets[i] = records[i].explored[day] ? value : std::lerp(value, targets[i], td_lambda);
        }
    }
    return weights;
}

/// The first rounds only have to beat the recipe, so they are the quickest.
Settings quick_settings(int round, const Weights& weights) {
    Settings settings = round == 0 ? recipe : tuned;
    settings.width = round < 4 ? 4 : 10;
    settings.horizon = round < 4 ? 2 : 3;
    settings.quota = 0;
    settings.weights = &weights;
    return settings;
}

}  // namespace

Weights fit(int rounds, int games, std::ostream& log) {
    Weights weights{};
    std::deque<Record> records;
    std::uint64_t seed = 1'000'000'000;  // far from the maps of the arena
    for (int round = 0; round < rounds; ++round) {
        const Settings settings = quick_settings(round, weights);
        std::array<SelfPlayer, 2> players{SelfPlayer(settings, seed + 1), SelfPlayer(settings, seed + 2)};
        for (int game = 0; game < games; ++game) records.push_back(self_play(new_game(seed++), players));
        const int kept = games * std::min(max_kept_rounds, 1 + round / 2);
        records.erase(records.begin(), records.end() - std::min<std::ptrdiff_t>(kept, std::ssize(records)));
        weights = fit_to(records);
        log << "round " << round + 1 << " of " << rounds << '\n';
    }
    return weights;
}

void write_weights(std::ostream& out, const Weights& weights) {
    out << "// Written by `photosynthesis fit`: a row for each day from 1 to 23, in the order of `features`.\n"
           "#pragma once\n\n#include \"photosynthesis/features.hpp\"\n\nnamespace photosynthesis {\n\n"
           "// clang-format off\ninline constexpr Weights fitted_weights{{\n";
    for (const Features& row : weights) {
        for (std::size_t i = 0; i < row.size(); ++i)
            out << (i == 0 ? "    {" : i % 18 == 0 ? ",\n     " : ", ") << row[i];
        out << "},\n";
    }
    out << "}};\n// clang-format on\n\n}  // namespace photosynthesis\n";
}

}  // namespace photosynthesis
