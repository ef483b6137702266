// A census in three bits a state: all stacks of 12 pancakes, by the number of flips that sort them.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <ramify/search/explore.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "page.hpp"
#include "support/peak.hpp"
#include "support/process.hpp"

namespace {

struct Stack {
    static constexpr unsigned count = 12;
    std::array<std::uint8_t, count> sizes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};  // from the top

    void successors(auto&& emit) const {
        for (unsigned flip = 2; flip <= count; ++flip) {
            Stack next = *this;
            for (unsigned i = 0; i < flip; ++i) next.sizes[i] = sizes[flip - 1 - i];
            emit(next);
        }
    }

    // The Lehmer code, from the bottom up, so that short flips lead to ranks close by.
    [[nodiscard]] std::size_t rank() const {
        std::size_t rank = 0;
        unsigned left = (1U << count) - 1;
        for (unsigned place = count; place > 0; --place) {
            const unsigned bit = 1U << sizes[place - 1];
            rank = rank * place + static_cast<unsigned>(std::popcount(left & (bit - 1)));
            left ^= bit;
        }
        return rank;
    }

    static Stack unrank(std::size_t rank) {
        Stack stack;
        for (unsigned place = 0; place < count; rank /= ++place) {
            const auto size = static_cast<std::uint8_t>(rank % (place + 1));
            for (unsigned above = 0; above < place; ++above) {
                stack.sizes[above] =
                    static_cast<std::uint8_t>(stack.sizes[above] + (stack.sizes[above] >= size ? 1 : 0));
            }
            stack.sizes[place] = size;
        }
        return stack;
    }

    static std::size_t ranks() { return 479'001'600; }
};

// The last column of the row for this many pancakes.
std::vector<std::size_t> published_layers(const std::filesystem::path& table) {
    std::ifstream lines(table);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("pancakes-12\t")) continue;
        std::istringstream sizes(line.substr(line.rfind('\t')));
        return {std::istream_iterator<std::size_t>(sizes), {}};
    }
    return {};
}

void pancakes(benchmark::State& state) {
    const auto table = support::find_shared_data("pancakes/layers.tsv");
    if (!table) return bench::needs(state, "../shared/data/pancakes");
    bench::row(state, "12 pancakes: 479,001,600 states");
    bench::at_most(state, "peak_MiB", 190);
    for ([[maybe_unused]] auto iteration : state) {
        const auto found = ramify::explore(Stack{}, {.keep = ramify::keep::counts});
        if (found.layers != published_layers(*table))
            return state.SkipWithError("the layers differ from the published ones");
        state.counters["seconds"] = found.stats.seconds;
        state.counters["peak_MiB"] = static_cast<double>(support::process_size("VmHWM:")) / (1 << 20);
    }
}

BENCHMARK(pancakes)->Iterations(1);

}  // namespace
