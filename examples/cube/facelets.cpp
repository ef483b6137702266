#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "common/words.hpp"
#include "cube/input.hpp"

namespace cube {
namespace {

using common::InputError;

/// Where each position stands among the 24 letters.
constexpr std::array<std::size_t, sticker_count> facelet_of{
    8, 17, 2, 9, 3, 4, 10, 12, 19, 11, 6, 13, 21, 0, 16, 20, 5, 1, 23, 18, 14, 22, 15, 7,
};

std::string upper(std::string text) {
    for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    return text;
}

/// The letters alone, in capitals.
std::string read_letters(std::string_view text) {
    std::string letters;
    for (const std::string_view word : common::words(text, " \t\r\n,/|")) {
        if (!std::ranges::all_of(word, [](unsigned char c) { return std::isalnum(c); })) {
            throw InputError("expected only letters, but found " + common::quote(word));
        }
        letters += word;
    }
    if (letters.size() != sticker_count) {
        throw InputError("expected 24 letters, but found " + std::to_string(letters.size()));
    }
    return upper(letters);
}

/// The six different letters, sorted.
std::string colours_of(const std::string& letters) {
    std::string colours = letters;
    std::ranges::sort(colours);
    colours.erase(std::unique(colours.begin(), colours.end()), colours.end());
    for (const char colour : colours) {
        const auto count = std::ranges::count(letters, colour);
        if (count == 4) continue;
        throw InputError(std::string("each colour must be on 4 stickers, but ") + colour + " is on " +
                         std::to_string(count));
    }
    return colours;
}

/// The name of the sticker at position `at`, if `scheme` gives the colour of each of `faces`.
std::string sticker_name(const std::string& letters, const std::string& scheme, std::size_t at) {
    std::string name;
    for (std::size_t step = 0; step < 3; ++step) {
        name += faces[scheme.find(letters[facelet_of[at / 3 * 3 + (at + step) % 3]])];
    }
    return name;
}

int real_corners(const std::string& letters, const std::string& scheme) {
    int count = 0;
    for (std::size_t at = 0; at < sticker_count; at += 3) {
        count += position(sticker_name(letters, scheme, at)) < sticker_count;
    }
    return count;
}

/// The letters U R F D L B name their faces. Others could be laid out in any way, so take the way that explains the
/// most corners: what it leaves unexplained is then the fault to report.
std::string colour_scheme(const std::string& letters) {
    std::string scheme = colours_of(letters);
    std::string best = Held().letters;
    if (std::ranges::is_permutation(scheme, best)) return best;
    int most = -1;
    do {
        const int count = real_corners(letters, scheme);
        if (count > most) best = scheme;
        most = std::max(most, count);
    } while (std::ranges::next_permutation(scheme).found);
    return best;
}

std::string corner_at(std::size_t at) { return "the corner at " + upper(std::string(position_names[at / 3 * 3])); }

std::uint8_t sticker_at(const std::string& letters, const std::string& scheme, std::size_t at) {
    const std::string name = sticker_name(letters, scheme, at);
    if (position(name) < sticker_count) return static_cast<std::uint8_t>(position(name));
    if (position(std::string(name.rbegin(), name.rend())) < sticker_count) {
        throw InputError(corner_at(at) + " is mirrored: two of its stickers are swapped");
    }
    std::string colours;
    for (const char face : name) colours += scheme[faces.find(face)];
    throw InputError(corner_at(at) + " has the colours " + colours + ", which no corner has");
}

void check_reachable(const Permutation& stickers) {
    int twist = 0;
    for (std::size_t at = 0; at < sticker_count; at += 3) {
        twist += stickers[at] % 3;
        for (std::size_t before = 0; before < at; before += 3) {
            if (stickers[before] / 3 != stickers[at] / 3) continue;
            throw InputError(corner_at(at) + " has the same colours as " + corner_at(before));
        }
    }
    if (twist % 3 != 0) throw InputError("one corner is twisted, which no turns can undo");
}

}  // namespace

Held read_facelets(std::string_view text) {
    const std::string letters = read_letters(text);
    Held cube{.letters = colour_scheme(letters)};
    for (std::size_t at = 0; at < sticker_count; ++at) cube.stickers[at] = sticker_at(letters, cube.letters, at);
    check_reachable(cube.stickers);
    return cube;
}

std::string facelets(const Held& cube) {
    std::string letters(sticker_count, ' ');
    for (std::size_t at = 0; at < sticker_count; ++at) {
        letters[facelet_of[at]] = cube.letters[faces.find(position_names[cube.stickers[at]].front())];
    }
    return letters;
}

}  // namespace cube
