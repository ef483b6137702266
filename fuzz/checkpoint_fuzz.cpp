// Loads a checkpoint and goes on with the search. The checksum is put right first, so that the content is reached.
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/saved_searches.hpp"

namespace {

struct Scratch {
    std::string file = std::filesystem::temp_directory_path() / ("ramify-fuzz-" + std::to_string(getpid()));
    std::vector<std::string> samples;  // a file of each search

    Scratch() {
        for (const saved::Search& search : saved::searches) {
            std::remove(file.c_str());
            search.run({}, {.node_limit = 1, .checkpoint = file});
            samples.push_back(saved::contents_of(file));
        }
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::remove(file.c_str()); }

    // The search whose files begin most like this one, whatever its version.
    [[nodiscard]] const saved::Search& owner_of(const std::string& bytes) const {
        constexpr std::size_t after_version = 9;
        const std::string_view rest = std::string_view(bytes).substr(std::min(after_version, bytes.size()));
        const auto shared = [&](std::string_view sample) {
            sample.remove_prefix(after_version);
            return std::ranges::mismatch(sample, rest).in1 - sample.begin();
        };
        return saved::searches[static_cast<std::size_t>(std::ranges::max_element(samples, {}, shared) -
                                                        samples.begin())];
    }
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const Scratch scratch;
    const std::string bytes = saved::with_checksum({data, data + size});
    saved::write_file(scratch.file, bytes);
    try {
        scratch.owner_of(bytes).run({}, {.memory_limit = 1 << 24, .node_limit = 100, .checkpoint = scratch.file});
    } catch (const ramify::error&) {  // NOLINT(bugprone-empty-catch): a refusal is the right answer to most inputs
    }
    return 0;
}
