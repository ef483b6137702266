// A lower bound on the seconds that any plan from a base still needs.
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

/// Splits the plans from a base into classes, by the waves that they face and what they go on to build, and finds the
/// first second at which each class could have both the minerals and the slots that it needs. Each object answers only
/// one question, since its simulation cannot go back.
///
/// The class fixes how many units are still to hatch, and so the minerals and slots needed. It also limits
/// the drones: at most `units - zerglings` may be left at the end, and only a building gets rid of one.
class Relaxation {
public:
    Relaxation(const Rules& rules, const Base& base, int second, int minerals, Leftover leftover)
        : rules_(rules),
          base_(base),
          second_(second),
          minerals_(minerals),
          leftover_(leftover),
          growth_(rules, base, second, minerals) {}

    /// No plan finishes in fewer seconds. Empty if none finishes by the deadline.
    std::optional<int> seconds_left() && {
        const auto time = std::move(*this).time_left();
        return time ? std::optional{rounded_up(*time)} : std::nullopt;
    }

    /// The same, less the part of the last second that is not needed: a finer score for a beam.
    /// Not inlined, or each driver's inner loop would get its own copies and take minutes to compile.
    [[gnu::noinline]] std::optional<double> time_left() && {
        if (rules_.goal(base_)) return 0;
        std::optional<double> best;
        for (Interval interval = first_interval(); interval.first <= growth_.last_second(); interval = next(interval)) {
            each_class(interval, [&](const PlanClass& plans) {
                const Finish finish = earliest(plans, interval.first, best ? rounded_up(*best) - 1 : interval.last);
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
        for (Interval interval = first_interval(); most < base_.drones && interval.first <= growth_.last_second();
             interval = next(interval)) {
            each_class(interval, [&](const PlanClass& plans) {
                const Finish finish = earliest(plans, interval.first, interval.last);
                if (finish.time) most = std::max(most, finish.more_may_help ? plans.hatcheries : max_units);
                return finish.more_may_help && most < base_.drones;
            });
        }
        return most;
    }

private:
    /// The seconds from one wave to just before the next, counted from now.
    struct Interval {
        int first, last;
        std::array<int, 3> lost;  // the fewest zerglings lost by then, for each number of upgrades still bought
    };

    /// What a plan goes on to build, apart from the pool, and the fewest zerglings that it loses.
    struct PlanClass {
        int chamber, upgrades, hatcheries, lost;
    };

    struct Finish {
        std::optional<double> time;
        bool more_may_help;  // false: with more hatcheries no plan finishes in time either
    };

    /// What a class of plans must pay for and hatch, at the least.
    struct Demand {
        int minerals, slots;
        int pool_seconds;  // for how long the pool's drone is missing
    };

    static int rounded_up(double time) { return static_cast<int>(std::ceil(time)); }

    int fewest_upgrades() const { return rules_.upgrades ? most_upgrades() : 0; }
    int most_upgrades() const { return 2 - base_.upgrades(); }

    Interval first_interval() const { return {1, rules_.wave_period - 1 - second_ % rules_.wave_period, {}}; }

    Interval next(Interval interval) {
        interval.first = interval.last + 1;
        if (interval.first > growth_.last_second()) return interval;
        interval.last += rules_.wave_period;
        const int wave = (second_ + interval.first) / rules_.wave_period;
        for (int bought = fewest_upgrades(); bought <= most_upgrades(); ++bought) {
            interval.lost[static_cast<std::size_t>(bought)] += growth_.loss(wave, interval.first, bought);
        }
        return interval;
    }

    /// Visits each choice of chamber and upgrades with more and more hatcheries, for as long as `visit` is true.
    void each_class(const Interval& interval, auto&& visit) {
        const auto each_count = [&](int chamber, int bought) {
            PlanClass plans{chamber, bought, 0, interval.lost[static_cast<std::size_t>(bought)]};
            plans.hatcheries = std::max(0, -new_drones(plans));
            while (visit(plans)) ++plans.hatcheries;
        };
        if (!rules_.upgrades && !base_.chamber) each_count(0, 0);
        for (int bought = fewest_upgrades(); bought <= most_upgrades(); ++bought)
            each_count(int{!base_.chamber}, bought);
    }

    /// The first second from `first` to `last` with enough minerals and enough slots. One that fails by a wide margin
    /// rules out the next few as well, since a second adds only so many minerals and slots.
    Finish earliest(const PlanClass& plans, int first, int last) {
        last = std::min(last, growth_.last_second());
        const int drones = base_.drones + new_drones(plans);
        const int hatcheries = base_.hatcheries + plans.hatcheries;
        const int peak_income = rules_.income * std::clamp(drones, 1, rules_.units);

        // No base gathers faster than `units` drones do. This much holds for any greater number of hatcheries too.
        const Demand needed = demand(plans);
        int t = std::max(first, divide_up(std::max(0, needed.minerals - minerals_), rules_.income * rules_.units));
        if (t > last) return {std::nullopt, false};
        if (plans.hatcheries >= rules_.units) return {t, false};

        bool affordable = false;
        while (t <= last) {
            if (const int spare = most_minerals(plans, needed, t) - needed.minerals; spare < 0) {
                t += divide_up(-spare, rules_.income * (drones + base_.hatcheries));
            } else if (const int free = most_slots(plans, peak_income, t) - needed.slots; free < 0) {
                affordable = true;
                t += divide_up(-free, hatcheries);
            } else {
                return {t - std::min({0.999, double(spare) / peak_income, double(free) / hatcheries}), true};
            }
        }
        return {std::nullopt, affordable || another_hatchery_pays(plans, needed, last)};
    }

    Demand demand(const PlanClass& plans) const {
        const int zerglings = rules_.zerglings + plans.lost - base_.zerglings;
        const int pool = int{!base_.pool && zerglings > 0};
        const int units = rules_.units - base_.units() + plans.lost + plans.hatcheries + plans.chamber + pool;
        const int overlords = std::max(0, overlords_for(rules_.units) - base_.overlords);
        return {price::unit * units + price::overlord * overlords + price::hatchery * plans.hatcheries +
                    price::pool * pool + price::chamber * plans.chamber + price::upgrade * plans.upgrades,
                units + overlords, pool == 0 ? 0 : divide_up(zerglings, base_.hatcheries + plans.hatcheries)};
    }

    /// `Growth` lets a used-up drone go on gathering, so take that back. Each slot beyond those of the present
    /// hatcheries is a second for which a new one stood, and its drone did not gather. The same goes for the pool,
    /// which stands while the zerglings hatch.
    int most_minerals(const PlanClass& plans, const Demand& needed, int t) {
        const int missing = std::max(0, needed.slots - base_.hatcheries * t) + needed.pool_seconds;
        const int gathering = growth_.drone_seconds(new_drones(plans), t) - missing;
        return minerals_ + rules_.income * std::min(gathering, rules_.units * t);
    }

    /// Where leftover minerals are dropped, whatever costs more than a second's income needs seconds with no orders
    /// before it, and their slots go unused. Buying several such things together needs no fewer.
    int most_slots(const PlanClass& plans, int peak_income, int t) {
        const int slots = growth_.slots(plans.hatcheries, t);
        if (leftover_ == Leftover::kept) return slots;
        const auto idle = [&](int count, int cost) { return count == 0 ? 0 : count * ((cost - 1) / peak_income); };
        return slots - base_.hatcheries * (idle(plans.hatcheries, price::hatchery) +
                                           idle(plans.chamber, price::chamber) + idle(plans.upgrades, price::upgrade));
    }

    /// To a plan short of minerals, more hatcheries bring one more drone each, born no sooner than this one, and a
    /// later pool. If the first of them does not repay its price, neither do the rest.
    bool another_hatchery_pays(const PlanClass& plans, const Demand& needed, int last) {
        const int with = growth_.drone_seconds(new_drones(plans) + 1, last);
        const int without = growth_.drone_seconds(new_drones(plans), last);
        return rules_.income * (with - without + needed.pool_seconds) > price::hatchery + price::unit;
    }

    /// The most drones still to hatch: those that may be left at the end, and those that buildings use up.
    int new_drones(const PlanClass& plans) const {
        return rules_.units - rules_.zerglings + int{!base_.pool} + plans.chamber + plans.hatcheries - base_.drones;
    }

    const Rules& rules_;
    Base base_;
    int second_, minerals_;
    Leftover leftover_;
    Growth growth_;
};

}  // namespace starcraft
