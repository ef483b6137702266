#include "common/checkpoints.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <utility>

namespace common {
namespace {

constexpr double seconds_worth_keeping = 1;

bool can_save(std::string_view driver) {
    constexpr std::array<std::string_view, 5> able{"bfs", "explore", "dijkstra", "astar", "anytime_beam"};
    return std::ranges::find(able, driver) != able.end();
}

bool is_there(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

}  // namespace

void Checkpoints::add_flag(Command& command) {
    command.option("--checkpoint", "FILE", file_, "Save the search there, or go on from it; a list adds FILE.2, ...");
}

void Checkpoints::check_driver(const std::string& driver, const std::vector<std::string>& drivers) {
    if (can_save(driver)) return;
    std::vector<std::string> able;
    std::ranges::copy_if(drivers, std::back_inserter(able), can_save);
    throw InputError(driver + " cannot write a checkpoint: --checkpoint needs --driver " + join(able, ", "));
}

void Checkpoints::begin(std::string identity) {
    if (file_ == "" || file_ == "-") throw InputError("--checkpoint needs the name of a file");
    identity_ = std::move(identity);
    resumed_ = is_there(path());
}

ramify::checkpoint Checkpoints::option() const {
    if (!identity_) throw std::logic_error("the problem has no identity for its checkpoint");
    ramify::checkpoint saved(path());
    saved.identity = *identity_;
    return saved;
}

void Checkpoints::end(ramify::stopped stopped, const ramify::stats& stats) {
    if (!identity_) {
        // This problem needed no search.
    } else if (!stats.checkpoint_error.empty()) {
        std::cerr << "the search was not saved: " << stats.checkpoint_error << '\n';
    } else if (stopped != ramify::stopped::finished) {
        const bool saved = is_there(path()) || is_there(path() + ".rank0");  // the second under --mpi
        if (saved) std::cerr << "the same command goes on from " << printable(path()) << '\n';
    } else if (number_ > 1 && !resumed_ && stats.seconds < seconds_worth_keeping) {
        std::error_code ignored;
        std::filesystem::remove(path(), ignored);  // or a long list of easy problems would leave a file for each
    }
    identity_.reset();
    ++number_;
}

std::string Checkpoints::path() const { return number_ == 1 ? *file_ : *file_ + '.' + to_text(number_); }

}  // namespace common
