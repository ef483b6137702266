// Solves each blueprint of a file, and then the two parts of the puzzle.
#include <array>
#include <cstddef>
#include <iostream>
#include <optional>
#include <ramify/ramify.hpp>
#include <string>
#include <vector>

#include "blueprints/describe.hpp"
#include "blueprints/input.hpp"
#include "blueprints/model.hpp"
#include "blueprints/score.hpp"
#include "common/solver.hpp"

namespace blueprints {
namespace {

struct Arguments {
    std::string file;
    int minutes = 24;
    std::optional<std::size_t> first;
    std::string model = "jump";
    std::string bound = "tight";
};

common::Json to_json(Build move) {
    return common::Json::object(
        {{"robot", move.robot == none ? common::Json() : robot_names[move.robot]}, {"minutes", move.minutes}});
}

common::Json::Members identity(const Prices& p, const Arguments& arguments) {
    const std::array prices{p.ore_robot_ore,       p.clay_robot_ore,  p.obsidian_robot_ore,
                            p.obsidian_robot_clay, p.geode_robot_ore, p.geode_robot_obsidian};
    return {{"prices", common::Json::array(prices)},
            {"minutes", arguments.minutes},
            {"model", arguments.model},
            {"bound", arguments.bound}};
}

template <class Model>
Score solve_all(auto& solver, const std::vector<Prices>& all, const Arguments& arguments) {
    Score score;
    for (const Prices& prices : all) {
        if (!solver.may_go_on()) break;
        const Blueprint blueprint(prices, arguments.bound == "tight" ? Bound::tight : Bound::simple);
        const std::string name = std::to_string(prices.id);
        solver.identify(identity(prices, arguments));
        const auto best = solver.solve(ramify::problem(Model{{{arguments.minutes}}}, blueprint));
        solver.report(name, best, to_json, [&](std::ostream& out) {
            out << "Blueprint " << name << ": " << common::count_of(*best.value, "geode")
                << (*best.value > 0 ? " by" : "");
            print_robots(out, best.moves);
        });
        score.add(prices.id, best.value.value_or(0), best.status == ramify::status::optimal);
    }
    return score;
}

}  // namespace
}  // namespace blueprints

int main(int argc, char** argv) {
    using namespace blueprints;
    Arguments arguments;
    common::Program program("blueprints", "Finds the most geodes that each robot blueprint can open.");
    program.argument("FILE", arguments.file, "The blueprints, as the puzzle words them; - for standard input");
    program.number("--minutes", arguments.minutes, 0, max_minutes, "How long the factory runs");
    program.number("--first", arguments.first, 1, 1'000'000, "Solve only so many, and multiply their values");
    program.choice("--model", arguments.model, {"jump", "minute"}, "A move is the next robot, or the next minute");
    program.choice("--bound", arguments.bound, {"tight", "simple"}, "Which limit on the geodes to come");
    common::Solver solver(program, ramify::astar, ramify::bfs, ramify::dijkstra, ramify::branch_and_bound,
                          ramify::ida_star, ramify::beam, ramify::anytime_beam);

    return program.run(argc, argv, [&] {
        std::vector<Prices> all = read_blueprints(common::read_text(arguments.file));
        all.resize(std::min(all.size(), arguments.first.value_or(all.size())));
        const Score score = arguments.model == "jump" ? solve_all<Jump>(solver, all, arguments)
                                                      : solve_all<Minute>(solver, all, arguments);
        if (!solver.json() && !solver.inspecting())
            std::cout << (arguments.first ? score.product() : score.quality()) << '\n';
        return solver.exit_status();
    });
}
