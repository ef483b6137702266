#include "harness.hpp"
#include "photosynthesis/replay.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fuzz::with_text(data, size, [](const common::Text& text) {
        const photosynthesis::Replay found = photosynthesis::replay(text);
        fuzz::require(!found.difference.empty() || found.turns >= 24, "a game that agrees has lasted all its days");
    });
}
