// Compares eight words at once, for the groups of a hash table.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/platform/requirements.hpp>

#if defined(__SSE2__) && !defined(RAMIFY_PORTABLE)
#include <emmintrin.h>
#endif

namespace ramify::detail {

// Bit i is set if word i, under the mask, is `wanted`. The words must be aligned to 16 bytes.
inline unsigned matching_words(const std::array<std::uint32_t, 8>& words, std::uint32_t mask, std::uint32_t wanted) {
#if defined(__SSE2__) && !defined(RAMIFY_PORTABLE)
    // NOLINTBEGIN(portability-simd-intrinsics)
    const auto four = [&](std::size_t first) {
        const __m128i loaded = _mm_load_si128(reinterpret_cast<const __m128i*>(&words[first]));
        const __m128i masked = _mm_and_si128(loaded, _mm_set1_epi32(static_cast<int>(mask)));
        return _mm_cmpeq_epi32(masked, _mm_set1_epi32(static_cast<int>(wanted)));
    };
    const __m128i eight = _mm_packs_epi32(four(0), four(4));
    return static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(eight, _mm_setzero_si128())));
    // NOLINTEND(portability-simd-intrinsics)
#else
    unsigned found = 0;
    for (unsigned i = 0; i < words.size(); ++i) found |= unsigned{(words[i] & mask) == wanted} << i;
    return found;
#endif
}

}  // namespace ramify::detail
