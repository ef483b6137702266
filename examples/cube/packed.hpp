// The cube in one machine word, for searches that hash their states.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "cube/turn.hpp"

namespace cube {

/// One sticker of a corner fixes the other two, so byte `i` holds only the sticker at position `3 * i`: its corner in
/// the low four bits, and in the high four its twist, which says which of that corner's three stickers it is.
struct Packed {
    std::uint64_t bits = 0;

    constexpr explicit Packed(const Permutation& stickers) {
        for (std::size_t place = 0; place < corner_count; ++place) {
            const std::uint64_t sticker = stickers[3 * place];
            bits |= (sticker / 3 | sticker % 3 << 4) << 8 * place;
        }
    }

    constexpr unsigned corner(std::size_t place) const { return bits >> 8 * place & 0xf; }
    constexpr unsigned twist(std::size_t place) const { return bits >> (8 * place + 4) & 0xf; }

    bool operator==(const Packed&) const = default;

    /// The move is a template argument so that the loop folds to a few masks and rotations.
    template <Turn turn>
    constexpr Packed after() const {
        constexpr Packed move(permutation(turn));
        constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
        constexpr std::uint64_t twists = move.bits & 0xf0 * each_byte;

        Packed next = *this;
        next.bits = 0;
        for (unsigned place = 0; place < corner_count; ++place) {
            const int distance = static_cast<int>(place - move.corner(place));
            next.bits |= std::rotl(bits, 8 * distance) & std::uint64_t{0xff} << 8 * place;
        }
        if constexpr (twists != 0) {
            // Adds all eight twists at once, modulo 3: a sum is 3 or more when one more would set its bit of 4.
            next.bits += twists;
            next.bits -= 3 * ((next.bits + 0x10 * each_byte) >> 2 & 0x10 * each_byte);
        }
        return next;
    }

    /// Emits the cubes one move away, in the order of `Turn`.
    void successors(const Metric& metric, auto&& emit) const {
        using enum Turn;
        emit_after<f, f_back, l, l_back, u, u_back>(emit);
        if (metric == Metric::half_turn) emit_after<f2, l2, u2>(emit);
    }

    template <Turn... turns>
    void emit_after(auto& emit) const {
        const Packed here = *this;  // a copy stays in a register, whatever `emit` writes
        (emit(here.after<turns>()), ...);
    }
};

}  // namespace cube
