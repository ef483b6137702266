// One half of the bound: how soon a base could have each thing, if it wanted nothing else.
#pragma once

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cstddef>

#include "starcraft/rules.hpp"

namespace starcraft {

/// The least n from `low` to `high` that passes `test`, or `high + 1`. Once one passes, all greater ones must.
constexpr int least(int low, int high, auto&& test) {
    while (low <= high) {
        const int middle = (low + high) / 2;
        if (test(middle)) {
            high = middle - 1;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

/// The seconds at which a first, second, ... thing arrives, kept as prefix sums: arrivals at 3, 5, 9 are 0, 3, 8, 17.
template <std::size_t Capacity>
class Arrivals {
public:
    Arrivals() { sums_.push_back(0); }

    int size() const { return static_cast<int>(sums_.size()) - 1; }
    int second_of(int nth) const { return sum(nth) - sum(nth - 1); }
    void push(int second) { sums_.push_back(sums_.back() + second); }
    void pop() { sums_.pop_back(); }

    /// How many of the first `most` have arrived by `second`.
    int count(int most, int second) const {
        const int all = std::min(most, size());
        if (all <= 0) return 0;
        if (second_of(all) <= second) return all;
        return least(1, all, [&](int nth) { return second_of(nth) > second; }) - 1;
    }

    /// The seconds for which the first `most` have been there by `second`, added up.
    int total(int most, int second) const {
        const int n = count(most, second);
        return n * second - sum(n);
    }

private:
    int sum(int n) const { return sums_[static_cast<std::size_t>(n)]; }

    boost::container::static_vector<int, Capacity + 1> sums_;
};

/// The earliest second at which any plan from a base can have its n-th new drone, hatchery or upgrade.
///
/// Each is worked out as if the plan paid only for that thing and for what it needs, while gathering with every
/// drone that could exist by then. By induction on the seconds no real plan is ahead on any count. Here minerals are
/// never dropped and a drone that a building uses up goes on gathering, which again favours the plan.
///
/// Seconds count from now. The simulation runs only as far as the questions need. Once asked about a wave's second or
/// a later one its answers hold only for the plans that face that wave, so questions must not go back to before it.
class Growth {
public:
    Growth(const Rules& rules, const Base& base, int second, int minerals)
        : rules_(rules),
          base_(base),
          gathered_(minerals),
          available_(minerals),
          wave_(second / rules.wave_period + 1),
          wave_at_(wave_ * rules.wave_period - second),
          last_second_(rules.deadline - second) {}

    /// No plan goes on past this second, because of the deadline or of a wave that has proved too strong.
    int last_second() const { return last_second_; }

    /// The most seconds of gathering up to `second`, over all drones, if `hatched` more are ever made.
    int drone_seconds(int hatched, int second) {
        advance_while(second, [&] { return drones_.size() < hatched; });
        return base_.drones * second + drones_.total(hatched, second);
    }

    /// The most slots up to `second`, if `built` more hatcheries are ever made.
    int slots(int built, int second) {
        advance_while(second, [&] { return hatcheries_.size() < built; });
        return slots_so_far(built, second);
    }

    /// The fewest zerglings lost to the wave that leaves at `second`, if `bought` more upgrades are ever made.
    int loss(int wave, int second, int bought) {
        advance_while(second, [&] { return upgrades_.size() < bought || (lost_ == 0 && next_wave_in_doubt()); });
        return loss_with(wave, upgrades_.count(bought, second - 1));
    }

private:
    void advance_while(int second, auto&& wanted) {
        while (now_ < std::min(second, last_second_) && wanted()) advance();
    }

    void advance() {
        if (now_ + 1 == wave_at_) face_wave();
        ++now_;
        gathered_ += rules_.income * (base_.drones + drones_.size());
        // A plan that saves up does best with just the drones that have repaid their price.
        while (repaid_ < drones_.size() && rules_.income * (now_ - drones_.second_of(repaid_ + 1)) > price::unit) {
            ++repaid_;
        }
        available_ += rules_.income * (base_.drones + repaid_);

        while (base_.upgrades() + upgrades_.size() < 2 && next_upgrades_price() + army_price(lost_) <= available_) {
            upgrades_.push(now_);
        }
        while (hatcheries_.size() < rules_.units && can_build(hatcheries_.size() + 1)) hatcheries_.push(now_);
        const int alive = lost_ == 0 ? base_.zerglings : 0;
        // Past twice `units` the count is of no use: no more than `units` ever gather together.
        while (base_.drones + drones_.size() < 2 * rules_.units + 2 && can_hatch(drones_.size() + 1, alive)) {
            drones_.push(now_);
        }
    }

    bool can_build(int hatcheries) const { return price::hatchery * hatcheries + owed_ <= available_; }

    /// Whether a plan could by now have made `hatched` drones and the zerglings owed, `alive` of them still there.
    bool can_hatch(int hatched, int alive) const {
        const auto overlords = [&](int used) {
            return std::max(0, overlords_for(base_.drones + hatched + alive - used) - base_.overlords);
        };
        const int units = hatched + std::max(0, lost_ - base_.zerglings);
        const int others = int{!base_.pool} + int{!base_.chamber};
        // The fewest hatcheries that give the slots are the cheapest way: a building costs more than the overlord
        // that it may save by using up a drone. Past `units` hatcheries, slots are taken to be unlimited.
        const auto enough = [&](int built) {
            return built == rules_.units || units + overlords(built + others) <= slots_so_far(built, now_);
        };
        const int built = enough(0) ? 0 : least(1, hatcheries_.size(), enough);
        const int used = built + int{!base_.pool && lost_ > 0};
        return built <= hatcheries_.size() &&
               price::unit * hatched + price::overlord * overlords(used) + price::hatchery * built + owed_ <= gathered_;
    }

    /// By the second before a wave its zerglings must have been paid for. What a plan cannot have along with them was
    /// never made, and so gathered nothing.
    void face_wave() {
        const int leaving = loss_with(wave_, upgrades_.size());
        lost_ += leaving;
        lost_as_is_ += loss_with(wave_, 0);
        owed_ = std::min(army_price(lost_as_is_), army_price(lost_) + price::upgrade);
        while (hatcheries_.size() > 0 && !can_build(hatcheries_.size())) hatcheries_.pop();
        while (drones_.size() > 0 && !can_hatch(drones_.size(), leaving)) {
            gathered_ -= rules_.income * (now_ - drones_.second_of(drones_.size()));
            drones_.pop();
        }
        repaid_ = std::min(repaid_, drones_.size());
        if (leaving > rules_.units || owed_ > available_ || !can_hatch(drones_.size(), leaving)) {
            last_second_ = std::min(last_second_, now_);
        }
        ++wave_;
        wave_at_ += rules_.wave_period;
    }

    /// Whether the base might fail the next wave. This only decides whether simulating up to it is worth the time.
    bool next_wave_in_doubt() const {
        const int leaving = loss_with(wave_, 0);
        return army_price(leaving) > available_ || leaving - base_.zerglings > base_.hatcheries * now_;
    }

    int army_price(int zerglings) const {
        if (zerglings <= base_.zerglings) return 0;
        return price::unit * (zerglings - base_.zerglings) + (base_.pool ? 0 : price::pool);
    }
    int next_upgrades_price() const {
        return price::upgrade * (upgrades_.size() + 1) + (base_.chamber ? 0 : price::chamber);
    }
    int slots_so_far(int built, int second) const {
        return base_.hatcheries * second + hatcheries_.total(built, second);
    }
    /// Attack is the stronger of the two, so it is taken to come first.
    int loss_with(int wave, int bought) const {
        return rules_.loss(wave, base_.attack || bought > 0, base_.defence || base_.upgrades() + bought == 2);
    }

    const Rules& rules_;
    Base base_;
    int now_ = 0;
    int gathered_;        // the most minerals there can have been, spent or not
    int available_;       // the most that can have been left over after paying for drones
    int repaid_ = 0;      // new drones that have gathered more than their price
    int wave_, wave_at_;  // the next wave
    int lost_ = 0;        // the fewest zerglings that the waves so far have taken
    int lost_as_is_ = 0;  // the same with no more upgrades
    int owed_ = 0;        // the least that those waves have cost
    int last_second_;
    Arrivals<2 * max_units + 2> drones_;
    Arrivals<max_units> hatcheries_;
    Arrivals<2> upgrades_;
};

}  // namespace starcraft
