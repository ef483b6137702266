#include "tsptw/input.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string_view>
#include <vector>

namespace tsptw {
namespace {

constexpr std::string_view separators = " \t,;\"";

/// A number of the file: `digits` times 10 to the power of minus `decimals`.
struct Number {
    Time digits = 0;
    int decimals = 0;
    std::string_view word;
    const common::Line* line = nullptr;
};

constexpr Time too_large = [] {
    Time power = 1;
    for (int i = 0; i < max_digits; ++i) power *= 10;
    return power;
}();

[[noreturn]] void refuse_digits(const Number& number, int decimals) {
    number.line->refuse(common::quote(number.word) + " has more than " + common::to_text(max_digits) + " digits" +
                        (decimals > 0 ? " when written with " + common::to_text(decimals) + " decimals" : "") +
                        "; round the numbers or use a larger unit");
}

/// Finds the fewest decimals that spell the same number, so "2.50" and "2.5e0" are both 25 tenths.
Number read_number(std::string_view word, const common::Line& line) {
    const auto value = common::to_number<double>(word);
    if (!value) line.refuse(common::quote(word) + " is not a number");
    if (*value < 0) line.refuse(common::quote(word) + " is negative");
    Number number{0, 0, word, &line};
    double scale = 1;
    while (number.decimals <= max_digits && *value * scale < too_large) {
        number.digits = std::llround(*value * scale);
        if (static_cast<double>(number.digits) / scale == *value) return number;
        ++number.decimals;
        scale *= 10;
    }
    refuse_digits(number, 0);
}

Time scaled(const Number& number, int decimals) {
    Time time = number.digits;
    for (int i = number.decimals; i < decimals; ++i) {
        time *= 10;
        if (time >= too_large) refuse_digits(number, decimals);
    }
    return time;
}

std::size_t count_for(std::size_t places) { return 1 + places * places + 2 * places; }

/// The count has index 0, and the matrix follows.
bool on_diagonal(std::size_t index, std::size_t places) {
    return index > 0 && index <= places * places && (index - 1) % (places + 1) == 0;
}

/// All the numbers, of which there are as many as the first one calls for.
std::vector<Number> read_numbers(const common::Text& text) {
    std::vector<Number> numbers;
    std::size_t places = 0;
    const auto expected = [&] {
        return common::to_text(places) + " places need " + common::to_text(count_for(places) - 1) + " after the count";
    };
    for (const common::Line& line : text.lines) {
        const auto words = common::words(std::string_view(line.text).substr(0, line.text.find('#')), separators);
        const bool title = numbers.empty() && !words.empty() && std::isalpha(static_cast<unsigned char>(words[0][0]));
        if (title) continue;
        for (const std::string_view word : words) {
            if (numbers.empty()) places = line.to_number<std::size_t>(word, "the number of places", 2, max_places);
            // The diagonal is never an arc, and files mark that with -1 or with something huge.
            const bool unused = on_diagonal(numbers.size(), places) && common::to_number<double>(word);
            numbers.push_back(read_number(unused ? "0" : word, line));
            if (numbers.size() > count_for(places)) line.refuse("too many numbers: " + expected());
        }
    }
    if (numbers.empty()) text.refuse("does not begin with the number of places");
    if (numbers.size() < count_for(places)) {
        numbers.back().line->refuse("too few numbers: " + expected() + ", not " + common::to_text(numbers.size() - 1));
    }
    return numbers;
}

}  // namespace

Instance read_instance(const common::Text& text) {
    const std::vector<Number> numbers = read_numbers(text);
    auto next = numbers.begin();
    const auto places = static_cast<std::size_t>(next++->digits);
    Instance instance{Square<Time>(places), {}, std::ranges::max(numbers, {}, &Number::decimals).decimals};
    for (std::size_t from = 0; from < places; ++from) {
        for (std::size_t to = 0; to < places; ++to) instance.travel(from, to) = scaled(*next++, instance.decimals);
    }
    for (std::size_t place = 0; place < places; ++place) {
        const Number& ready = *next++;
        const Number& due = *next++;
        const Window window{scaled(ready, instance.decimals), scaled(due, instance.decimals)};
        if (window.due < window.ready) {
            due.line->refuse("the window of place " + common::to_text(place) + " closes at " + std::string(due.word) +
                             ", before it opens at " + std::string(ready.word));
        }
        instance.windows.push_back(window);
    }
    return instance;
}

std::string to_text(Time time, int decimals) {
    const auto count = static_cast<std::size_t>(decimals);
    std::string digits = common::to_text(time);
    if (digits.size() <= count) digits.insert(0, count + 1 - digits.size(), '0');
    if (count > 0) digits.insert(digits.size() - count, 1, '.');
    return digits;
}

}  // namespace tsptw
