// The nth best of what all ranks hold, without moving it: selection by regular sampling. Each rank sorts its
// candidates, cuts them into blocks of one size, and shows the last of each block. A sample's position among all
// samples tells its position among all candidates, to within a block for each rank. That leaves one candidate in about
// thirty.
#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <ramify/mpi/detail/buffers.hpp>
#include <span>
#include <vector>

namespace ramify::detail::distributed {

// The last of the best `count`, which is at least 1; nothing if there are no more than that. It reorders `own`.
// No two items, on any ranks, may be equal under `ahead`.
template <Readable T>
std::optional<T> nth_best(channel& ranks, std::size_t count, std::span<T> own, std::predicate<T, T> auto ahead) {
    constexpr std::size_t samples_a_rank = 64;
    const std::vector<std::size_t> sizes = gather(ranks, own.size());
    std::size_t left = std::reduce(sizes.begin(), sizes.end());  // at most so many are still candidates
    if (left <= count) return std::nullopt;
    std::ranges::sort(own, ahead);
    for (;;) {
        const std::size_t block = left / (samples_a_rank * ranks.size()) + 1;
        std::vector<T> shown;
        for (std::size_t end = block; end <= own.size(); end += block) shown.push_back(own[end - 1]);
        std::vector<T> samples;
        for (const std::vector<T>& each : gather(ranks, shown)) samples.insert(samples.end(), each.begin(), each.end());
        std::ranges::sort(samples, ahead);
        if (block == 1) return samples[count - 1];

        // The first `low` samples come before the answer, and it comes no later than the first `high`, if there are so
        // many.
        const std::size_t low = count / block - std::min(count / block, ranks.size());
        const std::size_t high = std::min(count / block + 1, samples.size());
        const auto own_blocks_among = [&](std::size_t first) {
            if (first == 0) return first;
            return static_cast<std::size_t>(std::ranges::upper_bound(shown, samples[first - 1], ahead) - shown.begin());
        };
        own = own.first(std::min(own.size(), (own_blocks_among(high) + 1) * block))
                  .subspan(own_blocks_among(low) * block);
        count -= low * block;
        left = (high - low + ranks.size()) * block;
    }
}

}  // namespace ramify::detail::distributed
