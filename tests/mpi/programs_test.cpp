// cube census --mpi and tsptw --mpi, started by mpirun as a user would, against the same programs in one process.
#include <doctest/doctest.h>

#include <cmath>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "support/examples.hpp"

namespace {

using Words = std::vector<std::string>;
using support::Finished;

constexpr bool without_mpi = BUILT_WITH_MPI == 0;

std::string bin(const std::string& name) { return support::build_path("bin/" + name).string(); }

Finished launch(int ranks, Words words, const std::string& input = "") {
    words.insert(words.begin(), std::to_string(ranks));
    return support::run_process(support::source_path("tests/mpi/launch"), words, input);
}

nlohmann::json only_object(const Finished& finished, int status) {
    INFO(finished.err);
    CHECK(finished.status == status);
    const auto objects = support::json_lines(finished.out);
    REQUIRE(objects.size() == 1);
    return objects.front();
}

std::size_t count(const std::string& text, const std::string& part) {
    std::size_t found = 0;
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
    return found;
}

void check_refused_once(const Finished& finished, const std::string& cause) {
    support::check_refused(finished, cause);
    CHECK(count(finished.err, cause) == 1);
}

// Random locations, with windows about the times at which a tour in their order would come.
std::string instance(std::size_t points, long window) {
    std::mt19937 random(7);
    std::vector<double> x;
    std::vector<double> y;
    for (std::size_t i = 0; i < points; ++i) {
        x.push_back(static_cast<double>(random() % 100));
        y.push_back(static_cast<double>(random() % 100));
    }
    const auto travel = [&](std::size_t a, std::size_t b) { return std::lround(std::hypot(x[a] - x[b], y[a] - y[b])); };
    std::ostringstream text;
    text << points << '\n';
    for (std::size_t a = 0; a < points; ++a) {
        for (std::size_t b = 0; b < points; ++b) text << travel(a, b) << (b + 1 < points ? ' ' : '\n');
    }
    text << "0 1000000\n";
    long time = 0;
    for (std::size_t i = 1; i < points; ++i) {
        time += travel(i - 1, i);
        text << std::max(time - window, 0L) << ' ' << time + window << '\n';
    }
    return text.str();
}

// Far too hard to finish.
std::string hard_file() {
    const auto path = support::build_path("tests/mpi/hard.txt");
    std::ofstream(path) << instance(70, 1500);
    return path.string();
}

}  // namespace

TEST_CASE("without MPI, --mpi says so" * doctest::skip(!without_mpi)) {
    support::check_refused(support::run("cube", {"census", "--mpi"}), "built without MPI");
    support::check_refused(support::run("tsptw", {"-", "--mpi"}, instance(5, 100)), "built without MPI");
}

