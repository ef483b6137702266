// The engine of branch_and_bound and ida_star.
#pragma once

#include <ramify/detail/depth_first/dive_team.hpp>
#include <ramify/detail/depth_first/diver.hpp>
#include <ramify/detail/depth_first/probe.hpp>
#include <ramify/settings.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace ramify::detail {

// If `Deepening`, it makes passes under a threshold on value so far plus bound, each time the best that was cut.
template <class Context, bool Deepening>
class depth_first {
    using model = typename Context::model_type;
    using value = typename model::value;
    using best_value = typename model::best_value;

public:
    static constexpr bool counts_its_lines = true;  // against the memory limit: see descent::mark

    explicit depth_first(meter& memory) : own_(memory), probe_(memory) {}

    void start(Context& search, const depth_first_settings& settings) {
        search_ = &search;
        own_.start(search, settings.table, 0);
        others_.reset();
        at_starts_ = {};
        for (std::uint32_t i = 0; i < search.model.start_count(); ++i) {
            const auto ahead = search.model.judge(search.model.start(i), {});
            if (!search.cuts(ahead)) at_starts_.add(ahead.f);
        }
        threshold_ = *at_starts_;
        in_order_ = false;
        finished_ = !at_starts_;
        if constexpr (probes) probe_.start(threshold_);
    }

    void hire() {
        const std::size_t table_size = own_.table_size();
        if (!others_) others_ = make_own<dive_team<Context, Deepening>>(*search_, table_size, threshold_);
    }

    bool advance() {
        if constexpr (probes) {
            if (!finished_ && in_order_ && probe_.has_turn(*search_, own_))
                return finished_ = probe_.advance(*search_, own_);
            search_->budget.pause_at(probe_.next_turn());
        }
        while (!finished_) {
            // If memory runs out in a recursion, its open children are lost, and the pass must begin again.
            if (!std::exchange(in_order_, false)) begin_pass();
            while (!own_.settled() && (!own_.work.done() || (others_ && others_->hand_to(own_)))) {
                if (search_->budget.due()) {
                    in_order_ = true;
                    return false;
                }
                if (!others_ || !others_->share(own_)) own_.dive();
            }
            finished_ = !Deepening || own_.settled() || !own_.beyond || !search_->could_win(*own_.beyond);
            threshold_ = *own_.beyond;
        }
        return true;
    }

    [[nodiscard]] best_value open() const {
        best_value open;
        if (finished_) return open;
        open.add(Deepening ? threshold_ : in_order_ ? own_work().stack.back().best_to_here : *at_starts_);
        if (!Deepening && in_order_ && others_) others_->add_open(open);
        return open;
    }

    [[nodiscard]] std::size_t length(typename Context::mark mark) const { return own_.line.length(mark); }
    void play(typename Context::mark mark, line_visitor<Context>& visit) { own_.line.play(*search_, mark, visit); }

    void play_latest(line_visitor<Context>& visit) {
        if (!in_order_ || own_.work.done() || own_.work.depth() == 0) return;
        own_.line.play(*search_, {own_.work.steps.begin(), own_.work.depth()}, visit);
    }

private:
    static constexpr bool probes = !Deepening && model::limited;

    [[nodiscard]] const branch<Context>& own_work() const {
        if constexpr (probes) {
            if (probe_.under_way()) return probe_.parked();
        }
        return own_.work;
    }

    void begin_pass() {
        if (others_) others_->begin_pass(threshold_);
        if constexpr (probes) probe_.lose_pass();
        own_.begin_pass(threshold_);
        own_.offer_starts();
    }

    Context* search_ = nullptr;
    value threshold_{};
    best_value at_starts_;
    bool in_order_ = false;  // the branches hold all that is open in this pass
    bool finished_ = false;
    diver<Context, Deepening> own_;
    [[no_unique_address]] only_if<probes, deepening_probe<Context>> probe_;
    std::unique_ptr<dive_helpers<Context, Deepening>> others_;
};

}  // namespace ramify::detail
