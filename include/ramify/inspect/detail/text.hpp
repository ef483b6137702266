// Putting values, moves and names into words, and keeping them text in each format.
#pragma once

#include <ramify/detail/fields.hpp>
#include <ramify/detail/objective.hpp>

#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace ramify::detail {

inline std::string joined(std::initializer_list<std::string_view> parts) {
    std::string text;
    for (const std::string_view part : parts) text += part;
    return text;
}

// Unlike printf, this ignores the locale.
std::string number_text(auto value, auto... format) {
    std::array<char, 400> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, format...).ptr};
}

inline std::string with_commas(std::uint64_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
    return digits;
}

inline std::string counted(std::uint64_t count, std::string_view noun) {
    return joined({with_commas(count), " ", noun, count == 1 ? "" : "s"});
}

template <class T>
concept Streamable = requires(std::ostream& out, const T& value) { out << value; };

// By to_string or <<, or else part by part.
template <class T>
std::string value_text(const T& value) {
    const auto list = [](const auto&... parts) {
        std::string text;
        ((text += (text.empty() ? "" : ", ") + value_text(parts)), ...);
        return '(' + text + ')';
    };
    if constexpr (std::same_as<T, char>) {
        return {value};
    } else if constexpr (Number<T>) {
        return number_text(+value);
    } else if constexpr (requires { std::string(to_string(value)); }) {
        return std::string(to_string(value));
    } else if constexpr (std::is_enum_v<T> && (std::convertible_to<T, int> || !Streamable<T>)) {
        return number_text(+static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (Streamable<T> && !std::is_array_v<T>) {
        std::ostringstream out;
        out << value;
        return out.str();
    } else if constexpr (std::ranges::forward_range<const T>) {
        std::string text;
        for (const auto& each : value) text += (text.empty() ? "" : " ") + value_text(each);
        return '[' + text + ']';
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
        return std::apply(list, value);
    } else if constexpr (field_count<T>() > 0) {
        return with_fields(value, list);
    } else {
        return "?";
    }
}

// In UTF-8.
inline std::size_t letters_in(std::string_view text) {
    std::size_t count = 0;
    for (const char c : text) count += (c & 0xC0) != 0x80;
    return count;
}

// Replaces each of `special` by the entry of `by` in the same place, and any other control character by a space.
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

}  // namespace ramify::detail
