// Which thread owns a hash. Tables place a hash by its top bits, so a range of hashes is a stretch of each table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ramify/detail/platform/requirements.hpp>

namespace ramify::detail {

// In units of 2^48.
struct hash_range {
    std::uint64_t first;
    std::uint64_t end;

    // Whether all the hashes that are at home in this cell of a table, which finds it by `hash >> shift`, are inside.
    [[nodiscard]] bool covers(std::uint64_t cell, int shift) const {
        const std::uint64_t lowest = cell << shift;
        return lowest >> 48 >= first && (lowest | ((std::uint64_t{1} << shift) - 1)) >> 48 < end;
    }
};

inline std::size_t owner_of(std::uint64_t hash, std::size_t owners) {
    return static_cast<std::size_t>((hash >> 48) * owners >> 16);
}

// Owners without ranges, for ranks and for tables of their own. Ranks that share a cache line of bits have one owner.
inline std::size_t scattered_owner_of(std::uint64_t place, std::size_t owners) {
    return owner_of((place >> 9) * 0x9E3779B97F4A7C15, owners);
}

inline hash_range range_of(std::size_t owner, std::size_t owners) {
    const auto first = [=](std::uint64_t of) { return ((of << 16) + owners - 1) / owners; };
    return {first(owner), first(owner + 1)};
}

}  // namespace ramify::detail
