#include "common/runner.hpp"

#include <algorithm>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace common {
namespace {

constexpr std::size_t max_width = 100'000'000;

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
    command.number("--time-limit", seconds_, 0, max_time_limit, "Stop each search after N seconds");
    command.number("--memory-limit", mebibytes_, 1, max_memory_limit, "Stop each search before it takes N MiB");
    command.number("--threads", threads_, 0, max_threads, "How many to search on (default: 0, one for each core)");
    command.option("--with", "PRUNING", with_, "Switch a pruning on; may be repeated");
    command.option("--without", "PRUNING", without_, "Switch a pruning off; may be repeated");
    checkpoints_.add_flag(command);
    command.flag("--json", json_, "Print one JSON object a line");
    inspector_.add_flags(command);
}

void Runner::prefer_without(const std::string& pruning) {
    if (std::ranges::find(with_, pruning) == with_.end()) without_.push_back(pruning);
}

bool Runner::may_go_on() {
    if (!interrupted()) return true;
    unanswered_ = true;
    return false;
}

void Runner::identify(const Json::Members& facts) {
    if (!checkpoints_.wanted()) return;
    if (inspecting()) throw InputError("--checkpoint does not go with --audit or --ablate");
    Checkpoints::check_driver(driver(), drivers_);
    checkpoints_.begin(Json::object(facts).text());
}

ramify::options Runner::options() const {
    // Not before the first search, since a program may still change the default driver.
    if (!std::exchange(width_checked_, true) && width_ && !driver().ends_with("beam")) {
        std::cerr << "--width is ignored: it is for a beam, and the driver is " << driver() << '\n';
    }
    ramify::options options{.threads = threads(), .with = with_, .without = without_};
    if (seconds_) options.time_limit = std::chrono::duration<double>(*seconds_);
    if (mebibytes_) options.memory_limit = *mebibytes_ << 20;
    if (checkpoints_.wanted()) options.checkpoint = checkpoints_.option();
    monitor(options, unit_);
    return options;
}

void Runner::conclude(ramify::stopped stopped, const ramify::stats& stats) {
    clear_progress();
    note_idle_threads(stats);
    checkpoints_.end(stopped, stats);
}

void Runner::report(const Outcome& outcome, const Describe& describe) {
    if (inspecting()) return inspector_.report(outcome, json_);
    unanswered_ = unanswered_ || outcome.status == ramify::status::unknown;
    conclude(outcome.stopped, outcome.stats);
    std::cout << (json_ ? to_json(outcome).text() : for_people(outcome, describe)) << '\n' << std::flush;
}

void Runner::note_idle_threads(const ramify::stats& stats) {
    // An answer that needed no search says nothing about the driver.
    if (stats.expanded == 0 || std::exchange(threads_checked_, true) || threads() <= stats.threads) return;
    std::cerr << "--threads " << threads() << " is more than " << driver() << " can use: it ran on "
              << count_of(stats.threads, "thread") << '\n';
}

std::size_t Runner::driver_index() const {
    const auto found = std::ranges::find(drivers_, driver());
    if (found == drivers_.end()) throw std::logic_error("the preferred driver " + driver() + " is not listed");
    return static_cast<std::size_t>(found - drivers_.begin());
}

}  // namespace common
