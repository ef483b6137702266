#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/words.hpp"

namespace common {

/// A JSON value to be printed. It keeps the slow header of the JSON library out of the examples.
class Json {
public:
    using Members = std::vector<std::pair<std::string, Json>>;

    Json() = default;  ///< null
    Json(std::same_as<bool> auto value) : text_(value ? "true" : "false") {}
    Json(Number auto value) : text_(std::isfinite(value) ? to_text(value) : "null") {}
    Json(std::string_view value);
    Json(const std::string& value) : Json(std::string_view(value)) {}
    Json(const char* value) : Json(std::string_view(value)) {}

    template <class T>
    Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}

    /// An object with its members in the order given.
    static Json object(const Members& members);

    /// An array of `convert(element)` for each element.
    template <std::ranges::range Range, class Convert = std::identity>
    static Json array(const Range& elements, Convert convert = {}) {
        std::vector<std::string> texts;
        for (const auto& element : elements) texts.push_back(Json(convert(element)).text_);
        return enclose('[', texts, ']');
    }

    bool is_null() const { return text_ == "null"; }

    /// On one line.
    const std::string& text() const { return text_; }

private:
    static Json enclose(char open, const std::vector<std::string>& texts, char close);

    std::string text_ = "null";
};

}  // namespace common
