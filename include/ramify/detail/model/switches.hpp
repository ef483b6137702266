// Which prunings are on, and how often each has cut.
#pragma once

#include <ramify/error.hpp>
#include <ramify/options.hpp>
#include <ramify/result.hpp>

#include <span>
#include <string>
#include <string_view>

namespace ramify::detail {

using pruning_table = std::span<stats::pruning>;

inline stats::pruning& find_pruning(pruning_table table, std::string_view name) {
    for (stats::pruning& each : table) {
        if (each.name == name) return each;
    }
    std::string known;
    for (const stats::pruning& each : table) known.append(known.empty() ? "" : ", ").append(each.name);
    throw error("no pruning is named '" + std::string(name) + "'; the known ones are " + known);
}

// The first `off_by_default` prunings are off unless they are named, even if they are exact.
inline void set_switches(pruning_table table, const options& chosen, std::size_t off_by_default = 0) {
    for (stats::pruning& each : table) {
        if (&find_pruning(table, each.name) != &each)
            throw error("two prunings are named '" + std::string(each.name) + "'");
        each.on = each.exact && &each >= table.data() + off_by_default;
    }
    for (const std::string& name : chosen.with) find_pruning(table, name).on = true;
    for (const std::string& name : chosen.without) find_pruning(table, name).on = false;
    for (const std::string& name : chosen.with) {
        if (!find_pruning(table, name).on) throw error("the pruning '" + name + "' is switched both on and off");
    }
}

// Paths are rebuilt under the rules that found them, so a search that goes on keeps its switches.
inline void check_switches(pruning_table table, const options& chosen) {
    bool same = true;
    for (const std::string& name : chosen.with) same = same && find_pruning(table, name).on;
    for (const std::string& name : chosen.without) same = same && !find_pruning(table, name).on;
    if (!same) throw error("prunings cannot be switched in the middle of a search: reset it first");
}

}  // namespace ramify::detail
