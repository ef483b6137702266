#pragma once

#include <ramify/detail/model/saving.hpp>
#include <ramify/mpi/detail/buffers.hpp>
#include <ramify/mpi/world.hpp>

#include <algorithm>
#include <concepts>
#include <type_traits>
#include <vector>

namespace ramify::mpi {

// Calls make() on rank 0 alone, and gives every rank what it returns or throws: for input, which may be on only one
// machine. All ranks call it.
template <std::invocable Make>
auto broadcast(Make make, MPI_Comm comm = MPI_COMM_WORLD) {
    using namespace detail::distributed;
    using made = std::remove_cvref_t<std::invoke_result_t<Make&>>;
    static_assert(detail::Readable<made>,
                  "ramify: this cannot be sent to another rank: give it save(out) and load(in)");
    constexpr std::size_t piece = 64 << 10;

    const auto ranks = runtime::started().channel_on(comm);
    std::vector<std::byte> bytes;
    ranks->surely([&] {
        const bool first = ranks->rank() == 0;
        detail::writer out(bytes);
        if (first) out(make());
        const std::size_t size = gather(*ranks, bytes.size()).front();
        for (std::size_t at = 0; at < size; at += piece) {
            const message part = first ? message(bytes).subspan(at, std::min(piece, size - at)) : message();
            const message heard = ranks->exchange(std::vector(ranks->size(), part)).front();
            if (!first) out.raw(heard.data(), heard.size());
        }
    });
    return detail::reader(bytes).read<made>();
}

}  // namespace ramify::mpi
