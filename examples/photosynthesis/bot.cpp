// The tuned bot alone, as a contest takes it.
#if !defined(__OPTIMIZE__) && !defined(__clang__)  // CodinGame compiles without optimisation.
#pragma GCC optimize("O3")
#pragma GCC optimize("inline")
#endif
#define RAMIFY_NO_THREADS  // It plays on one core.

#include "photosynthesis/bot.hpp"

#include <iostream>
#include <sstream>
#include <string_view>

int main(int argc, char** argv) {
    using namespace photosynthesis;
    std::ios::sync_with_stdio(false);
    try {
        Budget budget;
        for (int i = 1; i < argc; i += 2) {
            const std::string_view name = argv[i];
            if (i + 1 == argc || (name != "--turn-ms" && name != "--node-limit"))
                throw common::InputError("the options are --turn-ms N and --node-limit N");
            std::istringstream value(argv[i + 1]);
            const int number = Reader(value, "arguments").first_number(argv[i], 1, 1'000'000);
            if (name == "--turn-ms")
                budget.turn_ms = number;
            else
                budget.nodes = static_cast<std::uint64_t>(number);
        }
        serve(std::cin, std::cout, tuned, budget);
    } catch (const common::InputError& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
