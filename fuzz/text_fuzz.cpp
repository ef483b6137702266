#include <algorithm>
#include <string>

#include "common/entries.hpp"
#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fuzz::with_text(data, size, [](const common::Text& text) {
        int previous = 0;
        for (const common::Line& line : text.lines) {
            fuzz::require(line.number > previous, "lines keep their order");
            fuzz::require(!common::trim(line.text).empty(), "no line is blank");
            fuzz::require(std::ranges::none_of(line.text, [](unsigned char c) { return c < ' ' && c != '\t'; }),
                          "no line has a control character");
            fuzz::require(common::quote(line.text).size() < 70, "a quotation is short");
            previous = line.number;
        }
        for (const common::Entry& entry : common::entries(text, "scramble")) {
            fuzz::require(!entry.name.empty(), "each entry has a name");
        }
    });
}
