#include "common/words.hpp"

#include <algorithm>
#include <utility>

namespace common {

std::string_view trim(std::string_view text) {
    const auto first = text.find_first_not_of(" \t");
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

std::string lower(std::string_view text) {
    std::string lowered(text);
    for (char& c : lowered) {
        if ('A' <= c && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lowered;
}

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> found;
    for (auto first = text.find_first_not_of(separators); first != std::string_view::npos;) {
        const auto end = text.find_first_of(separators, first);
        found.push_back(text.substr(first, end - first));
        first = text.find_first_not_of(separators, end);
    }
    return found;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
    std::string joined;
    for (const auto& piece : pieces) {
        if (&piece != &pieces.front()) joined += separator;
        joined += piece;
    }
    return joined;
}

std::string without_comments(std::string_view text) {
    std::vector<std::string> kept;
    for (const std::string_view line : words(text, "\r\n")) {
        kept.emplace_back(line.substr(0, std::min(line.find('#'), line.find("//"))));
    }
    return join(kept, "\n");
}

std::string plain(std::string_view text) {
    using Replacement = std::pair<std::string_view, std::string_view>;
    static constexpr auto replacements = std::to_array<Replacement>({
        {"\u00a0", " "}, {"\u2002", " "}, {"\u2003", " "}, {"\u2007", " "},                   // spaces
        {"\u2009", " "}, {"\u202f", " "}, {"\u3000", " "},                                    //
        {"\u2018", "'"}, {"\u2019", "'"}, {"\u2032", "'"}, {"\u00b4", "'"}, {"\u02bc", "'"},  // apostrophes
        {"\u201c", " "}, {"\u201d", " "},                                                     // quotes
        {"\u2212", "-"}, {"\u2013", "-"}, {"\u2014", "-"},                                    // dashes
        {"\ufeff", ""},  {"\u200b", ""},  {"\u200e", ""},  {"\u00ad", ""},                    // invisible marks
    });
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        Replacement next{text.substr(0, 1), text.substr(0, 1)};
        if (static_cast<unsigned char>(text.front()) >= 0x80) {
            for (const auto& replacement : replacements) {
                if (text.starts_with(replacement.first)) next = replacement;
            }
        }
        result += next.second;
        text.remove_prefix(next.first.size());
    }
    return result;
}

std::string printable(std::string_view text) {
    std::string shown(text);
    std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    return shown;
}

std::string quote(std::string_view text) {
    const auto continues_a_character = [](char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; };
    auto length = std::min<std::size_t>(text.size(), 60);
    while (length > 0 && length < text.size() && continues_a_character(text[length])) --length;
    return '"' + printable(text.substr(0, length)) + (length < text.size() ? "...\"" : "\"");
}

}  // namespace common
