#pragma once

#include <cstddef>
#include <cstdint>
#include <ramify/detail/platform/requirements.hpp>
#include <vector>

namespace ramify::mpi {

// One rank's part in a search.
struct share {
    std::uint64_t expanded = 0;
    std::uint64_t states_sent = 0;  // to other ranks
    std::uint64_t bytes_sent = 0;   // likewise: states, and all else
    std::size_t peak_bytes = 0;
};

// What the ordinary driver returns, with `stats` summed over the ranks.
template <class Ordinary>
struct result : Ordinary {
    std::vector<share> shares{};  // by rank
};

}  // namespace ramify::mpi
