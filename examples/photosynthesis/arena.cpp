#include "photosynthesis/arena.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <span>
#include <thread>
#include <vector>

#include "common/words.hpp"
#include "photosynthesis/contestant.hpp"
#include "photosynthesis/maps.hpp"
#include "photosynthesis/outlook.hpp"

namespace photosynthesis {
namespace {

/// Calls `visit(name, member)` for each switch, and `visit(name, member, least, most)` for each number.
void for_each_piece(Settings& settings, const auto& visit) {
    visit("width", settings.width, 0U, 100'000U);
    visit("quota", settings.quota, 0U, 100'000U);
    visit("horizon", settings.horizon, 1, days);
    visit("stages", settings.stages);
    visit("claim-seed", settings.claim_seed);
    visit("action-order", settings.action_order);
    visit("no-small-seeder", settings.no_small_seeder);
    visit("one-seed", settings.one_seed);
    visit("sun-rate", settings.sun_rate);
    visit("future-sun", settings.future_sun);
    visit("crowding", settings.crowding);
    visit("tree-value", settings.tree_value);
    visit("size-factor", settings.size_factor, 0.F, 1.F);
    visit("nutrient-decay", settings.nutrient_decay);
    visit("eager-share", settings.eager_share, 0, sun_unit);
    visit("fitted-value", settings.fitted_value);
    visit("forecast", settings.forecast);
    visit("trust", settings.trust, 0.F, 1.F);
}

Action timed_choice(Contestant& contestant, const Game& game, SideStats& stats) {
    const auto start = Clock::now();
    const std::uint64_t scored_before = contestant.scored();
    const Action action = contestant.plan(game, start).front();
    const double ms = Milliseconds(Clock::now() - start).count();
    ++stats.turns;
    stats.scored += contestant.scored() - scored_before;
    stats.total_ms += ms;
    stats.slowest_ms = std::max(stats.slowest_ms, ms);
    stats.illegal += game.legal(0, action) ? 0 : 1;
    return action;
}

/// The first side sits in `first_seat`.
void play_game(Game game, std::size_t first_seat, std::array<Contestant, 2>& contestants, Match& match) {
    while (!game.over()) {
        std::array<Action, 2> actions;
        for (const std::size_t side : {0U, 1U})
            if (const std::size_t seat = side ^ first_seat; !game.players[seat].asleep)
                actions[seat] = timed_choice(contestants[side], game.seen_by(seat), match.sides[side]);
        game.play(actions);
    }
    ++match.games;
    const auto scores = game.seen_by(first_seat).final_scores();
    for (const std::size_t side : {0U, 1U}) {
        match.sides[side].points += scores[side];
        match.sides[side].wins += scores[side] > scores[1 - side] ? 1 : 0;
    }
}

void add(SideStats& sum, const SideStats& part) {
    sum.wins += part.wins;
    sum.illegal += part.illegal;
    sum.points += part.points;
    sum.turns += part.turns;
    sum.scored += part.scored;
    sum.total_ms += part.total_ms;
    sum.slowest_ms = std::max(sum.slowest_ms, part.slowest_ms);
}

void change(Settings& settings, std::string_view name, std::string_view value) {
    std::vector<std::string> names;
    for_each_piece(settings, [&]<class T>(const std::string& piece, T& member, auto... range) {
        names.push_back(piece);
        if (piece != name) return;
        if constexpr (sizeof...(range) != 0)
            member = common::parse_number<T>(value, name, range...);
        else if (value == "on" || value == "off")
            member = value == "on";
        else
            throw common::InputError(piece + " must be on or off, not " + common::quote(value));
    });
    if (std::ranges::count(names, name) == 0)
        throw common::InputError("no piece is named " + common::quote(name) + "; there are " +
                                 common::join(names, ", "));
}

}  // namespace

Settings parse_settings(std::string_view text) {
    const std::string lower = common::lower(text);
    const auto parts = common::words(lower, ", ");
    if (parts.empty() || (parts[0] != "recipe" && parts[0] != "tuned"))
        throw common::InputError("a setting begins with recipe or tuned, unlike " + common::quote(text));
    Settings settings = parts[0] == "recipe" ? recipe : tuned;
    for (const std::string_view part : std::span(parts).subspan(1)) {
        const std::size_t equals = part.find('=');
        change(settings, part.substr(0, equals), equals == std::string_view::npos ? "on" : part.substr(equals + 1));
    }
    return settings;
}

std::pair<double, double> interval(double rate, int games) {
    const double z2_over_n = 1.96 * 1.96 / games;
    const double half = std::sqrt(z2_over_n * (rate * (1 - rate) + z2_over_n / 4));
    return {std::max(0., (rate + z2_over_n / 2 - half) / (1 + z2_over_n)),
            std::min(1., (rate + z2_over_n / 2 + half) / (1 + z2_over_n))};
}

Match play_match(const std::array<Settings, 2>& settings, Budget budget, const Schedule& schedule) {
    std::atomic<int> next = 0;
    const auto play_share = [&] {
        std::array<Contestant, 2> contestants{Contestant(settings[0], budget), Contestant(settings[1], budget)};
        Match share;
        for (int game = next++; game < schedule.games; game = next++) {
            const auto number = static_cast<std::size_t>(game);
            play_game(new_game(schedule.seed + number / 2), number % 2, contestants, share);
        }
        return share;
    };
    const unsigned threads = schedule.threads != 0 ? schedule.threads : std::thread::hardware_concurrency();
    std::vector<std::future<Match>> shares(std::clamp(threads, 1U, static_cast<unsigned>(schedule.games)));
    for (auto& share : shares) share = std::async(std::launch::async, play_share);

    Match match;
    for (auto& future : shares) {
        const Match share = future.get();
        match.games += share.games;
        for (const std::size_t side : {0U, 1U}) add(match.sides[side], share.sides[side]);
    }
    return match;
}

}  // namespace photosynthesis
