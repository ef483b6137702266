// Checkpoints with a file for each rank. Every rank runs all of this, and keeps its files in a folder of its own.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iterator>
#include <map>
#include <ramify/mpi/mpi.hpp>
#include <string>
#include <thread>

namespace {

namespace fs = std::filesystem;
namespace mpi = ramify::mpi;
using namespace std::chrono_literals;
using doctest::Contains;
using ramify::stopped;

struct Grid {
    std::uint32_t side = 12;
    std::function<void()> on_expansion = [] {};
};

// A walk from one corner of a square to the other.
struct Cell {
    std::uint32_t index = 0;

    void successors(const Grid& grid, auto&& emit) const {
        grid.on_expansion();
        if (index % grid.side + 1 < grid.side) emit(Cell{index + 1});
        if (index / grid.side + 1 < grid.side) emit(Cell{index + grid.side});
        if (index % grid.side > 0) emit(Cell{index - 1});
    }
    bool goal(const Grid& grid) const { return index + 1 == grid.side * grid.side; }
    std::size_t rank() const { return index; }
    static std::size_t ranks(const Grid& grid) { return std::size_t{grid.side} * grid.side; }
    static Cell unrank(std::size_t rank) { return {static_cast<std::uint32_t>(rank)}; }
};

// The same with a toll for each cell.
struct TollCell {
    using value_type = int;
    std::uint32_t index = 0;

    void successors(const Grid& grid, auto&& emit) const {
        Cell{index}.successors(grid, [&](Cell next) {
            emit(TollCell{next.index}, static_cast<int>(1 + (next.index * 2654435761U >> 28)));
        });
    }
    bool goal(const Grid& grid) const { return Cell{index}.goal(grid); }
};

// What a search has found, in a form that can be compared.
struct Found {
    stopped reason;
    std::vector<std::size_t> answer;
    ramify::stats stats;
};

Found found_by(const auto& result) {
    Found found{result.stopped, {}, result.stats};
    if constexpr (requires { result.layers; }) {
        found.answer = result.layers;
    } else if (result) {
        found.answer = {static_cast<std::size_t>(*result.value), result.status == ramify::status::optimal,
                        result.path.back().index};
    }
    return found;
}

using Search = std::function<Found(const Grid&, const ramify::options&)>;

const std::map<std::string, Search> searches{
    {"counts",
     [](const Grid& grid, const ramify::options& options) {
         return found_by(mpi::explore(ramify::problem(Cell{}, grid), {.keep = ramify::keep::counts}, options));
     }},
    {"paths",
     [](const Grid& grid, const ramify::options& options) {
         const auto all = mpi::explore(ramify::problem(TollCell{}, grid), options);
         Found found = found_by(all);
         for (const TollCell& cell : all.table.path({grid.side + 3}).path) found.answer.push_back(cell.index);
         return found;
     }},
    {"bfs", [](const Grid& grid,
               const ramify::options& options) { return found_by(mpi::bfs(ramify::problem(Cell{}, grid), options)); }},
    {"anytime_beam",
     [](const Grid& grid, const ramify::options& options) {
         return found_by(mpi::anytime_beam(ramify::problem(TollCell{}, grid), options));
     }},
};
const Search& bfs = searches.at("bfs");

bool is_last() { return mpi::rank() == mpi::size() - 1; }
std::string own_suffix() { return ".rank" + std::to_string(mpi::rank()); }

ramify::options saving_to(const fs::path& name, std::uint64_t nodes = ramify::options{}.node_limit) {
    return {.node_limit = nodes, .checkpoint = {name.string(), 1h, "grid"}};
}

struct Folder {
    fs::path path = fs::temp_directory_path() / ("ramify-mpi-" + std::to_string(getpid()));
    fs::path name = path / "run";
    fs::path committed = path / ("run" + own_suffix());
    fs::path pending = path / ("run" + own_suffix() + ".new");