TEST_SUITE("with MPI" * doctest::skip(without_mpi)) {
    TEST_CASE("the census is that of one process, and memory is shared out") {
        for (const std::string table : {"rank", "hash"}) {
            const auto alone = support::run_json("cube", {"census", "--table", table, "--threads", "1"}).at(0);
            for (const int ranks : table == "rank" ? std::vector{1, 3, 4} : std::vector{2, 4}) {
                INFO(table, " on ", ranks);
                const auto shared =
                    only_object(launch(ranks, {bin("cube"), "census", "--mpi", "--table", table, "--json"}), 0);
                CHECK(shared["layers"] == alone["layers"]);
                CHECK(shared["stats"]["generated"] == alone["stats"]["generated"]);
                REQUIRE(std::ssize(shared["ranks"]) == ranks);
                for (const auto& each : shared["ranks"]) {
                    CHECK(each["expanded"].get<double>() < 1.01 * alone["stats"]["expanded"].get<double>() / ranks);
                    CHECK(each["peak_bytes"].get<double>() < 1.3 * alone["stats"]["peak_bytes"].get<double>() / ranks);
                }
            }
        }
    }

    TEST_CASE("a tour costs what it does in one process") {
        const std::string text = instance(22, 250);
        const auto alone = support::run_json("tsptw", {"-"}, text).at(0);
        for (const int ranks : {1, 2, 4}) {
            const std::string driver = ranks == 2 ? "bfs" : "anytime_beam";
            const auto shared =
                only_object(launch(ranks, {bin("tsptw"), "-", "--mpi", "--json", "--driver", driver}, text), 0);
            CHECK(shared["status"] == "optimal");
            CHECK(shared["value"] == alone["value"]);
            CHECK(shared["moves"].size() == 21);
        }
        const Finished plain = launch(4, {bin("tsptw"), "-", "--mpi"}, text);
        CHECK(count(plain.out, "tour 0 ") == 1);
        CHECK(count(plain.out, "-: cost " + alone["value"].dump() + " (optimal") == 1);
    }

    TEST_CASE("a mistake is reported once") {
        check_refused_once(launch(4, {bin("tsptw"), "-", "--mpi"}, "3\n0 1 2\n1 0 x\n"), "tsptw: ");
        check_refused_once(launch(4, {bin("tsptw"), "missing.txt", "--mpi"}), "missing.txt");
        check_refused_once(launch(2, {bin("tsptw"), hard_file(), "--mpi", "--driver", "astar"}), "anytime_beam or bfs");
        check_refused_once(launch(2, {bin("cube"), "census", "--mpi", "--metric", "odd"}), "--metric must be");
        check_refused_once(launch(2, {bin("cube"), "census", "--mpi", "--checkpoint", "no/such/folder"}), "checkpoint");
    }

    TEST_CASE("a census goes on from its checkpoint, on the same number of ranks") {
        const std::string name = support::build_path("tests/mpi/census.ckpt").string();
        for (const std::string rank : {".rank0", ".rank1"}) std::filesystem::remove(name + rank);
        const Words census{bin("cube"), "census", "--mpi", "--json", "--checkpoint", name};
        Words brief = census;
        brief.insert(brief.end(), {"--time-limit", "0.01"});
        const Finished part = launch(2, brief);
        CHECK(only_object(part, 3)["stopped"] == "time_limit");
        CHECK(count(part.err, "the same command goes on from") == 1);
        check_refused_once(launch(3, census), "was written by 2 ranks, not 3");
        CHECK(only_object(launch(2, census), 0)["layers"] == support::run_json("cube", {"census"}).at(0)["layers"]);
    }

    TEST_CASE("trouble on one rank ends all") {
        const auto with_odd_one = [](const Words& odd) {
            Words words{bin("cube"), "census", "--mpi", "--json", "--table", "hash", ":", "-n", "1"};
            words.insert(words.end(), {bin("cube"), "census", "--mpi", "--table", "hash"});
            words.insert(words.end(), odd.begin(), odd.end());
            return launch(3, words);
        };
        CHECK(only_object(with_odd_one({"--memory-limit", "2"}), 3)["stopped"] == "memory_limit");
        check_refused_once(with_odd_one({"--with", "magic"}), "on rank 3: no pruning is named 'magic'");
        check_refused_once(with_odd_one({"--no-such-flag"}), "rank 3 has left the program");
    }

    TEST_CASE("an interrupt on one rank gives the best tour so far") {
        // The first rank's output wakes a reader that interrupts that rank: it has found a tour, and is searching.
        const std::string script = R"(exec "$0" "$1" --mpi > >(read -r first && kill -INT $$ && echo "$first" && cat))";
        const std::string file = hard_file();
        const Finished finished =
            launch(1, {"bash", "-c", script, bin("tsptw"), file, ":", "-n", "3", bin("tsptw"), file, "--mpi"});
        INFO(finished.out, finished.err);
        CHECK(finished.status == 0);
        CHECK(count(finished.out, "tour 0 ") == 1);
        CHECK(count(finished.out, "not proved optimal") == 1);
    }
}
