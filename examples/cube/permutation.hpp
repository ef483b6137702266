// The 2x2x2 cube as permutations of its 24 stickers. Every other form of the cube is derived from this one.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cube {

constexpr std::size_t corner_count = 8;
constexpr std::size_t sticker_count = 3 * corner_count;

constexpr std::string_view faces = "urfdlb";

constexpr char opposite(char face) { return faces[(faces.find(face) + 3) % faces.size()]; }

/// A position is named by its face, then by its corner's other two faces, clockwise. The order is that of MIT's course
/// 6.006: position `i` belongs to corner `i / 3`. A sticker has the number of the position where it starts.
constexpr std::array<std::string_view, sticker_count> position_names{
    "flu", "luf", "ufl", "fur", "urf", "rfu", "fdl", "dlf", "lfd", "frd", "rdf", "dfr",
    "bul", "ulb", "lbu", "bru", "rub", "ubr", "bld", "ldb", "dbl", "bdr", "drb", "rbd",
};

/// The position with this name, or `sticker_count` if there is none.
constexpr std::size_t position(std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(position_names, name) - position_names.begin());
}

/// As a configuration, the sticker at each position. As a move, the position that each sticker comes from.
using Permutation = std::array<std::uint8_t, sticker_count>;

constexpr Permutation identity = [] {
    Permutation p{};
    for (std::uint8_t i = 0; i < sticker_count; ++i) p[i] = i;
    return p;
}();

/// The configuration after a move.
constexpr Permutation apply(const Permutation& move, const Permutation& configuration) {
    Permutation after{};
    for (std::size_t i = 0; i < sticker_count; ++i) after[i] = configuration[move[i]];
    return after;
}

/// The one move that does `first` and then `second`.
constexpr Permutation compose(const Permutation& first, const Permutation& second) {
    return cube::apply(second, first);
}

constexpr Permutation inverse(const Permutation& move) {
    Permutation back{};
    for (std::uint8_t i = 0; i < sticker_count; ++i) back[move[i]] = i;
    return back;
}

constexpr Permutation repeat(const Permutation& move, int times) {
    return times == 0 ? identity : compose(repeat(move, times - 1), move);
}

/// Where a clockwise quarter turn about `axis` takes `face`. By the name "flu", a turn about f takes l to u.
constexpr char next_face(char axis, char face) {
    for (const std::string_view name : position_names) {
        if (name[0] == axis && name[1] == face) return name[2];
    }
    return face;
}

/// Takes each position to the one whose name has `rename(face)` for every `face`.
constexpr Permutation rename_faces(const std::invocable<char> auto& rename) {
    Permutation renamed{};
    for (std::size_t i = 0; i < sticker_count; ++i) {
        const std::string_view name = position_names[i];
        const std::array<char, 3> image{rename(name[0]), rename(name[1]), rename(name[2])};
        renamed[i] = static_cast<std::uint8_t>(position({image.data(), image.size()}));
    }
    return renamed;
}

/// A clockwise quarter turn of the whole cube, seen from the face `axis`.
constexpr Permutation rotation(char axis) {
    return inverse(rename_faces([axis](char face) { return next_face(axis, face); }));
}

/// A clockwise quarter turn of one face: the rotation, for the corners that touch it.
constexpr Permutation face_turn(char face) {
    Permutation move = rotation(face);
    for (std::uint8_t i = 0; i < sticker_count; ++i) {
        if (std::ranges::count(position_names[i], face) == 0) move[i] = i;
    }
    return move;
}

/// The same cube, held the same way, with its colours renamed so that the down-right-back corner is at home. Turns of
/// F, L and U leave that corner alone, so of the 24 solved cubes they can reach only `identity`.
constexpr Permutation anchored(const Permutation& configuration) {
    constexpr std::string_view anchor = "drb";
    // The name of the sticker that is at the anchor gives the colours to call d, r and b. Their opposites follow.
    const std::string_view held = position_names[configuration[position(anchor)]];
    const auto rename = [&](char face) {
        const std::size_t at = held.find(face);
        return at != std::string_view::npos ? anchor[at] : opposite(anchor.at(held.find(opposite(face))));
    };
    return compose(rename_faces(rename), configuration);
}

}  // namespace cube
