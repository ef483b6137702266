// A checkpoint that cannot be used is refused with the reason, and its file is left alone.
#include <doctest/doctest.h>

#include <chrono>
#include <filesystem>
#include <ramify/search/astar.hpp>
#include <ramify/search/bfs.hpp>
#include <ramify/search/branch_and_bound.hpp>
#include <string>
#include <vector>

#include "support/drivers.hpp"
#include "support/folder.hpp"
#include "support/saved_models.hpp"

namespace {

namespace fs = std::filesystem;
using namespace saved;
using namespace std::chrono_literals;
using support::Folder;

const auto astar_trip = plainly<ramify::astar, Trip>;

std::string error_with(const std::string& file) {
    return support::error_of([&] { return astar_trip({}, {.checkpoint = file}); });
}

}  // namespace

TEST_CASE("a damaged, truncated, newer or unrelated file is refused by name and left alone") {
    const Folder folder;
    astar_trip({}, {.node_limit = 10, .checkpoint = folder.file});
    const std::string good = contents_of(folder.file);
    REQUIRE(with_checksum(good) == good);
    const auto check_refused = [&](const std::string& bytes, const char* why) {
        write_file(folder.file, bytes);
        const std::string message = error_with(folder.file);
        CHECK_MESSAGE(message.find(folder.file) != std::string::npos, message);
        CHECK_MESSAGE(message.find(why) != std::string::npos, message);
        CHECK(contents_of(folder.file) == bytes);
    };
    for (std::size_t at = 0; at < good.size(); ++at) {
        std::string changed = good;
        changed[at] = static_cast<char>(changed[at] ^ 1 << at % 8);
        check_refused(changed, at < 8 ? "not a checkpoint" : "damaged");
        check_refused(good.substr(0, at), at < 8 ? "not a checkpoint" : "damaged");
    }
    check_refused(good + '\0', "damaged");
    check_refused("Dear diary, today I searched.\n", "not a checkpoint");
    std::string newer = good;
    newer[8] = 3;
    check_refused(with_checksum(newer), "newer release");
}

TEST_CASE("the file of another search is refused") {
    const Folder folder;
    const Land land;
    const ramify::options options{.node_limit = 10, .checkpoint = folder.file};
    const auto problem = ramify::problem(Trip{}, land);
    ramify::astar(problem, options);
    const std::string before = contents_of(folder.file);
    CHECK_ERROR(ramify::bfs(problem, options), "another driver");
    CHECK_ERROR(ramify::astar(problem, {.weight = 2}, options), "other settings");
    CHECK_ERROR(ramify::astar(problem, {.with = {"vary"}, .checkpoint = folder.file}), "other prunings");
    CHECK_ERROR(ramify::astar(problem, {.without = {"bound"}, .checkpoint = folder.file}), "other prunings");
    CHECK_ERROR(ramify::astar(problem, {.checkpoint = {folder.file, 1min, "map 2"}}), "identity");
    CHECK_ERROR(ramify::astar(problem.cutoff(1000), options), "another problem");
    CHECK_ERROR(ramify::astar(problem.starts(std::vector{Trip{}, Trip{7}}), options), "another problem");
    CHECK_ERROR(ramify::astar(ramify::problem(Trip{0, 3}, land), options), "another problem");
    CHECK_ERROR(astar_trip({.seed = 2}, options), "another problem");
    CHECK_ERROR(astar_trip({.size = 61}, options), "another problem");
    CHECK(contents_of(folder.file) == before);
}

TEST_CASE("a path that cannot be written is reported before the search") {
    const Folder folder;
    CHECK_ERROR(astar_trip({}, {.checkpoint = folder.path + "/missing/run"}), "missing/run': cannot be written");
    CHECK_ERROR(astar_trip({}, {.checkpoint = folder.path}), "cannot be read");
    CHECK_ERROR(astar_trip({}, {.checkpoint = {folder.file, -1s}}), "period");
    CHECK(fs::is_empty(folder.path));
}

namespace {

struct Pointing {
    const char* rest;

    void successors(auto&& emit) const { emit(Pointing{rest + 1}); }
    [[nodiscard]] bool goal() const { return *rest == '\0'; }
};

}  // namespace

TEST_CASE("what cannot be saved says so") {
    const Folder folder;
    CHECK_ERROR(ramify::bfs(Pointing{"ab"}, {.checkpoint = folder.file}), "cannot be saved: give it save(out)");
    CHECK_ERROR(ramify::branch_and_bound(Pointing{"ab"}, {.checkpoint = folder.file}), "only bfs, explore");
    CHECK(fs::is_empty(folder.path));
}
