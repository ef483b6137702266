// The flags that every example takes, and the printing and exit status that follow from them.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <ostream>
#include <ramify/options.hpp>
#include <string>
#include <vector>

#include "common/checkpoints.hpp"
#include "common/inspector.hpp"
#include "common/monitor.hpp"
#include "common/outcome.hpp"
#include "common/program.hpp"

namespace common {

/// The part of `Solver` that does not depend on the drivers' types, and so is compiled once.
class Runner {
public:
    /// Writes a solution for people. The verdict follows on the same line, unless this ends the line.
    using Describe = std::function<void(std::ostream&)>;

    /// Adds the shared flags to `command`. The first of `drivers` is the default.
    Runner(Command& command, std::vector<std::string> drivers);
    Runner(const Runner&) = delete;  // the command line refers to the members
    Runner& operator=(const Runner&) = delete;
    ~Runner() { clear_progress(); }

    /// Makes this driver the default. It must be one of those listed.
    void prefer(const std::string& driver) { preferred_ = driver; }

    /// Switches a pruning off unless the user switched it on. Call it once the command line has been read.
    void prefer_without(const std::string& pruning);

    /// For a model that counts in fractions: the value that the line of progress shows as 1.
    void set_unit(double unit) { unit_ = unit; }

    const std::string& driver() const { return driver_.empty() ? preferred_ : driver_; }
    std::size_t width() const { return width_.value_or(0); }  ///< 0 leaves it to the beam
    bool json() const { return json_; }

    /// 0 for one on each core, which is the default unless work is being measured.
    unsigned threads() const { return threads_.value_or(inspecting() ? 1 : 0); }

    /// Ask before each problem of a list. After Ctrl-C it is false, and the exit status says that answers are missing.
    bool may_go_on();

    /// Call it before each problem's search, with all that the answer depends on besides the start, the driver and the
    /// prunings. A checkpoint of any other problem is then refused.
    void identify(const Json::Members& facts);

    /// The user's limits, prunings and checkpoint for one search, with progress and Ctrl-C.
    ramify::options options() const;

    /// Ends a problem, with any remarks on its threads and its checkpoint. `report` calls it.
    void conclude(ramify::stopped stopped, const ramify::stats& stats);

    /// Prints one problem's outcome. `describe` is called only if there is a solution and it is for people.
    void report(const Outcome& outcome, const Describe& describe);

    template <class State, class Value, class Move>
    void report(const std::string& name, const ramify::result<State, Value, Move>& result,
                const std::invocable<const Move&> auto& move_to_json, const Describe& describe) {
        report(outcome(name, result, move_to_json), describe);
    }

    /// Whether --audit, --ablate or --suggest was given. If so, `inspect` takes the place of a search, and `report`
    /// prints that.
    bool inspecting() const { return inspector_.wanted(); }

    /// `search(problem, options)` runs a driver.
    void inspect(const auto& problem, const auto& search) const { inspector_.inspect(problem, search, options()); }

    /// For all the outcomes reported. Call it once, at the end: it also prints what --ablate measured.
    int exit_status() const {
        if (inspecting()) return inspector_.finish(json_);
        return unanswered_ ? exit_unanswered : exit_answered;
    }

protected:
    std::size_t driver_index() const;

private:
    void note_idle_threads(const ramify::stats& stats);

    std::vector<std::string> drivers_;
    std::string preferred_;
    double unit_ = 1;

    std::string driver_;
    std::optional<std::size_t> width_;
    std::optional<double> seconds_;
    std::optional<std::size_t> mebibytes_;
    std::optional<unsigned> threads_;
    std::vector<std::string> with_;
    std::vector<std::string> without_;
    bool json_ = false;

    bool unanswered_ = false;
    bool threads_checked_ = false;
    mutable bool width_checked_ = false;
    Checkpoints checkpoints_;
    mutable Inspector inspector_;
};

}  // namespace common
