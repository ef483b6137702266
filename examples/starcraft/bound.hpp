// The bound: a second before which no plan from a base can finish.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "starcraft/growth.hpp"
#include "starcraft/rules.hpp"

namespace starcraft {

/// Sorts the plans from a base by the waves that they face and what they go on to build, and finds the first second at
/// which each kind could have both the minerals and the slots that it needs. A forecast answers one question.
///
/// The kind fixes everything else. It says how many units are still to hatch, and so the bill. It also limits
/// the drones: at most `units - zerglings` may be left at the end, and only a building gets rid of one.
class Forecast {
public:
    Forecast(const Rules& rules, const Base& base, int second, int minerals, Change change)
        : rules_(rules),
          base_(base),
          second_(second),
          minerals_(minerals),
          change_(change),
          growth_(rules, base, second, minerals) {}

    /// No plan finishes in fewer seconds. Empty if none finishes by the deadline.
    std::optional<int> seconds_left() && {
        const auto time = std::move(*this).time_left();
        return time ? std::optional{whole(*time)} : std::nullopt;
    }

    /// The same, less the part of the last second that is not needed: a finer guide for a beam.
    /// Not inlined, or each driver's inner loop would get its own copies and take minutes to compile.
    [[gnu::noinline]] std::optional<double> time_left() && {
        if (rules_.goal(base_)) return 0;
        std::optional<double> best;
        for (Lull lull = first_lull(); lull.first <= growth_.last_second(); lull = next(lull)) {
            each_kind(lull, [&](const Kind& kind) {
                const Finish finish = earliest(kind, lull.first, best ? whole(*best) - 1 : lull.last);
                if (finish.time) best = finish.time;
                return finish.more_may_help;
            });
            if (best) return best;
        }
        return std::nullopt;
    }

    /// No plan that meets the deadline has more hatcheries in its next orders.
    [[gnu::noinline]] int most_hatcheries() && {
        int most = 0;
        for (Lull lull = first_lull(); most < base_.drones && lull.first <= growth_.last_second(); lull = next(lull)) {
            each_kind(lull, [&](const Kind& kind) {
                const Finish finish = earliest(kind, lull.first, lull.last);
                if (finish.time) most = std::max(most, finish.more_may_help ? kind.hatcheries : max_units);
                return finish.more_may_help && most < base_.drones;
            });
        }
        return most;
    }

private:
    /// The seconds from one wave to just before the next, counted from now.
    struct Lull {
        int first, last;
        std::array<int, 3> lost;  // the fewest zerglings lost by then, for each number of upgrades still bought
    };

    /// What a plan goes on to build, apart from the pool, and the fewest zerglings that it loses.
    struct Kind {
        int chamber, upgrades, hatcheries, lost;
    };

    struct Finish {
        std::optional<double> time;
        bool more_may_help;  // false: with more hatcheries no plan finishes in time either
    };

    /// What a kind of plan must pay for and hatch, at the least.
    struct Bill {
        int minerals, slots;
        int pool_seconds;  // for how long the pool's drone is missing
    };

    static int whole(double time) { return static_cast<int>(std::ceil(time)); }

    int fewest_upgrades() const { return rules_.upgrades ? most_upgrades() : 0; }
    int most_upgrades() const { return 2 - base_.upgrades(); }

    Lull first_lull() const { return {1, rules_.wave_period - 1 - second_ % rules_.wave_period, {}}; }

    Lull next(Lull lull) {
        lull.first = lull.last + 1;
        if (lull.first > growth_.last_second()) return lull;
        lull.last += rules_.wave_period;
        const int wave = (second_ + lull.first) / rules_.wave_period;
        for (int bought = fewest_upgrades(); bought <= most_upgrades(); ++bought) {
            lull.lost[static_cast<std::size_t>(bought)] += growth_.loss(wave, lull.first, bought);
        }
        return lull;
    }

    /// Visits each choice of chamber and upgrades with more and more hatcheries, for as long as `visit` is true.
    void each_kind(const Lull& lull, auto&& visit) {
        const auto each_count = [&](int chamber, int bought) {
            Kind kind{chamber, bought, 0, lull.lost[static_cast<std::size_t>(bought)]};
            kind.hatcheries = std::max(0, -new_drones(kind));
            while (visit(kind)) ++kind.hatcheries;
        };
        if (!rules_.upgrades && !base_.chamber) each_count(0, 0);
        for (int bought = fewest_upgrades(); bought <= most_upgrades(); ++bought)
            each_count(int{!base_.chamber}, bought);
    }

