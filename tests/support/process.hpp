// Finding the project's files and running its programs, for the tests and the benchmarks.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace support {

/// A path within the source tree, such as "examples/cube/data/census.tsv".
std::filesystem::path source_path(const std::string& relative);

/// A path within the build tree, such as "bin/cube".
std::filesystem::path build_path(const std::string& relative);

/// ../shared/data/RELATIVE, where public data that is not ours to ship may be kept. Empty if it is not there.
std::optional<std::filesystem::path> find_shared_data(const std::string& relative);

/// What a program left behind.
struct Finished {
    int status = 0;  ///< its exit status, or 128 plus the signal that ended it
    std::string out;
    std::string err;
    double seconds = 0;          ///< by the wall clock
    std::size_t peak_bytes = 0;  ///< its largest resident size, which starts at about ours
};

/// Runs a program, without a shell, with `input` as its standard input, and waits for it.
Finished run_process(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                     const std::string& input = "");

}  // namespace support
