// The nth best of what all ranks hold, without moving it. Each rank shows evenly spaced samples of its candidates, and
// from their places all work out two that must enclose the answer. That leaves one candidate in about thirty.
#pragma once

#include <ramify/mpi/detail/mail.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace ramify::detail::distributed {

template <class T>
struct sampling {
    std::uint64_t passed = 0;  // how many are known to come before the answer
    std::uint64_t size = 0;    // how many are still candidates
    std::vector<T> samples;    // in order; each is the last of an equal part of the candidates
};

inline constexpr std::size_t most_samples = 64;

// How many of `size` candidates the first `parts` of the parts hold.
inline std::size_t in_parts(std::size_t parts, std::size_t size) {
    return size <= most_samples ? parts : parts * size / most_samples;
}

// Puts the last of each part from `first` up to `last` where sorting would.
template <class T, class Ahead>
void place_samples(std::span<T> all, std::size_t first, std::size_t last, std::size_t end, Ahead ahead) {
    if (first == last) return;
    const std::size_t middle = std::midpoint(first, last);
    const std::size_t place = in_parts(middle + 1, all.size()) - 1;
    std::nth_element(all.data() + in_parts(first, all.size()), all.data() + place, all.data() + end, ahead);
    place_samples(all, first, middle, place, ahead);
    place_samples(all, middle + 1, last, end, ahead);
}

// The answer comes after `low`, if there is one, and no later than `high`.
template <class T>
struct enclosure {
    std::optional<T> low;
    std::optional<T> high;
    bool exact = false;  // `high` is the answer
};

template <class T, class Ahead>
enclosure<T> enclose(const std::vector<sampling<T>>& shown, std::uint64_t wanted, Ahead ahead) {
    struct sample {
        const T* item;
        std::uint64_t part;  // the size of the part that it ends
        std::uint64_t next;  // and of the one after it
    };
    std::vector<sample> merged;
    std::uint64_t surely = 0;   // so many come no later than the sample in hand
    std::uint64_t perhaps = 0;  // and so many more may
    for (const sampling<T>& each : shown) {
        const auto part = [&](std::size_t i) {
            return i < each.samples.size() ? in_parts(i + 1, each.size) - in_parts(i, each.size) : 1;
        };
        for (std::size_t i = 0; i < each.samples.size(); ++i)
            merged.push_back({&each.samples[i], part(i), part(i + 1)});
        surely += each.passed;
        perhaps += part(0) - 1;
    }
    std::ranges::sort(merged, [&](const sample& a, const sample& b) { return ahead(*a.item, *b.item); });
    enclosure<T> found;
    for (const sample& each : merged) {
        surely += each.part;
        perhaps = perhaps + each.next - each.part;
        if (surely + perhaps < wanted) found.low = *each.item;
        if (surely < wanted) continue;
        found.high = *each.item;
        found.exact = perhaps == 0 && surely == wanted;
        break;
    }
    return found;
}

// The last of the best `count`, which is at least 1; nothing if there are no more than that. It reorders `own`.
// No two items, on any ranks, may be equal under `ahead`.
template <class T, class Ahead>
std::optional<T> nth_best(channel& ranks, std::uint64_t count, std::span<T> own, Ahead ahead) {
    std::uint64_t left = 0;
    for (sampling<T> mine;;) {
        const std::size_t parts = std::min(own.size(), most_samples);
        place_samples(own, 0, parts, own.size(), ahead);
        mine.size = own.size();
        mine.samples.clear();
        for (std::size_t i = 1; i <= parts; ++i) mine.samples.push_back(own[in_parts(i, own.size()) - 1]);

        const std::vector<sampling<T>> shown = gather(ranks, mine);
        const std::uint64_t before = std::exchange(left, 0);
        for (const sampling<T>& each : shown) left += each.size;
        if (before == 0 && left <= count) return std::nullopt;
        const enclosure<T> found = enclose(shown, count, ahead);
        if (found.exact) return found.high;
        if (!found.high || left == before) fail("scores and values must be ordered consistently by <");

        const auto last = std::partition(own.begin(), own.end(), [&](const T& x) { return !ahead(*found.high, x); });
        const auto first =
            std::partition(own.begin(), last, [&](const T& x) { return found.low && !ahead(*found.low, x); });
        mine.passed += static_cast<std::uint64_t>(first - own.begin());
        own = {first, last};
    }
}

}  // namespace ramify::detail::distributed
