// What must hold for every driver on every graph. Nothing here is a template, so that it is compiled only once.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <ramify/options.hpp>
#include <ramify/result.hpp>
#include <string_view>
#include <vector>

#include "support/random_graph.hpp"

namespace graphs {

// Vertices, and the edges between them if the model has moves.
using Line = ramify::line<std::size_t, std::size_t>;
using Outcome = ramify::result<std::size_t, Cost, std::size_t>;

// What the graphs must be like for a model, and what it adds to them.
struct Features {
    Twins twins = Twins::none;
    bool unit = false;
    bool lex = false;
    bool maximising = false;
};

// A problem, and the settings of whichever driver is given it.
struct Trial {
    Graph graph;
    std::optional<Cost> cutoff{};
    Outcome incumbent{};
    double weight = 1;
    std::size_t table = 0;
    std::size_t width = 0;
    std::vector<std::size_t> quotas{};
    std::size_t depth = 0;
};

// A ramify::search of any type.
struct Search {
    using Callback = std::function<void(const Outcome&)>;
    std::function<void(const Trial&)> reset;
    std::function<Outcome(const ramify::options&, const Callback&)> run;
};

struct Subject {
    std::string_view driver;
    Features features;
    std::function<Search(const Trial&)> make;
};

// Tries the subject on many seeded graphs: in one go, stopped in every way and resumed, and reused.
void check_properties(const Subject& subject);

// Checks that a line begins at a start and follows edges, and that it may cost this much.
void check_line(const Graph& graph, const Line& given, std::optional<Cost> cost);

}  // namespace graphs
