#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "tsptw/instance.hpp"

namespace tsptw {

/// A set of places. Unlike a `std::bitset`, it can list its members quickly.
struct Places {
    std::array<std::uint64_t, max_places / 64> words{};

    void insert(std::size_t place) { words[place / 64] |= std::uint64_t{1} << place % 64; }

    Places without(std::size_t place) const {
        Places rest;  // no store at a computed index, which would stall the copies that follow
        for (std::size_t i = 0; i < words.size(); ++i) {
            rest.words[i] = words[i] & ~(std::uint64_t{i == place / 64} << place % 64);
        }
        return rest;
    }

    friend Places operator&(Places a, const Places& b) {
        for (std::size_t i = 0; i < a.words.size(); ++i) a.words[i] &= b.words[i];
        return a;
    }

    /// The lowest member that passes the test, or `max_places`.
    std::size_t find(const std::predicate<std::size_t> auto& test) const {
        for (std::size_t i = 0; i < words.size(); ++i) {
            for (std::uint64_t bits = words[i]; bits != 0; bits &= bits - 1) {
                const std::size_t place = 64 * i + static_cast<std::size_t>(std::countr_zero(bits));
                if (test(place)) return place;
            }
        }
        return max_places;
    }

    std::size_t first() const {
        return find([](std::size_t /*place*/) { return true; });
    }

    void for_each(const std::invocable<std::size_t> auto& visit) const {
        find([&](std::size_t place) {
            visit(place);
            return false;
        });
    }
};

}  // namespace tsptw
