#include "starcraft/build_order.hpp"

#include <cstdint>
#include <iomanip>
#include <string>
#include <vector>

namespace starcraft {

std::vector<Item> items(const Stock& orders) {
    std::vector<Item> all{
        {"drone", "drones", orders.drones},
        {"zergling", "zerglings", orders.zerglings},
        {"overlord", "overlords", orders.overlords},
        {"hatchery", "hatcheries", orders.hatcheries},
        {"pool", "", int{orders.pool}},
        {"chamber", "", int{orders.chamber}},
        {"attack", "", int{orders.attack}},
        {"defence", "", int{orders.defence}},
    };
    std::erase_if(all, [](const Item& item) { return item.count == 0; });
    return all;
}

namespace {

std::string describe(const Stock& orders) {
    std::string text;
    for (const Item& item : items(orders)) {
        if (!text.empty()) text += ", ";
        text += item.count == 1 ? item.one : std::to_string(item.count) + " " + item.many;
    }
    return text;
}

/// Collects the orders of several seconds, and prints them as one line.
class Lines {
public:
    explicit Lines(std::ostream& out) : out_(&out) { *out_ << "seconds  orders\n"; }

    void add(const Step& step) {
        if (step.orders.empty()) return;
        const bool only_hatches = step.orders.drones_used() == 0 && step.orders.upgrades() == 0;
        if (!only_hatches) flush();
        if (ordered_ == Base{}) first_ = step.second;
        last_ = step.second;
        ordered_ = ordered_.after(step.orders);
        ordered_.drones = static_cast<std::int16_t>(ordered_.drones + step.orders.drones_used());
        if (!only_hatches) flush();
    }

    void note(int second, const std::string& event) {
        flush();
        print(std::to_string(second), '(' + event + ')');
    }

    void flush() {
        if (ordered_ == Base{}) return;
        print(std::to_string(first_) + (last_ > first_ ? '-' + std::to_string(last_) : ""), describe(ordered_));
        ordered_ = {};
    }

private:
    void print(const std::string& when, const std::string& what) {
        *out_ << std::setw(7) << when << "  " << what << '\n';
    }

    std::ostream* out_;
    Base ordered_;
    int first_ = 0;
    int last_ = 0;
};

}  // namespace

void print_build_order(std::ostream& out, const Rules& rules, std::span<const Step> plan) {
    Lines lines(out);
    Base base = starting_base;
    int wave = 1;
    for (const Step& step : plan) {
        for (; wave * rules.wave_period <= step.second; ++wave) {
            const int lost = rules.loss(wave, base.attack, base.defence);
            rules.survives(base, wave);
            lines.note(wave * rules.wave_period,
                       "wave " + std::to_string(wave) + " takes " + std::to_string(lost) + " zerglings");
        }
        base = base.after(step.orders);
        lines.add(step);
    }
    lines.note(plan.empty() ? 0 : plan.back().second, "the base has " + describe(base));
}

}  // namespace starcraft
