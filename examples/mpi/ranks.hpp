// The flag --mpi: the program is one of several that mpirun started, and only the first reads and prints.
#pragma once

#include <ramify/mpi/result.hpp>
#include <string>
#include <vector>

#include "common/json.hpp"
#include "common/runner.hpp"
#include "common/text.hpp"

namespace common {

#ifdef RAMIFY_WITH_MPI
constexpr bool built_with_mpi = true;
#else
constexpr bool built_with_mpi = false;
#endif

class Ranks {
public:
    /// Adds the flag to `command`. It looks for it at once, so that even a mistake in the other flags is reported once.
    Ranks(Command& command, int argc, const char* const* argv);
    Ranks(const Ranks&) = delete;  // the command line refers to the member
    Ranks& operator=(const Ranks&) = delete;

    bool wanted() const { return wanted_; }

    /// Refuses --mpi if it cannot be honoured.
    void check(const Runner& runner) const;

    /// `common::read_text`. Under --mpi the first rank reads for all, since only it has standard input.
    Text read_text(const std::string& path) const;

private:
    bool wanted_ = false;
};

/// For the member "ranks" of the output.
Json to_json(const std::vector<ramify::mpi::share>& shares);

}  // namespace common