    Folder() { fs::create_directories(path); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() { fs::remove_all(path); }

    std::map<fs::path, std::string> contents() const {
        std::map<fs::path, std::string> all;
        for (const auto& file : fs::directory_iterator(path)) {
            std::ifstream in(file.path(), std::ios::binary);
            all[file.path()].assign(std::istreambuf_iterator<char>(in), {});
        }
        return all;
    }

    std::uint64_t expanded_so_far() const { return bfs({}, saving_to(name, 0)).stats.expanded; }

    void check_refused(const Search& search, const std::string& cause) const {
        const auto before = contents();
        CHECK_THROWS_WITH_AS(search({}, saving_to(name)), Contains(cause.c_str()), ramify::error);
        CHECK(contents() == before);
    }
};

}  // namespace

TEST_CASE("a search that is stopped again and again ends as an unbroken one, and then answers at once") {
    for (const auto& each : searches) {
        INFO(each.first);
        const Search& search = each.second;
        const Folder folder;
        const Found whole = search({}, {});
        Found part = search({}, saving_to(folder.name, 0));
        while (part.reason == stopped::node_limit) part = search({}, saving_to(folder.name, whole.stats.expanded / 7));
        CHECK(part.reason == stopped::finished);
        CHECK(part.answer == whole.answer);
        if (each.first == "counts") CHECK(part.stats.hits("duplicates") == whole.stats.hits("duplicates"));

        const auto before = folder.contents();
        const Found again = search({}, saving_to(folder.name, 0));
        CHECK((again.reason == stopped::finished && again.answer == whole.answer));
        CHECK(again.stats.expanded == part.stats.expanded);
        CHECK((before.size() == 1 && folder.contents() == before));
    }
}

TEST_CASE("a time limit or a request to stop on one rank saves the work of all") {
    for (const bool cancels : {false, true}) {
        const Folder folder;
        std::stop_source stop;
        const Grid slow{.side = 60, .on_expansion = [&, calls = 0]() mutable {
                            if (++calls < 300) return;  // past the sample that each call takes
                            stop.request_stop();
                            std::this_thread::sleep_for(1ms);
                        }};
        ramify::options options = saving_to(folder.name);
        if (is_last() && cancels) options.stop = stop.get_token();
        if (is_last() && !cancels) options.time_limit = 50ms;
        const Found part = bfs(slow, options);
        CHECK(part.reason == (cancels ? stopped::cancelled : stopped::time_limit));
        CHECK(bfs({.side = 60}, saving_to(folder.name, 0)).stats.expanded == part.stats.expanded);
        CHECK(bfs({.side = 60}, saving_to(folder.name)).answer == bfs({.side = 60}, {}).answer);
    }
}

TEST_CASE("a save counts once all ranks have written it, whichever have renamed it") {
    for (const bool all_wrote : {false, true}) {
        const Folder folder;
        bfs({}, saving_to(folder.name, 10));
        fs::copy_file(folder.committed, folder.path / "older");
        bfs({}, saving_to(folder.name, 10));
        if (!all_wrote || is_last()) {
            fs::rename(folder.committed, folder.pending);
            fs::rename(folder.path / "older", folder.committed);
        }
        if (!all_wrote && is_last()) fs::remove(folder.pending);
        CHECK(folder.expanded_so_far() == (all_wrote ? 20 : 10));
    }
}

TEST_CASE("files that do not make a set are refused on all ranks, and left as they are") {
    const Folder folder;
    bfs({}, saving_to(folder.name, 10));
    folder.check_refused(searches.at("counts"), "belongs to another driver");
    if (mpi::size() == 1) return;

    if (mpi::rank() == 0) {
        const Search alone = [](const Grid& grid, const ramify::options& options) {
            return found_by(mpi::bfs.on(MPI_COMM_SELF)(ramify::problem(Cell{}, grid), options));
        };
        folder.check_refused(alone, "was written by " + std::to_string(mpi::size()) + " ranks, not 1");
    }
    fs::copy_file(folder.committed, folder.path / "older");
    bfs({}, saving_to(folder.name, 10));
    if (is_last()) fs::rename(folder.path / "older", folder.committed);
    folder.check_refused(bfs, "not from the same save");
    if (is_last()) fs::resize_file(folder.committed, 30);
    folder.check_refused(bfs, "is damaged");
    if (is_last()) fs::remove(folder.committed);
    folder.check_refused(bfs, "the file of rank " + std::to_string(mpi::size() - 1) + " is missing");
}

TEST_CASE("a save that fails on one rank, or a lack of memory, leaves the last good set") {
    const Folder folder;
    const Grid grid{.side = 60};
    bfs(grid, saving_to(folder.name, 10));
    const std::string saved = folder.contents().at(folder.committed);

    ramify::options starved = saving_to(folder.name);
    for (starved.memory_limit = 0; starved.memory_limit < 5000; starved.memory_limit += 500)
        CHECK(bfs(grid, starved).reason == stopped::memory_limit);
    CHECK(folder.contents().at(folder.committed) == saved);

    // A folder takes the name that the last rank is going to write.
    const Grid blocking{.side = 60, .on_expansion = [&, calls = 0]() mutable {
                            if (is_last() && ++calls == 300) fs::create_directories(folder.pending / "full");
                        }};
    const Found found = bfs(blocking, saving_to(folder.name));
    CHECK(found.answer == bfs(grid, {}).answer);
    CHECK(found.stats.checkpoint_error.find("cannot be written") != std::string::npos);
    fs::remove_all(folder.pending);
    CHECK(folder.contents().at(folder.committed) == saved);
}

TEST_CASE("files that an earlier build wrote on two ranks still open") {
    if (mpi::size() != 2) return;
    for (const auto& each : searches) {
        INFO(each.first);
        const Folder folder;
        fs::copy_file(fs::path(FIXTURES) / (each.first + own_suffix()), folder.committed);
        CHECK(each.second({}, saving_to(folder.name, 0)).stats.expanded == 50);
        CHECK(each.second({}, saving_to(folder.name)).answer == each.second({}, {}).answer);
    }
}

TEST_CASE("write those files" * doctest::skip()) {
    for (const auto& each : searches) each.second({}, saving_to(fs::path(FIXTURES) / each.first, 50));
}

// The script `kill_and_resume` runs this until it ends by itself. It saves as often as it can, and after some work one
// rank gets SIGKILL, at a moment that differs from attempt to attempt.
TEST_CASE("one attempt" * doctest::skip()) {
    const char* const number = std::getenv("ATTEMPT");
    REQUIRE(number != nullptr);
    const int attempt = std::stoi(number);
    constexpr std::uint32_t side = 50;
    int calls = 0;
    const Grid doomed{.side = side, .on_expansion = [&] {
                          if (mpi::rank() != attempt % mpi::size() || ++calls != 1000 + 400 * attempt) return;
                          std::thread([attempt] {
                              std::this_thread::sleep_for(attempt % 5 * 700us);
                              std::raise(SIGKILL);
                          }).detach();
                      }};
    for (const auto& each : searches) {
        const Found found = each.second(doomed, {.checkpoint = {each.first, 0s, "grid"}});
        const Found whole = each.second({.side = side}, {});
        const bool same = found.answer == whole.answer && found.stats.expanded == whole.stats.expanded;
        if (!same) std::ofstream("differs") << each.first << '\n';  // a later kill would hide a failed check
    }
}
