// Small string helpers for reports: joining, counting and escaping.
#pragma once

#include <ramify/detail/reflect/text.hpp>
#include <utility>

#include <cstdint>
#include <string>
#include <string_view>

namespace ramify::detail {

inline std::string joined(std::initializer_list<std::string_view> parts) {
    std::string text;
    for (const std::string_view part : parts) text += part;
    return text;
}

// The text of each item, with a separator between.
std::string listed(const auto& items, std::string_view separator, auto text_of) {
    std::string text;
    bool first = true;
    for (const auto& item : items) text.append(std::exchange(first, false) ? "" : separator).append(text_of(item));
    return text;
}

inline std::string with_commas(std::uint64_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
    return digits;
}

inline std::string counted(std::uint64_t count, std::string_view noun) {
    return joined({with_commas(count), " ", noun, count == 1 ? "" : "s"});
}

// The number of characters in UTF-8 text.
inline std::size_t utf8_length(std::string_view text) {
    std::size_t count = 0;
    for (const char c : text) count += (c & 0xC0) != 0x80;
    return count;
}

// Replaces each of `special` by the entry of `by` at the same index, and any other control character by a space.
inline std::string escaped(std::string_view text, std::string_view special = {},
                           std::initializer_list<std::string_view> by = {}) {
    std::string safe;
    for (const char c : text) {
        if (const std::size_t which = special.find(c); which != std::string_view::npos) {
            safe += by.begin()[which];
        } else {
            safe += static_cast<unsigned char>(c) < ' ' || c == '\x7F' ? ' ' : c;
        }
    }
    return safe;
}

inline std::string xml_escaped(std::string_view text) { return escaped(text, "<>&", {"&lt;", "&gt;", "&amp;"}); }

}  // namespace ramify::detail
