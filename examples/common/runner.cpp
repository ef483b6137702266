#include "common/runner.hpp"

#include <algorithm>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace common {
namespace {

constexpr std::size_t max_width = 100'000'000;
constexpr double max_seconds = 31'536'000;  // a year
constexpr std::size_t max_mebibytes = std::size_t{1} << 24;

std::string for_people(const Outcome& outcome, const Runner::Describe& describe) {
    std::ostringstream text;
    if (outcome.solved()) {
        describe(text);
    } else {
        text << printable(outcome.name)
             << (outcome.status == ramify::status::infeasible ? ": no solution" : ": no solution found");
    }
    if (!text.str().ends_with('\n')) text << ' ';
    text << '(' << verdict(outcome) << "; " << effort(outcome.stats.expanded, outcome.stats.seconds) << ')';
    return text.str();
}

}  // namespace

Runner::Runner(Command& command, std::vector<std::string> drivers)
    : drivers_(std::move(drivers)), preferred_(drivers_.at(0)) {
    command.choice("--driver", driver_, drivers_, "How to search; the first is the usual choice");
    command.number("--width", width_, 1, max_width, "How many states a beam keeps");
    command.number("--time-limit", seconds_, 0, max_seconds, "Stop each search after N seconds");
    command.number("--memory-limit", mebibytes_, 1, max_mebibytes, "Stop each search before it takes N MiB");
    command.option("--with", "PRUNING", with_, "Switch a pruning on; may be repeated");
    command.option("--without", "PRUNING", without_, "Switch a pruning off; may be repeated");
    command.flag("--json", json_, "Print one JSON object a line");
    inspector_.add_flags(command);
}

void Runner::prefer_without(const std::string& pruning) {
    if (std::ranges::find(with_, pruning) == with_.end()) without_.push_back(pruning);
}

ramify::options Runner::options() const {
    // Not before the first search, since a program may still change the default driver.
    if (!std::exchange(width_checked_, true) && width_ && !driver().ends_with("beam")) {
        std::cerr << "--width is ignored: it is for a beam, and the driver is " << driver() << '\n';
    }
    ramify::options options{.with = with_, .without = without_};
    if (seconds_) options.time_limit = std::chrono::duration<double>(*seconds_);
    if (mebibytes_) options.memory_limit = *mebibytes_ << 20;
    monitor(options, unit_);
    return options;
}

void Runner::report(const Outcome& outcome, const Describe& describe) {
    if (inspecting()) return inspector_.report(outcome, json_);
    unanswered_ = unanswered_ || outcome.status == ramify::status::unknown;
    clear_progress();
    std::cout << (json_ ? to_json(outcome).text() : for_people(outcome, describe)) << '\n' << std::flush;
}

std::size_t Runner::driver_index() const {
    const auto found = std::ranges::find(drivers_, driver());
    if (found == drivers_.end()) throw std::logic_error("the preferred driver " + driver() + " is not listed");
    return static_cast<std::size_t>(found - drivers_.begin());
}

}  // namespace common
