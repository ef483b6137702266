// The rules of toy StarCraft once more, sharing no code with the example: a replay, and a search that tries everything.
#pragma once

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <climits>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <vector>

namespace reference {

enum Thing : std::size_t { drone, zergling, overlord, hatchery, pool, chamber, attack, defence, things };
using Counts = std::array<int, things>;

constexpr std::array<const char*, things> names{"drone", "zergling", "overlord", "hatchery",
                                                "pool",  "chamber",  "attack",   "defence"};
constexpr Counts prices{50, 50, 100, 450, 200, 400, 1000, 1000};
constexpr Counts start{6, 0, 1, 1};

struct Game {
    int units, zerglings;
    bool upgrades;
    int income, wave_period;
    bool spend_all;

    bool won(const Counts& base) const {
        return base[drone] + base[zergling] == units && base[zergling] >= zerglings &&
               (!upgrades || base[attack] + base[defence] == 2);
    }

    /// The base after this second's wave, if it survives.
    std::optional<Counts> fight(Counts base, int second) const {
        if (second % wave_period != 0) return base;
        const int wave = second / wave_period;
        const double power = base[attack] != 0 ? (base[defence] != 0 ? 2 : 1.33) : (base[defence] != 0 ? 1.2 : 1);
        for (int sent = 0; sent * power < 6 * std::log2(1 + wave) - 1e-9;) {
            ++sent;
            if (--base[zergling] < 0) return std::nullopt;
        }
        return base;
    }

    /// The base after the orders, if they are legal. Minerals are not looked at.
    std::optional<Counts> build(const Counts& base, const Counts& orders) const {
        Counts next = base;
        for (std::size_t thing = 0; thing < things; ++thing) {
            next[thing] += orders[thing];
            if (orders[thing] < 0 || (thing >= pool && next[thing] > 1)) return std::nullopt;
        }
        const int builders = orders[hatchery] + orders[pool] + orders[chamber];
        next[drone] -= builders;
        const bool legal = builders <= base[drone] &&
                           orders[drone] + orders[zergling] + orders[overlord] <= base[hatchery] &&
                           (orders[zergling] == 0 || base[pool] == 1) &&
                           (orders[attack] + orders[defence] == 0 || base[chamber] == 1) &&
                           next[drone] + next[zergling] <= std::min(units, 8 * base[overlord]);
        return legal ? std::optional{next} : std::nullopt;
    }

    int left_over(int minerals, int cost) const { return spend_all && cost > 0 ? 0 : minerals - cost; }
};

/// The second at which the goal first holds. Empty if the plan breaks a rule, falls short, or goes on after that.
inline std::optional<int> replay(const Game& game, const std::map<int, Counts>& plan) {
    const int end = plan.empty() ? 0 : plan.rbegin()->first;
    std::optional<Counts> base = start;
    for (int second = 1, minerals = 0; second <= end; ++second) {
        if (game.won(*base)) return std::nullopt;
        minerals += game.income * (*base)[drone];
        const Counts orders = plan.contains(second) ? plan.at(second) : Counts{};
        int cost = 0;
        for (std::size_t thing = 0; thing < things; ++thing) cost += prices[thing] * orders[thing];
        base = game.fight(*base, second);
        if (base) base = game.build(*base, orders);
        if (!base || cost > minerals) return std::nullopt;
        minerals = game.left_over(minerals, cost);
    }
    return game.won(*base) ? std::optional{end} : std::nullopt;
}

/// Every base that can stand at each second, with the most minerals it can have, until one wins or time is up.
class PlainSearch {
public:
    using Layer = boost::unordered_flat_map<Counts, int>;

    PlainSearch(const Game& game, int deadline, const Counts& from = start, int second = 0, int minerals = 0)
        : game_(game), first_(second), layers_{Layer{{from, minerals}}} {
        for (; !wins() && second < deadline; ++second) {
            Layer next;
            for (const auto& entry : layers_.back()) {
                each_next(entry.first, second, entry.second, [&](const Counts& base, int cost, int gathered) {
                    int& most = next[base];
                    most = std::max(most, game_.left_over(entry.second + gathered, cost));
                });
            }
            layers_.push_back(std::move(next));
        }
    }

    std::optional<int> finish() const {
        return wins() ? std::optional{first_ + static_cast<int>(layers_.size()) - 1} : std::nullopt;
    }

    /// Calls `visit(base, second, minerals)` for each base on a best plan, with the fewest minerals that keep it on
    /// one.
    void each_on_a_best_plan(auto&& visit) const {
        Layer later;
        for (const auto& entry : layers_.back()) {
            if (game_.won(entry.first)) later[entry.first] = 0;
        }
        for (std::size_t i = layers_.size() - 1; i-- > 0;) {
            const int second = first_ + static_cast<int>(i);
            Layer needs;
            for (const auto& entry : layers_[i]) {
                int need = INT_MAX;
                each_next(entry.first, second, entry.second, [&](const Counts& base, int cost, int gathered) {
                    const auto found = later.find(base);
                    if (found == later.end() || (game_.spend_all && cost > 0 && found->second > 0)) return;
                    need = std::min(need, std::max(0, cost + found->second - gathered));
                });
                if (need == INT_MAX) continue;
                needs[entry.first] = need;
                visit(entry.first, second, need);
            }
            later = std::move(needs);
        }
    }

private:
    bool wins() const {
        return std::ranges::any_of(layers_.back(), [&](const auto& entry) { return game_.won(entry.first); });
    }

    void each_next(const Counts& base, int second, int minerals, auto&& visit) const {
        const auto ready = game_.fight(base, second + 1);
        if (!ready) return;
        const int gathered = game_.income * base[drone];
        // Adds one thing at a time. Buildings go first, since they free supply; after that, more is never legal again.
        const auto add = [&](auto& self, const Counts& orders, std::size_t below, int cost) -> void {
            const auto next = game_.build(*ready, orders);
            // The one saving: overlords stop once their supply is more than can ever be used.
            if (!next || cost > minerals + gathered || (*next)[overlord] > game_.units / 8 + 1) return;
            visit(*next, cost, gathered);
            for (std::size_t thing = 0; thing < below; ++thing) {
                Counts more = orders;
                ++more[thing];
                self(self, more, thing + 1, cost + prices[thing]);
            }
        };
        add(add, Counts{}, things, 0);
    }

    Game game_;
    int first_;
    std::vector<Layer> layers_;
};

}  // namespace reference
