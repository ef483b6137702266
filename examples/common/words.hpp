// Taking a line of text apart: words and numbers.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "common/error.hpp"

namespace common {

/// Without spaces and tabs at either end.
std::string_view trim(std::string_view text);

/// With A to Z in lower case.
std::string lower(std::string_view text);

/// The pieces between runs of `separators`. They point into `text`.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = " \t");

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// Without what follows # or // on each line.
std::string without_comments(std::string_view text);

/// Undoes what word processors and web pages do to text: odd spaces, apostrophes, primes and long dashes become their
/// ASCII equivalents, and invisible marks go. Curly double quotes become spaces, since straight ones would be syntax
/// in a table.
std::string plain(std::string_view text);

/// With spaces for control characters, which a terminal would obey.
std::string printable(std::string_view text);

/// The user's text as it may stand in a message: printable, in quotes, and cut short if long.
std::string quote(std::string_view text);

template <class T>
concept Number = std::floating_point<T> || (std::integral<T> && !std::same_as<T, bool>);

/// The shortest text that reads back as `value`.
template <Number T>
std::string to_text(T value) {
    std::array<char, 64> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

/// The number that the whole of `word` spells in decimal, if it is finite and fits in a `T`.
template <Number T>
std::optional<T> to_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    T value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc{} || end != word.data() + word.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

/// Like `to_number`, but throws "WHAT must be a whole number from LEAST to MOST, not "WORD"" for anything else.
template <Number T>
T parse_number(std::string_view word, std::string_view what, T least, T most) {
    const auto value = to_number<T>(word);
    if (value && least <= *value && *value <= most) return *value;
    throw InputError(std::string(what) + " must be a " + (std::integral<T> ? "whole " : "") + "number from " +
                     to_text(least) + " to " + to_text(most) + ", not " + quote(word));
}

}  // namespace common
