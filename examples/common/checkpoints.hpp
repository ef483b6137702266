// --checkpoint FILE, for one problem or a list of them.
#pragma once

#include <cstddef>
#include <optional>
#include <ramify/options.hpp>
#include <string>
#include <vector>

#include "common/outcome.hpp"
#include "common/program.hpp"

namespace common {

/// The first problem has FILE, the second FILE.2, and so on.
class Checkpoints {
public:
    void add_flag(Command& command);

    bool wanted() const { return file_.has_value(); }

    /// Refuses a `driver` that cannot save its search, and names those of `drivers` that can.
    static void check_driver(const std::string& driver, const std::vector<std::string>& drivers);

    /// Begins a problem, which `identity` distinguishes from every other.
    void begin(std::string identity);

    /// For a search of the present problem.
    ramify::checkpoint option() const;

    /// Tells the user if the search can be resumed, and goes on to the next problem.
    void end(ramify::stopped stopped, const ramify::stats& stats);

private:
    std::string path() const;

    std::optional<std::string> file_;
    std::size_t number_ = 1;
    std::optional<std::string> identity_;
    bool resumed_ = false;
};

}  // namespace common
