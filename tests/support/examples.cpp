#include "support/examples.hpp"

#include <doctest/doctest.h>

#include <fstream>
#include <iostream>
#include <sstream>

namespace support {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> pieces;
    std::istringstream stream(text);
    for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
    return pieces;
}

}  // namespace

Finished run(const std::string& example, const std::vector<std::string>& arguments, const std::string& input) {
    return run_process(build_path("bin/" + example), arguments, input);
}

std::vector<nlohmann::json> json_lines(const std::string& text) {
    std::vector<nlohmann::json> values;
    for (const auto& line : split(text, '\n')) values.push_back(nlohmann::json::parse(line));
    return values;
}

std::vector<nlohmann::json> run_json(const std::string& example, std::vector<std::string> arguments,
                                     const std::string& input) {
    arguments.emplace_back("--json");
    const Finished finished = run(example, arguments, input);
    INFO(finished.err);
    REQUIRE(finished.status == 0);
    return json_lines(finished.out);
}

void check_refused(const Finished& finished, const std::string& cause) {
    INFO("wanted \"", cause, "\" in: ", finished.err);
    CHECK(finished.status == 2);
    CHECK(finished.out.empty());
    CHECK(finished.err.find(cause) != std::string::npos);
}

std::optional<std::filesystem::path> shared_data(const std::string& relative) {
    auto path = find_shared_data(relative);
    // `./dev test` repeats these lines after its summary.
    if (!path) std::cout << "SKIPPED: a test that needs ../shared/data/" << relative << '\n';
    return path;
}

std::vector<std::map<std::string, std::string>> read_table(const std::filesystem::path& path) {
    std::ifstream file(path);
    std::string line;
    REQUIRE_MESSAGE(std::getline(file, line).good(), "cannot read ", path.string());
    const auto names = split(line, '\t');

    std::vector<std::map<std::string, std::string>> rows;
    while (std::getline(file, line)) {
        auto cells = split(line, '\t');
        cells.resize(names.size());
        auto& row = rows.emplace_back();
        for (std::size_t i = 0; i < names.size(); ++i) row[names[i]] = cells[i];
    }
    return rows;
}

}  // namespace support
