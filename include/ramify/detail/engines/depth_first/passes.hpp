// The engine of ida_star, which makes passes under a rising threshold, and of branch_and_bound, which makes one.
//
// Where moves can be undone, or paths have no end, the dive of branch and bound may never come back to the move that
// solves the problem at once. So it takes turns with a probe by iterative deepening, which gets as much work while the
// dive is deep and has found nothing, and hardly any otherwise. Whichever ends first has the proof.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/engines/depth_first.hpp>
#include <ramify/settings.hpp>

namespace ramify::detail {

template <class Context, bool Deepening>
class depth_first {
    using model = typename Context::model_type;
    using best_value = typename model::best_value;

public:
    using context_type = Context;
    using worker = depth_first_worker<Context, Deepening>;

    static constexpr bool reserves_its_lines = true;  // see marked_lines::mark

    marked_lines<Context> marks;
    worker dive;
    branch_list<Context> waiting;  // the rest of the dive's pass, if its work has been cut in pieces

    explicit depth_first(memory_budget& memory)
        : marks(memory), dive(memory, marks), waiting(memory), probe_(memory, marks) {}

    void start(Context& search, const depth_first_settings& settings) {
        search_ = &search;
        marks.clear();
        waiting.clear();
        const best_value at_starts = search.bound_at_starts();
        dive.start(search, settings.table, 0);
        dive.begin_at_starts(*at_starts);
        finished_ = probing_ = false;
        if (!probes) return;
        probe_.start(search, 0, 1, true);
        probe_.threshold = *at_starts;
        probe_.beyond = at_starts;
        turn_end_ = dive_turn_ = first_turn;
    }

    bool advance() {
        return advance([this] { dive.run(); });
    }

    // go_on() does some of the dive's work.
    template <class GoOn>
    bool advance(GoOn go_on) {
        while (!finished_) {
            worker& own = probing_ ? probe_ : dive;
            if (own.settled() || (own.work.done() && (probing_ || !take_waiting()))) {
                finished_ = !own.deepen();
            } else if (search_->limits.due()) {
                return false;
            } else if (probes && search_->limits.expanded >= turn_end_) {
                change_turns();
            } else {
                if (probes) search_->limits.pause_at(turn_end_);
                probing_ ? own.run() : go_on();
            }
        }
        return true;
    }

    [[nodiscard]] Context& search() const { return *search_; }

    best_value open() {
        best_value best;
        if (finished_) return best;
        if constexpr (Deepening) {
            if (dive.beyond || !dive.work.done() || waiting.size() > 0) best.add(dive.threshold);
        } else {
            best = dive.work.best_open();
            for (std::size_t i = 0; i < waiting.size(); ++i) best.add(waiting[i].best_open());
        }
        return best;
    }

    [[nodiscard]] std::size_t length(line_kind kind) const { return marks.length(kind); }
    void play(line_kind kind, line_visitor<Context>& visit) { marks.play(*search_, kind, visit); }

    void play_latest(line_visitor<Context>& visit) {
        const branch<Context>& work = (probing_ ? probe_ : dive).work;
        if (!work.done() && work.depth() > 0) marks.play(*search_, {work.steps.begin(), work.depth()}, visit);
    }

private:
    static constexpr bool probes = !Deepening && model::limited;
    static constexpr std::uint64_t first_turn = 4096;  // expansions
    static constexpr std::uint64_t shortest_turn = 64;
    static constexpr std::uint32_t deep = 256;  // moves

    bool take_waiting() {
        waiting.drop_finished();
        if (waiting.size() == 0) return false;
        dive.exchange_work(waiting[0]);
        waiting.drop_finished();
        return true;
    }

    // A dive that has kept to the threshold is doing what the probe would, so it has the next turn too.
    void change_turns() {
        probing_ = !probing_ && !model::order::nearly_as_good(dive.work.stack.back().eval.f, probe_.threshold);
        if (probing_) {
            const bool lost = !search_->incumbent.solution && dive.work.depth() > deep;
            turn_end_ = search_->limits.expanded + (lost ? dive_turn_ : std::max(dive_turn_ / 256, shortest_turn));
        } else {
            dive_turn_ *= 2;
            turn_end_ = search_->limits.expanded + dive_turn_;
        }
    }

    Context* search_ = nullptr;
    worker probe_;
    std::uint64_t dive_turn_ = 0;
    std::uint64_t turn_end_ = 0;
    bool probing_ = false;
    bool finished_ = false;
};

}  // namespace ramify::detail
