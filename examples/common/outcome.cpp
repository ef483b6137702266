#include "common/outcome.hpp"

#include <iomanip>
#include <sstream>

namespace common {

Json to_json(const Outcome& outcome) {
    Json::Members members{
        {"name", outcome.name},
        {"status", to_string(outcome.status)},
        {"stopped", to_string(outcome.stopped)},
        {"value", outcome.value},
        {"bound", outcome.bound},
        {"moves", outcome.moves},
        {"stats", to_json(outcome.stats)},
    };
    members.insert(members.end(), outcome.extra.begin(), outcome.extra.end());
    return Json::object(members);
}

Json to_json(const ramify::stats& stats) {
    return Json::object({
        {"expanded", stats.expanded},
        {"generated", stats.generated},
        {"seconds", stats.seconds},
        {"peak_bytes", stats.peak_bytes},
        {"threads", stats.threads},
    });
}

std::string verdict(const Outcome& outcome) {
    if (outcome.status == ramify::status::optimal) return "optimal";
    if (outcome.status == ramify::status::infeasible) return "proved";
    std::string text = outcome.solved() ? "not proved optimal" : "one may exist";
    if (outcome.stopped != ramify::stopped::finished) text += ", " + why_stopped(outcome.stopped);
    if (!outcome.bound.is_null()) text += ", bound " + outcome.bound.text();
    return text;
}

std::string why_stopped(ramify::stopped stopped) {
    switch (stopped) {
        case ramify::stopped::time_limit:
            return "stopped by the time limit";
        case ramify::stopped::memory_limit:
            return "stopped by the memory limit";
        case ramify::stopped::node_limit:
            return "stopped by the node limit";
        case ramify::stopped::gap:
            return "stopped within the gap";
        case ramify::stopped::cancelled:
            return "interrupted";
        case ramify::stopped::finished:
            break;
    }
    return "";
}

std::string effort(std::uint64_t expanded, double seconds) {
    std::ostringstream text;
    text << with_commas(expanded) << " expanded, " << std::fixed << std::setprecision(seconds < 1e-3 ? 2 : 1);
    if (seconds < 1) {
        text << 1000 * seconds << " ms";
    } else {
        text << seconds << " s";
    }
    return text.str();
}

std::string with_commas(std::uint64_t count) {
    std::string digits = to_text(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
    return digits;
}

std::string count_of(std::int64_t count, const std::string& noun) {
    return to_text(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace common
