// A search that is saved and resumed must end exactly as one that was left alone.
#include <doctest/doctest.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <ramify/search/search.hpp>
#include <random>
#include <string>
#include <vector>

#include "support/drivers.hpp"
#include "support/folder.hpp"
#include "support/process.hpp"
#include "support/saved_searches.hpp"

namespace {

namespace fs = std::filesystem;
using namespace saved;
using namespace std::chrono_literals;
using ramify::stopped;
using support::Folder;

const auto astar_trip = plainly<ramify::astar, Trip>;

std::string fixture(const std::string& name) { return support::source_path("tests/checkpoints/" + name); }

// Every call is a new search, so it knows only what the file holds.
Outcome in_steps(const Search& search, const Land& land, ramify::options options, unsigned most_threads = 1) {
    for (unsigned step = 0;; ++step) {
        REQUIRE(step < 20'000);
        options.threads = 1 + step % most_threads;
        Outcome now = search.run(land, options);
        REQUIRE(now.stats.checkpoint_error.empty());
        if (now.stopped == stopped::finished) return now;
    }
}

// In all, since either of two prunings may get the credit for a cut.
std::uint64_t hits_of(const ramify::stats& stats) {
    std::uint64_t hits = 0;
    for (const auto& each : stats.prunings) hits += each.hits;
    return hits;
}

void check_same(const Outcome& resumed, const Outcome& alone) {
    CHECK(resumed.answer == alone.answer);
    CHECK(resumed.stats.expanded == alone.stats.expanded);
    CHECK(resumed.stats.generated == alone.stats.generated);
    CHECK(hits_of(resumed.stats) == hits_of(alone.stats));
}

// Does the work in a child process, for which this signal means SIGKILL. Returns whether that is how it ended.
bool killed_on(int signal, const std::function<void()>& work) {
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        std::signal(signal, [](int /*signal*/) { std::raise(SIGKILL); });
        [&]() noexcept { work(); }();  // An exception must not go on to run the other tests here.
        _exit(0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

}  // namespace

TEST_CASE("stopped and resumed at every node, a search shows and does the same as ever") {
    const Folder folder;
    for (const Search& search : searches) {
        for (unsigned seed = 0; seed < 3; ++seed) {
            INFO(std::string(search.name), ", seed ", seed);
            const Land land{16 + 7 * seed, seed};
            ramify::options options{.node_limit = 1, .checkpoint = folder.file};
            if (seed % 2 == 1 && search.run(land, {}).stats.prunings[0].name == "vary") options.with = {"vary"};
            for (std::uint64_t nodes = 1;; ++nodes) {
                const Outcome resumed = search.run(land, options);
                check_same(resumed, search.run(land, {.node_limit = nodes, .with = options.with}));
                REQUIRE(resumed.stats.checkpoint_error.empty());
                if (resumed.stopped == stopped::finished) break;
                REQUIRE(nodes < 5000);
            }
            fs::remove(folder.file);
        }
    }
}

TEST_CASE("larger searches resume with other limits and threads") {
    const Folder folder;
    support::share_eagerly(true);
    for (const Search& search : searches) {
        INFO(std::string(search.name));
        const Land land{std::string_view(search.name).starts_with("explore") ? 3000U : 250U};
        const Outcome alone = search.run(land, {});
        const std::uint64_t part = alone.stats.expanded / 7;
        CHECK(in_steps(search, land, {.node_limit = part, .checkpoint = folder.file}, 3).answer == alone.answer);
        fs::remove(folder.file);
        const std::chrono::duration<double> moment(alone.stats.seconds / 3);
        CHECK(in_steps(search, land, {.time_limit = moment, .checkpoint = folder.file}).answer == alone.answer);
        fs::remove(folder.file);
    }
    support::share_eagerly(false);
}

TEST_CASE("a tree search resumes") {
    const Folder folder;
    for (const Search& search : searches) {
        INFO(std::string(search.name));
        const ramify::options part{.node_limit = 40, .without = {"duplicates", "dominance"}, .checkpoint = folder.file};
        search.run({}, part);
        check_same(search.run({}, part), search.run({}, {.node_limit = 80, .without = part.without}));
        fs::remove(folder.file);
    }
}

TEST_CASE("a search that runs out of memory is saved, and goes on with more") {
    const Folder folder;
    for (const Search& search : searches) {
        INFO(std::string(search.name));
        const Land land{150};
        const Outcome alone = search.run(land, {});
        Outcome resumed = search.run(land, {.memory_limit = 0, .checkpoint = folder.file});
        for (std::size_t bytes = 1000; resumed.stopped != stopped::finished; bytes += bytes / 8) {
            REQUIRE(resumed.stopped == stopped::memory_limit);
            const Outcome unsaved = search.run(land, {.memory_limit = bytes});
            if (unsaved.answer.starts_with("infeasible")) CHECK(alone.answer.starts_with("infeasible"));
            resumed = search.run(land, {.memory_limit = bytes, .checkpoint = folder.file});
            REQUIRE(resumed.stats.checkpoint_error.empty());
            CHECK(resumed.stats.peak_bytes <= bytes);
        }
        // The order of a table depends on what there was room for.
        const auto gist = [](const std::string& answer) { return answer.substr(0, answer.find("table")); };
        CHECK(gist(resumed.answer) == gist(alone.answer));
        fs::remove(folder.file);
    }
}

TEST_CASE("a file too large for the memory limit still gives its answer, and is kept") {
    const Folder folder;
    const auto beam = plainly<ramify::anytime_beam, Trip>;
    const Outcome first = beam({}, {.node_limit = 150, .checkpoint = folder.file});
    REQUIRE(first.answer.starts_with("feasible"));
    const std::string before = contents_of(folder.file);
    const Outcome cramped = beam({}, {.memory_limit = 100, .checkpoint = folder.file});
    CHECK(cramped.stopped == stopped::memory_limit);
    CHECK(cramped.answer == first.answer);
    CHECK(contents_of(folder.file) == before);
}

TEST_CASE("loading can be cancelled") {
    const Folder folder;
    const Land land{4000};
    const Outcome first = astar_trip(land, {.node_limit = 3000, .checkpoint = folder.file});
    const auto written = fs::last_write_time(folder.file);
    std::stop_source source;
    source.request_stop();
    const Outcome cancelled = astar_trip(land, {.stop = source.get_token(), .checkpoint = folder.file});
    CHECK(cancelled.stopped == stopped::cancelled);
    CHECK(cancelled.answer == first.answer);
    CHECK(cancelled.stats.peak_bytes < first.stats.peak_bytes);
    CHECK((fs::last_write_time(folder.file) == written));
}

TEST_CASE("and so can taking in thousands of starts") {
    const Folder folder;
    std::vector<Trip> starts;
    for (unsigned place = 0; place < 20'000; ++place) starts.push_back({place});
    const auto problem = ramify::problem(Trip{}, Land{400'000}).starts(starts);
    CHECK(ramify::astar(problem, {.node_limit = 10, .checkpoint = folder.file}).stopped == stopped::node_limit);
    std::stop_source source;
    source.request_stop();
    CHECK(ramify::astar(problem, {.stop = source.get_token(), .checkpoint = folder.file}).stopped ==
          stopped::cancelled);
}

TEST_CASE("a finished search answers again without any work") {
    const Folder folder;
    for (const Search& search : searches) {
        INFO(std::string(search.name));
        const Outcome first = search.run({}, {.checkpoint = folder.file});
        const std::string before = contents_of(folder.file);
        const Outcome again = search.run({}, {.node_limit = 0, .checkpoint = folder.file});
        CHECK(again.stopped == stopped::finished);
        check_same(again, first);
        CHECK(again.stats.seconds > 0);
        CHECK(contents_of(folder.file) == before);
        fs::remove(folder.file);
        CHECK(fs::is_empty(folder.path));
    }
}

TEST_CASE("a cancelled search is saved, and the callback hears of the solution that was loaded") {
    const Folder folder;
    const Land land{200};
    const auto problem = ramify::problem(Trip{}, land);
    std::stop_source source;
    const auto first = ramify::anytime_beam(problem, {.stop = source.get_token(), .checkpoint = folder.file},
                                            [&](const auto& /*found*/) { source.request_stop(); });
    REQUIRE(first.stopped == stopped::cancelled);
    std::vector<int> heard;
    const auto last = ramify::anytime_beam(problem, {.checkpoint = folder.file},
                                           [&](const auto& found) { heard.push_back(*found.value); });
    REQUIRE(heard.size() > 1);
    CHECK(heard.front() == first.value);
    CHECK(heard.back() == last.value);
    check_same(solved(last), solved(ramify::anytime_beam(problem)));
}

TEST_CASE("a search object saves at each stop, and keeps its incumbent") {
    const Folder folder;
    const Land land;
    const auto problem =
        ramify::problem(Trip{}, land).incumbent(ramify::astar(ramify::problem(Trip{}, land), {.weight = 9}));
    auto search = ramify::search(ramify::astar, problem);
    search.run({.node_limit = 5});
    search.run({.node_limit = 5, .checkpoint = folder.file});
    const Outcome shown = solved(search.run({.node_limit = 5, .checkpoint = folder.file}));
    REQUIRE(shown.answer.starts_with("feasible"));
    check_same(solved(ramify::astar(problem, {.node_limit = 0, .checkpoint = folder.file})), shown);
    check_same(solved(ramify::astar(problem, {.checkpoint = folder.file})), solved(search.run()));

    search.reset(ramify::problem(Trip{1}, land));
    const std::string before = contents_of(folder.file);
    CHECK_ERROR(search.run({.checkpoint = folder.file}), "another problem");
    search.run({.node_limit = 5});
    CHECK_ERROR(search.run({.checkpoint = folder.file}), "another problem");
    CHECK(contents_of(folder.file) == before);
}

TEST_CASE("killed at any moment, a search leaves a file that resumes") {
    const Folder folder;
    const Land land{4000};
    const Outcome alone = astar_trip(land, {});
    std::mt19937 random(1);
    std::uint64_t reached = 0;
    for (int kills = 0; kills < 25; ++kills) {
        // Its first save sets a timer. Rather than outrun that by far, the search waits for it.
        const itimerval timer{.it_interval = {}, .it_value = {0, static_cast<suseconds_t>(1 + random() % 200)}};
        const std::string before = contents_of(folder.file);
        const auto doom = [&, since_save = 0]() mutable {
            if (since_save == 0 && contents_of(folder.file) == before) return;
            if (++since_save == 1) setitimer(ITIMER_REAL, &timer, nullptr);
            if (since_save == 200) pause();
        };
        REQUIRE(killed_on(SIGALRM, [&] {
            on_trip = doom;
            astar_trip(land, {.checkpoint = {folder.file, 0s}});
        }));

        const std::string copy = folder.path + "/copy";
        write_file(copy, contents_of(folder.file));
        const std::uint64_t now = astar_trip(land, {.node_limit = 0, .checkpoint = copy}).stats.expanded;
        CHECK(now > std::exchange(reached, now));
        CHECK(now < alone.stats.expanded);
        check_same(astar_trip(land, {.checkpoint = copy}), alone);
    }
}

TEST_CASE("killed in the middle of a save, a search leaves the file before it") {
    const Folder folder;
    astar_trip({}, {.node_limit = 10, .checkpoint = folder.file});
    const std::string before = contents_of(folder.file);
    REQUIRE(killed_on(SIGXFSZ, [&] {
        const rlimit half{before.size() / 2, before.size() / 2};
        setrlimit(RLIMIT_FSIZE, &half);
        astar_trip({}, {.node_limit = 10, .checkpoint = folder.file});
    }));
    CHECK(fs::file_size(folder.file + ".saving") == before.size() / 2);
    CHECK(contents_of(folder.file) == before);
    check_same(astar_trip({}, {.checkpoint = folder.file}), astar_trip({}, {}));
    CHECK(!fs::exists(folder.file + ".saving"));
}

TEST_CASE("content that is wrong under a right checksum is refused, or does no harm") {
    const Folder folder;
    std::mt19937 random(2);
    for (const Search& search : searches) {
        INFO(std::string(search.name));
        const std::string good = contents_of(fixture("version2/" + std::string(search.name) + ".ckpt"));
        int refused = 0;
        for (int attempt = 0; attempt < 30; ++attempt) {
            std::string changed = good;
            changed[60 + random() % (good.size() - 68)] = static_cast<char>(random());
            write_file(folder.file, with_checksum(changed));
            refused += !support::error_of([&] {
                            return search.run({}, {.node_limit = 200, .checkpoint = folder.file});
                        }).empty();
        }
        CHECK(refused > 2);
    }
}

TEST_CASE("a write that fails costs neither the answer nor the last good file") {
    const Folder folder;
    const Land land{300};
    astar_trip(land, {.node_limit = 10, .checkpoint = folder.file});
    const std::string before = contents_of(folder.file);

    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit full_disk{60, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full_disk);
    const Outcome found = astar_trip(land, {.checkpoint = {folder.file, 0s}});
    setrlimit(RLIMIT_FSIZE, &usual);

    check_same(found, astar_trip(land, {}));
    CHECK(found.stats.checkpoint_error.find("run.ckpt': cannot be written") != std::string::npos);
    CHECK(contents_of(folder.file) == before);
    CHECK(!fs::exists(folder.file + ".saving"));
}

// These files are never written again: every later release must still open them.
TEST_CASE("the files of every version resume") {
    const Folder folder;
    for (const Search& search : searches) {
        const std::string alone = search.run({}, {}).answer;
        for (const std::string version : {"1", "2"}) {
            const std::string name = "version" + version + '/' + search.name;
            INFO(name);
            // A file of version 1 that was saved without an identity opens with any.
            const ramify::checkpoint saved(folder.file, 5min, version == "1" ? "new" : "");
            write_file(folder.file, contents_of(fixture(name + ".ckpt")));
            const Outcome loaded = search.run({}, {.node_limit = 0, .checkpoint = saved});
            CHECK(loaded.stopped == stopped::node_limit);
            CHECK(loaded.stats.expanded > 0);
            CHECK(search.run({}, {.checkpoint = saved}).answer == alone);

            write_file(folder.file, contents_of(fixture(name + ".finished.ckpt")));
            CHECK(search.run({}, {.node_limit = 0, .checkpoint = saved}).answer == alone);
        }
    }
}

TEST_CASE("a file of version 1 whose incumbent was a bare value opens with that as the cutoff") {
    const Folder folder;
    const auto problem = ramify::problem(Trip{}, Land{}).cutoff(100);
    write_file(folder.file, contents_of(fixture("version1/astar_incumbent.ckpt")));
    CHECK(ramify::astar(problem, {.node_limit = 0, .checkpoint = folder.file}).stats.expanded == 10);
    CHECK(ramify::astar(problem, {.checkpoint = folder.file}).value == ramify::astar(problem).value);
}
