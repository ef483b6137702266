#include "starcraft/build_order.hpp"

#include <iomanip>
#include <string>
#include <vector>

namespace starcraft {
namespace {

struct Item {
    const char* one;
    const char* many;
    int count;
};

std::vector<Item> items(const Orders& orders) {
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

std::string describe(const Orders& orders) {
    std::string text;
    for (const Item& item : items(orders)) {
        if (!text.empty()) text += ", ";
        text += item.count == 1 ? item.one : std::to_string(item.count) + " " + item.many;
    }
    return text;
}

void print_line(std::ostream& out, int second, const Base& base, const std::string& event) {
    out << std::setw(6) << second << std::setw(8) << base.drones << std::setw(11) << base.zerglings << std::setw(11)
        << base.overlords << std::setw(12) << base.hatcheries << "  " << event << '\n';
}

}  // namespace

void print_build_order(std::ostream& out, const Rules& rules, std::span<const Step> plan) {
    out << "second  drones  zerglings  overlords  hatcheries  orders\n";
    Base base = starting_base;
    print_line(out, 0, base, "(start)");
    int wave = 1;
    for (const Step& step : plan) {
        for (; wave * rules.wave_period <= step.second; ++wave) {
            const int lost = rules.loss(wave, base.attack, base.defence);
            rules.survives(base, wave);
            print_line(out, wave * rules.wave_period, base,
                       "(wave " + std::to_string(wave) + " takes " + std::to_string(lost) + " zerglings)");
        }
        base = base.after(step.orders);
        print_line(out, step.second, base, describe(step.orders));
    }
}

common::Json to_json(const Step& step) {
    common::Json::Members orders;
    for (const Item& item : items(step.orders)) orders.emplace_back(item.one, item.count);
    return common::Json::object({{"second", step.second}, {"orders", common::Json::object(orders)}});
}

}  // namespace starcraft