    /// The first second from `first` to `last` that passes both tests. One that fails by a wide margin rules out the
    /// next few as well, since a second adds only so many minerals and slots.
    Finish earliest(const Kind& kind, int first, int last) {
        last = std::min(last, growth_.last_second());
        const int drones = base_.drones + new_drones(kind);
        const int hatcheries = base_.hatcheries + kind.hatcheries;
        const int peak_income = rules_.income * std::clamp(drones, 1, rules_.units);

        // No base gathers faster than `units` drones do. This much holds for any greater number of hatcheries too.
        const Bill due = bill(kind);
        int t = std::max(first, divide_up(std::max(0, due.minerals - minerals_), rules_.income * rules_.units));
        if (t > last) return {std::nullopt, false};
        if (kind.hatcheries >= rules_.units) return {t, false};

        bool affordable = false;
        while (t <= last) {
            if (const int spare = most_minerals(kind, due, t) - due.minerals; spare < 0) {
                t += divide_up(-spare, rules_.income * (drones + base_.hatcheries));
            } else if (const int free = most_slots(kind, peak_income, t) - due.slots; free < 0) {
                affordable = true;
                t += divide_up(-free, hatcheries);
            } else {
                return {t - std::min({0.999, double(spare) / peak_income, double(free) / hatcheries}), true};
            }
        }
        return {std::nullopt, affordable || another_hatchery_pays(kind, due, last)};
    }

    Bill bill(const Kind& kind) const {
        const int zerglings = rules_.zerglings + kind.lost - base_.zerglings;
        const int pool = int{!base_.pool && zerglings > 0};
        const int units = rules_.units - base_.units() + kind.lost + kind.hatcheries + kind.chamber + pool;
        const int overlords = std::max(0, overlords_for(rules_.units) - base_.overlords);
        return {price::unit * units + price::overlord * overlords + price::hatchery * kind.hatcheries +
                    price::pool * pool + price::chamber * kind.chamber + price::upgrade * kind.upgrades,
                units + overlords, pool == 0 ? 0 : divide_up(zerglings, base_.hatcheries + kind.hatcheries)};
    }

    /// `Growth` lets a used-up drone go on gathering, so take that back. Each slot beyond those of the present
    /// hatcheries is a second for which a new one stood, and its drone did not gather. The same goes for the pool,
    /// which stands while the zerglings hatch.
    int most_minerals(const Kind& kind, const Bill& due, int t) {
        const int missing = std::max(0, due.slots - base_.hatcheries * t) + due.pool_seconds;
        const int gathering = growth_.drone_seconds(new_drones(kind), t) - missing;
        return minerals_ + rules_.income * std::min(gathering, rules_.units * t);
    }

    /// Where change is dropped, whatever costs more than a second's income needs seconds with no orders before it,
    /// and their slots go unused. Buying several such things together needs no fewer.
    int most_slots(const Kind& kind, int peak_income, int t) {
        const int slots = growth_.slots(kind.hatcheries, t);
        if (change_ == Change::kept) return slots;
        const auto idle = [&](int count, int cost) { return count == 0 ? 0 : count * ((cost - 1) / peak_income); };
        return slots - base_.hatcheries * (idle(kind.hatcheries, price::hatchery) + idle(kind.chamber, price::chamber) +
                                           idle(kind.upgrades, price::upgrade));
    }

    /// To a plan short of minerals, more hatcheries bring one more drone each, born no sooner than this one, and a
    /// later pool. If the first of them does not repay its price, neither do the rest.
    bool another_hatchery_pays(const Kind& kind, const Bill& due, int last) {
        const int with = growth_.drone_seconds(new_drones(kind) + 1, last);
        const int without = growth_.drone_seconds(new_drones(kind), last);
        return rules_.income * (with - without + due.pool_seconds) > price::hatchery + price::unit;
    }

    /// The most drones still to hatch: those that may be left at the end, and those that buildings use up.
    int new_drones(const Kind& kind) const {
        return rules_.units - rules_.zerglings + int{!base_.pool} + kind.chamber + kind.hatcheries - base_.drones;
    }

    const Rules& rules_;
    Base base_;
    int second_, minerals_;
    Change change_;
    Growth growth_;
};

}  // namespace starcraft
