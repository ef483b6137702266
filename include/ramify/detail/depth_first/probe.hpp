// Keeps branch and bound from wandering. Where moves can be undone, or paths have no end, its first dive may never
// come back to the move that solves the problem at once. So it takes turns with iterative deepening, which gets as much
// work while the dive is deep and has found nothing, and hardly any otherwise. Whichever ends first has the proof.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ramify/detail/depth_first/branch.hpp>
#include <ramify/detail/depth_first/diver.hpp>
#include <utility>

namespace ramify::detail {

template <class Context>
class deepening_probe {
    using model = typename Context::model_type;
    using diver_type = diver<Context, false>;

public:
    explicit deepening_probe(meter& memory) : parked_(memory) {}

    void start(const typename model::value& threshold) {
        threshold_ = threshold;
        turn_end_ = dive_turn_ = first_turn;
        under_way_ = in_pass_ = false;
    }

    // The dive has begun again, which overwrites the threshold that they share.
    void lose_pass() { in_pass_ = false; }

    [[nodiscard]] bool under_way() const { return under_way_; }
    [[nodiscard]] std::uint64_t next_turn() const { return turn_end_; }

    // The work of the one whose turn it is not.
    [[nodiscard]] const branch<Context>& parked() const { return parked_; }

    // Changes turns if one is over, and tells whether it is the probe's. The dive must have paused with work left.
    bool has_turn(Context& search, diver_type& own) {
        if (search.budget.expanded < turn_end_) return under_way_;
        // A dive that has kept to the threshold is doing what the probe would.
        const bool wanted = !under_way_ && !model::order::nearly_as_good(own.work.stack.back().ahead.f, threshold_);
        if (wanted) {
            const bool lost = !search.solution && own.work.depth() > deep;
            turn_end_ = search.budget.expanded + (lost ? dive_turn_ : std::max(dive_turn_ / 256, shortest_turn));
        } else {
            dive_turn_ *= 2;
            turn_end_ = search.budget.expanded + dive_turn_;
        }
        if (wanted != std::exchange(under_way_, wanted)) {
            own.exchange_work(parked_);
            own.set_probing(wanted);
        }
        return under_way_;
    }

    // True if that has settled the search.
    bool advance(Context& search, diver_type& own) {
        search.budget.pause_at(turn_end_);
        for (;;) {
            // If memory runs out in a recursion, its open children are lost, and the pass must begin again.
            if (!std::exchange(in_pass_, false)) {
                own.begin_pass(threshold_);
                own.offer_starts();
            }
            own.dive();
            if (own.settled()) return true;
            in_pass_ = !own.work.done();
            if (in_pass_) return false;
            if (!own.beyond || !search.could_win(*own.beyond)) return true;
            threshold_ = *own.beyond;
        }
    }

private:
    static constexpr std::uint64_t first_turn = 4096;  // expansions
    static constexpr std::uint64_t shortest_turn = 64;
    static constexpr std::uint32_t deep = 256;  // moves

    branch<Context> parked_;
    typename model::value threshold_{};
    std::uint64_t dive_turn_ = 0;
    std::uint64_t turn_end_ = 0;
    bool under_way_ = false;
    bool in_pass_ = false;
};

}  // namespace ramify::detail
