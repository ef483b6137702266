// What the tests of the example programs share.
#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace support {

/// Runs a built example program.
Finished run(const std::string& example, const std::vector<std::string>& arguments, const std::string& input = "");

/// Parses one JSON value a line.
std::vector<nlohmann::json> json_lines(const std::string& text);

/// Runs an example with `--json` added, requires exit status 0, and gives its objects.
std::vector<nlohmann::json> run_json(const std::string& example, std::vector<std::string> arguments,
                                     const std::string& input = "");

/// Checks that a program refused its input: exit status 2, no output, and `cause` within its message.
void check_refused(const Finished& finished, const std::string& cause);

/// Like `find_shared_data`, but announces that the calling test is skipped when the data is not there.
std::optional<std::filesystem::path> shared_data(const std::string& relative);

/// The rows of a tab-separated file of expected values, each by the names in its header.
std::vector<std::map<std::string, std::string>> read_table(const std::filesystem::path& path);

}  // namespace support
