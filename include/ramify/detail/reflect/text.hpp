// Any value as text, for reports and drawings.
#pragma once

#include <array>
#include <charconv>
#include <ramify/detail/reflect/shape.hpp>
#include <sstream>
#include <string>

namespace ramify::detail {

// Unlike printf, this ignores the locale.
std::string number_text(auto value, auto... format) {
    std::array<char, 400> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, format...).ptr};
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
    } else if constexpr (std::is_arithmetic_v<T>) {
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
    } else if constexpr (Product<T>) {
        return with_parts(value, list);
    } else {
        return "?";
    }
}

}  // namespace ramify::detail
