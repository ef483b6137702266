#include "mpi/ranks.hpp"

#ifdef RAMIFY_WITH_MPI
#include <ramify/mpi/broadcast.hpp>
#include <ramify/mpi/world.hpp>
#endif

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <string_view>

namespace common {
namespace {

#ifdef RAMIFY_WITH_MPI
void join_ranks() {
    if (ramify::mpi::rank() > 0 && std::freopen("/dev/null", "w", stdout) != nullptr) std::cerr.rdbuf(nullptr);
}

Text read_for_all(const std::string& path) {
    try {
        return ramify::mpi::broadcast([&] { return read_text(path); });
    } catch (const std::runtime_error& error) {
        throw InputError(error.what());  // so that all ranks give the same exit status
    }
}
#else
void join_ranks() {}
Text read_for_all(const std::string& path) { return read_text(path); }
#endif

}  // namespace

Ranks::Ranks(Command& command, int argc, const char* const* argv) {
    command.flag("--mpi", wanted_, "Share the search among the processes that mpirun starts");
    const auto* const last = std::find(argv, argv + argc, std::string_view("--"));
    if (std::find(argv, last, std::string_view("--mpi")) != last) join_ranks();
}

void Ranks::check(const Runner& runner) const {
    if (!wanted_) return;
    if (!built_with_mpi) {
        throw InputError(
            "--mpi: this program was built without MPI; install it (on Debian: libopenmpi-dev and "
            "openmpi-bin) and build again");
    }
    if (runner.inspecting()) throw InputError("--mpi does not go with --audit or --ablate");
}

Text Ranks::read_text(const std::string& path) const { return wanted_ ? read_for_all(path) : common::read_text(path); }

Json to_json(const std::vector<ramify::mpi::share>& shares) {
    return Json::array(shares, [](const ramify::mpi::share& each) {
        return Json::object({{"expanded", each.expanded},
                             {"states_sent", each.states_sent},
                             {"bytes_sent", each.bytes_sent},
                             {"peak_bytes", each.peak_bytes}});
    });
}

}  // namespace common
