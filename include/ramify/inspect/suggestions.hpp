// What suggest found.
#pragma once

#include <cstddef>
#include <ostream>
#include <ramify/result.hpp>
#include <string>
#include <vector>

namespace ramify {

// Why a pair of moves is redundant: it leads back, or to where one move does, or to where the other order does.
enum class pair_kind { undo, one_move, commute };

// Fields are numbered from 0 in the order of their declaration, with a number for each element of an array.
template <class Move = no_move>
struct suggestions {
    struct resource {
        std::size_t field = 0;
        bool more_is_better = true;
        friend bool operator==(const resource&, const resource&) = default;
    };
    // `second` need never be played right after `first`.
    struct move_pair {
        Move first;
        Move second;
        pair_kind kind;
    };

    std::vector<std::size_t> ignorable{};  // the fields that the key can leave out
    std::vector<resource> resources{};     // those that are worth comparing
    std::vector<move_pair> move_pairs{};
    bool proved = false;  // at every reachable state of this problem
    ramify::stopped stopped = ramify::stopped::finished;
    std::string explanation{};  // each proposal with its evidence and its saving
    std::string code{};         // members to paste into the state

    friend std::ostream& operator<<(std::ostream& out, const suggestions& found) {
        out << found.explanation;
        return found.code.empty() ? out : out << "\nPaste into the state:\n\n" << found.code;
    }
};

}  // namespace ramify
