#include <sstream>
#include <string>

#include "harness.hpp"
#include "photosynthesis/contestant.hpp"
#include "photosynthesis/protocol.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace photosynthesis;
    static Contestant bot(tuned, {.nodes = 20});
    return fuzz::with_bytes(data, size, [](std::string_view bytes) {
        std::istringstream input{std::string(bytes)};
        Reader in(input, "input");
        in.need_line("the board");
        const Cells soil = read_soil(in);
        while (in.next_line()) {
            const Game game = read_turn(in, soil).game;
            fuzz::require(game.legal(0, bot.plan(game).front()), "the bot answers any position with a legal action");
        }
    });
}
