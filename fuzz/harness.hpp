// What the readers' fuzz targets share. A reader may refuse its input with an `InputError`. Any other exception, a
// sanitizer's report, a hang or a broken `require` is a finding.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "common/text.hpp"

namespace fuzz {

inline void require(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

/// Gives `read` the bytes as they are.
int with_bytes(const std::uint8_t* data, std::size_t size, const std::invocable<std::string_view> auto& read) {
    try {
        read(std::string_view(reinterpret_cast<const char*>(data), size));
    } catch (const common::InputError& refusal) {
        require(!std::string_view(refusal.what()).empty(), "a refusal gives its cause");
    }
    return 0;
}

/// Gives `read` the bytes as the text of a file.
int with_text(const std::uint8_t* data, std::size_t size, const std::invocable<const common::Text&> auto& read) {
    return with_bytes(data, size, [&](std::string_view bytes) { read(common::decode_text("input", bytes)); });
}

}  // namespace fuzz
