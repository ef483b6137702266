#include <algorithm>
#include <chrono>
#include <cstddef>
#include <optional>
#include <ostream>
#include <ramify/ramify.hpp>
#include <string>
#include <vector>

#include "common/solver.hpp"
#include "starcraft/build_order.hpp"
#include "starcraft/greedy.hpp"
#include "starcraft/solve.hpp"

namespace {

using namespace starcraft;

/// Some settings are far too hard to prove, so a search that was given no limit gets one.
ramify::options with_default_limits(ramify::options options) {
    const ramify::options unlimited;
    if (options.time_limit == unlimited.time_limit) options.time_limit = std::chrono::seconds(60);
    if (options.memory_limit == unlimited.memory_limit) options.memory_limit = std::size_t{2} << 30;
    return options;
}

/// Such as {"second": 12, "orders": {"drone": 2}}.
common::Json to_json(const Step& step) {
    common::Json::Members orders;
    for (const Item& item : items(step.orders)) orders.emplace_back(item.one, item.count);
    return common::Json::object({{"second", step.second}, {"orders", common::Json::object(orders)}});
}

void print_greedy(std::ostream& out, const Rules& rules, Leftover leftover) {
    out << "greedy (drones first, then zerglings): ";
    if (const auto plan = greedy_plan(rules, leftover)) {
        out << (plan->empty() ? 0 : plan->back().second) << " s\n";
    } else {
        out << "no plan\n";
    }
}

/// A deadline just after a known plan keeps the subtrees small, and leaves plans in them that a rule could lose.
template <class Model>
auto problem_to_inspect(Settings settings, const ramify::options& options) {
    if (const auto known = beam_incumbent<Model>(settings, options))
        settings.deadline = std::min(*known.value + 1, settings.deadline);
    return problem_to_beat<Model>(settings, {});
}

template <class Model>
void run(auto& solver, const std::string& name, const Settings& settings) {
    solver.identify({{"model", name},
                     {"units", settings.units},
                     {"zerglings", settings.zerglings},
                     {"upgrades", settings.upgrades},
                     {"income", settings.income},
                     {"wave period", settings.wave_period}});
    const auto options = with_default_limits(solver.options());
    const auto search = [&](const auto& problem, const ramify::options& limits, const auto&... callback) {
        return solver.search(problem, limits, callback...);
    };
    if (solver.inspecting()) {
        solver.inspect(problem_to_inspect<Model>(settings, options), search);
        return solver.report(name, Plan<Model>{}, to_json, {});
    }
    Plan<Model> plan = solver.driver() == "beam" ? search(problem_to_beat<Model>(settings, {}), options)
                                                 : solve<Model>(search, settings, options);
    std::erase_if(plan.moves, [](const Step& step) { return step.orders.empty(); });
    solver.report(name, plan, to_json, [&](std::ostream& out) {
        const Rules rules(settings);
        print_build_order(out, rules, plan.moves);
        out << '\n';
        print_greedy(out, rules, Model::leftover);
        out << name << ": " << *plan.value << " s";
    });
}

}  // namespace

int main(int argc, char** argv) {
    common::Program program("starcraft", "Finds the quickest build order for a toy StarCraft.");
    std::string model = "exact";
    Settings settings;
    std::optional<int> zerglings;
    bool no_upgrades = false;
    program.choice("--model", model, {"exact", "spend-all"}, "With spend-all, minerals drop to 0 after each order");
    program.number("--units", settings.units, starting_drones, max_units, "Drones and zerglings to end with");
    program.number("--zerglings", zerglings, 0, max_units,
                   "The fewest zerglings among them (default: " + std::to_string(settings.zerglings) + ")");
    program.number("--income", settings.income, 1, max_income, "Minerals that a drone gathers in a second");
    program.number("--wave-period", settings.wave_period, 1, max_wave_period, "Seconds between waves");
    program.flag("--no-upgrades", no_upgrades, "The goal does not need the two upgrades");
    common::Solver solver(program, ramify::bfs, ramify::astar, ramify::dijkstra, ramify::beam, ramify::anytime_beam);

    return program.run(argc, argv, [&] {
        settings.upgrades = !no_upgrades;
        settings.zerglings = zerglings.value_or(settings.zerglings);
        if (settings.zerglings > settings.units) {
            throw common::InputError("--zerglings " + std::to_string(settings.zerglings) +
                                     (zerglings ? "" : " (the default)") + " is more than --units " +
                                     std::to_string(settings.units) + ", and zerglings count as units");
        }
        if (model == "exact") {
            run<Exact>(solver, model, settings);
        } else {
            solver.prefer("astar");
            run<SpendAll>(solver, model, settings);
        }
        return solver.exit_status();
    });
}
