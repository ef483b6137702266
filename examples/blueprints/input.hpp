// Reads "Blueprint 1: Each ore robot costs 4 ore. Each clay robot costs ...", in either case and however it is wrapped.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "blueprints/prices.hpp"
#include "common/text.hpp"

namespace blueprints {

constexpr int max_id = 1'000'000;

/// The words of a text in order, in lower case and without the punctuation around them.
class Words {
public:
    explicit Words(const common::Text& text) {
        for (const common::Line& line : text.lines) {
            const std::string lowered = common::lower(line.text);
            for (std::string_view word : common::words(lowered, " \t:;#\"")) add(word, line);
        }
    }

    bool done() const { return next_ >= words_.size(); }

    /// A word not yet taken, or "" past the end.
    std::string_view peek(std::size_t ahead = 0) const {
        return next_ + ahead < words_.size() ? std::string_view(words_[next_ + ahead].text) : "";
    }

    /// The line of the next word, or of the last.
    const common::Line& line() const { return *words_[std::min(next_, words_.size() - 1)].line; }

    void skip() { ++next_; }

    void expect(std::string_view word, const std::string& where) {
        if (peek() != word) refuse(common::quote(word) + " " + where);
        skip();
    }

    int number(const std::string& what, int least, int most) {
        if (done()) refuse(what);
        const int value = line().to_number(peek(), what, least, most);
        skip();
        return value;
    }

    [[noreturn]] void refuse(const std::string& expected) const {
        line().refuse("expected " + expected + ", but " +
                      (done() ? "the text ends" : "found " + common::quote(peek())));
    }

private:
    struct Word {
        std::string text;
        const common::Line* line;
    };

    /// A full stop or a comma ends a word, unless a digit follows: "2.5" must not pass for a price of 2.
    void add(std::string_view word, const common::Line& line) {
        std::size_t first = 0;
        for (std::size_t i = 0; i <= word.size(); ++i) {
            const bool digit_follows = i + 1 < word.size() && '0' <= word[i + 1] && word[i + 1] <= '9';
            if (i < word.size() && ((word[i] != '.' && word[i] != ',') || digit_follows)) continue;
            if (i > first) words_.push_back({std::string(word.substr(first, i - first)), &line});
            first = i + 1;
        }
    }

    std::vector<Word> words_;
    std::size_t next_ = 0;
};

/// What the sentence about one robot gives.
struct Sentence {
    std::string_view robot;
    int Prices::* ore;
    std::string_view other_mineral = {};
    int Prices::* other = nullptr;
};

constexpr std::array<Sentence, 4> sentences{{
    {"ore", &Prices::ore_robot_ore},
    {"clay", &Prices::clay_robot_ore},
    {"obsidian", &Prices::obsidian_robot_ore, "clay", &Prices::obsidian_robot_clay},
    {"geode", &Prices::geode_robot_ore, "obsidian", &Prices::geode_robot_obsidian},
}};

inline void read_sentence(Words& words, const Sentence& sentence, Prices& prices) {
    const std::string robot = "the " + std::string(sentence.robot) + " robot of blueprint " + std::to_string(prices.id);
    const std::string where = "in the sentence about " + robot;
    const auto price_in = [&](std::string_view mineral) {
        const int price = words.number("the price of " + robot, 1, max_price);
        words.expect(mineral, where);
        return price;
    };

    words.expect("each", "to start the sentence about " + robot);
    words.expect(sentence.robot, where);
    words.expect("robot", where);
    words.expect("costs", where);
    prices.*sentence.ore = price_in("ore");
    if (sentence.other == nullptr) return;
    words.expect("and", where);
    prices.*sentence.other = price_in(sentence.other_mineral);
}

inline Prices read_blueprint(Words& words) {
    Prices prices;
    words.expect("blueprint", "to start the next blueprint");
    prices.id = words.number("a blueprint's number", 0, max_id);
    for (const Sentence& sentence : sentences) read_sentence(words, sentence, prices);
    return prices;
}

/// Skips what stands above the first blueprint, but never a damaged blueprint.
inline void skip_title(Words& words) {
    for (; !words.done(); words.skip()) {
        if (words.peek() == "blueprint" && words.peek(2) == "each") return;
        if (words.peek() == "robot" && words.peek(1) == "costs") {
            words.line().refuse("expected \"Blueprint N: Each ...\" before the first price");
        }
    }
}

/// At least one blueprint, in the order of the text. Throws `common::InputError`.
inline std::vector<Prices> read_blueprints(const common::Text& text) {
    Words words(text);
    skip_title(words);
    if (words.done()) text.refuse("has no blueprint: expected \"Blueprint 1: Each ore robot costs ...\"");
    std::vector<Prices> all;
    while (!words.done()) all.push_back(read_blueprint(words));
    return all;
}

}  // namespace blueprints
