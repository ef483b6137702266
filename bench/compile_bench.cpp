// How long the README's example takes to build with g++ -O2: the processor time of the compiler and the linker.
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include "page.hpp"
#include "support/process.hpp"

namespace {

const std::string whole_library = "#include <ramify/ramify.hpp>";
const std::string one_driver = "#include <ramify/search/bfs.hpp>";

std::string readme_example() {
    std::ifstream file(support::source_path("README.md"));
    const std::string page(std::istreambuf_iterator<char>(file), {});
    const std::string fence = "```cpp\n";
    const std::size_t begin = page.find(fence) + fence.size();
    return page.substr(begin, page.find("```", begin) - begin);
}

std::string with_whole_library(std::string code) {
    const std::size_t at = code.find(one_driver);
    if (at == std::string::npos) throw std::runtime_error("the README's example lacks " + one_driver);
    return code.replace(at, one_driver.size(), whole_library);
}

double children_seconds() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/// Returns the seconds that it took. `code` goes in on standard input, so no compiler cache can answer.
double compile(const std::string& code, const std::vector<std::string>& more) {
    std::vector<std::string> arguments{"g++", "-std=c++20", "-O2", "-I", support::source_path("include")};
    arguments.insert(arguments.end(), {"-idirafter", support::build_path("deps/usr/include")});  // Boost, if unpacked
    arguments.insert(arguments.end(), more.begin(), more.end());
    const double before = children_seconds();
    const auto finished = support::run_process("/usr/bin/env", arguments, code);
    if (finished.status != 0) throw std::runtime_error(finished.err);
    return children_seconds() - before;
}

/// The best of two builds, each next to one of a program that only prints, which shows how fast the machine is.
void measure(benchmark::State& state, const std::string& code, std::vector<std::string> flags = {}) {
    const std::vector<std::string> plain{"-x", "c++", "-", "-o", support::build_path("compile_bench_program")};
    flags.insert(flags.end(), plain.begin(), plain.end());
    const std::string hello = "#include <algorithm>\n#include <iostream>\nint main() { std::cout << 6; }\n";
    double best = 1e9, best_hello = 1e9;
    for ([[maybe_unused]] auto each : state) {
        best = std::min(best, compile(code, flags));
        best_hello = std::min(best_hello, compile(hello, plain));
    }
    state.counters["seconds"] = best;
    state.counters["ratio"] = best / best_hello;
}

void readme(benchmark::State& state) {
    bench::row(state, "the README's example");
    bench::at_most(state, "ratio", 4);
    measure(state, readme_example());
}

void every_header(benchmark::State& state) {
    bench::row(state, "the same with ramify.hpp");
    measure(state, with_whole_library(readme_example()));
}

void precompiled(benchmark::State& state) {
    bench::row(state, "the same with ramify.hpp precompiled");
    const std::string header = support::build_path("compile_bench_header.hpp");
    std::ofstream(header) << whole_library << '\n';
    compile("", {"-x", "c++-header", header, "-o", header + ".gch"});
    measure(state, with_whole_library(readme_example()), {"-include", header});
    std::filesystem::remove(header + ".gch");
}

BENCHMARK(readme)->Iterations(2)->Unit(benchmark::kSecond);
BENCHMARK(every_header)->Iterations(2)->Unit(benchmark::kSecond);
BENCHMARK(precompiled)->Iterations(2)->Unit(benchmark::kSecond);

}  // namespace
