// The rules of toy StarCraft: what things cost, what a base holds, and what the waves take.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace starcraft {

namespace price {
inline constexpr int unit = 50;  // a drone or a zergling
inline constexpr int overlord = 100;
inline constexpr int hatchery = 450;
inline constexpr int pool = 200;
inline constexpr int chamber = 400;
inline constexpr int upgrade = 1000;
}  // namespace price

inline constexpr int supply_per_overlord = 8;
inline constexpr int starting_drones = 6;

inline constexpr int max_units = 400;
inline constexpr int max_income = 100;
inline constexpr int max_wave_period = 1'000'000'000;
inline constexpr int max_seconds = 10'000;

/// For a numerator that is not negative.
constexpr int divide_up(int numerator, int denominator) { return (numerator + denominator - 1) / denominator; }

constexpr int overlords_for(int units) { return divide_up(std::max(units, 0), supply_per_overlord); }

/// A count of everything that can be built: what a base holds, or what one set of orders adds to it.
struct Stock {
    std::int16_t drones = 0, zerglings = 0, overlords = 0, hatcheries = 0;
    bool pool = false, chamber = false, attack = false, defence = false;

    int units() const { return drones + zerglings; }
    int upgrades() const { return int{attack} + int{defence}; }
    bool operator==(const Stock&) const = default;
};

struct Orders : Stock {
    bool empty() const { return *this == Stock{}; }
    int slots() const { return units() + overlords; }
    int drones_used() const { return hatcheries + int{pool} + int{chamber}; }
    int cost() const {
        return price::unit * units() + price::overlord * overlords + price::hatchery * hatcheries +
               price::pool * int{pool} + price::chamber * int{chamber} + price::upgrade * upgrades();
    }
};

struct Base : Stock {
    Base after(const Orders& orders) const {
        const auto sum = [](int a, int b) { return static_cast<std::int16_t>(a + b); };
        return {{sum(drones, orders.drones - orders.drones_used()), sum(zerglings, orders.zerglings),
                 sum(overlords, orders.overlords), sum(hatcheries, orders.hatcheries), pool || orders.pool,
                 chamber || orders.chamber, attack || orders.attack, defence || orders.defence}};
    }
};

inline constexpr Base starting_base{{.drones = starting_drones, .overlords = 1, .hatcheries = 1}};

/// One line of a build order.
struct Step {
    int second = 0;
    Orders orders;

    bool operator==(const Step&) const = default;
};

/// What becomes of the minerals that a set of orders leaves over.
enum class Leftover : bool { kept, dropped };

struct Settings {
    int units = 200;
    int zerglings = 150;
    bool upgrades = true;
    int income = 8;
    int wave_period = 120;
    int deadline = max_seconds;  // a plan that ends later does not count
};

/// The settings, checked, and what follows from them. All the states of a search share one.
class Rules : public Settings {
public:
    /// Throws std::invalid_argument if a setting is out of range.
    explicit Rules(const Settings& settings) : Settings(settings) {
        require("units", units, starting_drones, max_units);
        require("zerglings", zerglings, 0, units);
        require("income", income, 1, max_income);
        require("wave-period", wave_period, 1, max_wave_period);
        require("deadline", deadline, 0, max_seconds);
        for (int wave = 0; wave <= deadline / wave_period + 1; ++wave) {
            const auto lost = [&](int percent) { return int(std::ceil(600 * std::log2(1.0 + wave) / percent)); };
            losses_.push_back({lost(100), lost(120), lost(133), lost(200)});
        }
    }

    /// The zerglings that wave 1, 2, ... takes.
    int loss(int wave, bool attack, bool defence) const {
        return losses_[static_cast<std::size_t>(wave)][(attack ? 2U : 0U) + (defence ? 1U : 0U)];
    }

    /// Sends a wave against the base. False if it has too few zerglings.
    bool survives(Base& base, int wave) const {
        base.zerglings = static_cast<std::int16_t>(base.zerglings - loss(wave, base.attack, base.defence));
        return base.zerglings >= 0;
    }

    /// The same for the wave that leaves in this second, if one does.
    bool survives_second(Base& base, int second) const {
        return second % wave_period != 0 || survives(base, second / wave_period);
    }

    /// The most units that the base may hold after its next orders.
    int supply(const Base& base) const { return std::min(units, supply_per_overlord * base.overlords); }

    bool goal(const Base& base) const {
        return base.units() == units && base.zerglings >= zerglings && (!upgrades || base.upgrades() == 2);
    }

private:
    static void require(const std::string& name, int value, int low, int high) {
        if (value >= low && value <= high) return;
        throw std::invalid_argument(name + " must be from " + std::to_string(low) + " to " + std::to_string(high) +
                                    ", not " + std::to_string(value));
    }

    std::vector<std::array<int, 4>> losses_;
};

}  // namespace starcraft
