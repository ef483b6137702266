#include "harness.hpp"
#include "tsptw/input.hpp"
#include "tsptw/walk_bound.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fuzz::with_text(data, size, [](const common::Text& text) {
        const tsptw::Instance instance = tsptw::read_instance(text);
        for (const tsptw::Window& window : instance.windows) {
            fuzz::require(0 <= window.ready && window.ready <= window.due, "a window opens before it closes");
        }
        const tsptw::WalkBound bound{tsptw::Network(instance)};  // whose sums must not overflow
    });
}
