// How long it will take to free what a search has stored, so that it can stop in time.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <ramify/detail/containers/buffer.hpp>
#include <type_traits>
#include <vector>

namespace ramify::detail {

// Elements that own memory are measured: a few are copied, and the copies are destroyed.
template <class T>
double seconds_to_free(const buffer<T>& all) {
    constexpr double to_unmap = 15e-12 * sizeof(T);
    double to_destroy = 0;
    if constexpr (!std::is_trivially_destructible_v<T>) {
        constexpr std::size_t copied = 16;
        constexpr double least = 50e-9;   // for a state that copies only share
        constexpr double cold_cache = 4;  // so much slower than the copies, which are in the cache
        if (all.size() < 16 * copied) return 0;
        std::chrono::duration<double> fastest = std::chrono::hours(1);
        for (int attempt = 0; attempt < 2; ++attempt) {  // in case the system interrupts one
            std::vector<T> copies;
            own_allocation([&] {
                for (std::size_t i = 0; i < copied; ++i) copies.push_back(all[all.size() / copied * i]);
            });
            const auto began = std::chrono::steady_clock::now();
            copies.clear();
            fastest = std::min<std::chrono::duration<double>>(fastest, std::chrono::steady_clock::now() - began);
        }
        to_destroy = std::max(least, cold_cache * fastest.count() / copied);
    }
    return static_cast<double>(all.size()) * (to_unmap + to_destroy);
}

}  // namespace ramify::detail
