// The engine of beam and anytime_beam: expand a layer, keep the best of its children, and go on.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/engines/beam.hpp>
#include <ramify/detail/engines/beam/pass_planner.hpp>
#include <ramify/detail/engines/beam/rounds.hpp>
#include <ramify/detail/engines/beam/width_controller.hpp>
#include <ramify/settings.hpp>
#include <utility>

namespace ramify::detail {

// Whoever expands the parents and brings their children to the pools. The engine is the simplest one itself.
template <class E>
concept BeamExchange = requires(E exchange, std::size_t& next, std::size_t end, bool last) {
    exchange.expand_some(next, end);  // and moves `next` on
    exchange.end_round(last);         // before crowded pools are cut; `last` if the layer ends too
    exchange.end_layer();             // afterwards the next layer's pool must hold all its candidates
    exchange.forget_positions();      // ids in the tree have changed
    exchange.begin_pass();
    { exchange.at_work() } -> std::same_as<std::size_t>;  // how many workers have had a share of this pass
};

// If `Widening`, it makes passes of doubling width until one cuts nothing that could win.
template <class Context, bool Widening>
class beam_engine {
    using model = typename Context::model_type;
    using best_value = typename model::best_value;

public:
    using context_type = Context;
    using layers_type = beam_layers<Context>;
    using worker = beam_worker<Context>;

    static constexpr bool shows_ends_only = model::beam_in_place;

    layers_type layers;
    worker own;
    std::size_t next = 0;  // in the layer
    beam_rounds rounds;
    std::size_t stages_begun = 0;
    best_value proven;  // by the passes that are over
    bool in_pass = false;

    explicit beam_engine(memory_budget& memory) : layers(memory), own(memory) {}

    bool advance() { return advance(*this); }

    template <BeamExchange Exchange>
    bool advance(Exchange& exchange) {
        if (std::exchange(interrupted_, true)) own.forget_position();
        while (!finished_) {
            if (!in_pass) {
                exchange.begin_pass();
                start_pass();
            } else if (given_up_) {
                finish_pass();
            } else if (rounds.under_way && next == rounds.end) {
                const bool last = next == layers.layer.size();
                exchange.end_round(last);
                layers.cut_crowded(own.found.lost, last);
                rounds.end_round(std::exchange(layers.added, 0));
            } else if (next < layers.layer.size()) {
                if (search_->limits.due()) break;
                if (!rounds.under_way) rounds.begin_round(layers.size.most(), layers.layer.size());
                exchange.expand_some(next, rounds.end);
            } else if (!layers.stages.empty() && (!proven || could_win(proven))) {
                exchange.end_layer();
                next_layer(exchange);
            } else {
                finish_pass();
            }
        }
        interrupted_ = false;
        return finished_;
    }

    // ---- As the BeamExchange of one worker ----

    void expand_some(std::size_t& first, std::size_t end) {
        own.batch.clear();
        const std::size_t reached = own.expand_batch(first, end);
        layers.make_room(own.batch);
        layers.store(own.batch);
        first = reached;
    }
    static void end_round(bool /*last*/) {}
    static void end_layer() {}
    static void forget_positions() {}
    static void begin_pass() {}
    static std::size_t at_work() { return 1; }

    // ---- As a Solver ----

    void start(Context& search, const beam_settings& settings) {
        if (!model::has_goal && !model::has_terminal && settings.depth == 0)
            fail("a beam needs goal(), .targets(...), terminal() or a depth");
        if (std::ranges::any_of(settings.quotas, [](std::size_t quota) { return quota > widest; }))
            fail("a quota is too large");
        search_ = &search;

        layers.depth_limit = settings.depth == 0 ? no_node : nearest<std::uint32_t>(settings.depth);
        layers.size = {first_width(settings), settings.quotas};
        layers.remembered.may_forget = !Widening;
        layers.tree.clear();
        search.incumbent.keeps_ties = !model::has_goal && model::has_score;
        search.incumbent.finds_closest =
            !model::has_terminal && !layers.layered() && !model::has_score;  // else the beam's own order is better
        own.attach(search, layers);
        own.found = {};
        own.forget_position();
        proven = {};
        widths_ = {};
        finished_ = in_pass = false;
        start_pass();
    }

    [[nodiscard]] Context& search() const { return *search_; }

    // An earlier pass may have proved more than this one has yet.
    [[nodiscard]] best_value open() const {
        if (!in_pass) return proven;
        best_value best = layers.best_open(next < layers.layer.size());
        best.add(own.found.lost);
        best.add(own.found.too_deep);
        return best && proven && model::order::better(*best, *proven) ? proven : best;
    }

    [[nodiscard]] std::size_t length(line_kind kind) const { return layers.tree.length(search_->incumbent.ends[kind]); }
    void play(line_kind kind, line_visitor<Context>& visit) {
        layers.tree.play(*search_, search_->incumbent.ends[kind], visit);
    }

    // Under a depth limit a line may well go round, since it ends all the same.
    void play_latest(line_visitor<Context>& visit) {
        if (layers.depth_limit == no_node && layers.tree.size() > 0)
            layers.tree.play(*search_, layers.tree.steps.back(), visit);
    }

protected:
    using node = typename layers_type::node;

    static constexpr std::size_t widest = pass_planner::widest;

    // A line that only ties in value may still win by its score. anytime_beam is after a proof, which that cannot
    // change.
    [[nodiscard]] bool could_win(const best_value& f) const {
        const auto& best = search_->incumbent;
        return best.primal.could_win(f) || (!Widening && best.keeps_ties && f && !best.would_prune(*f));
    }

    void start_pass() {
        layers.start(*search_);
        own.found.lost = own.found.too_deep = {};
        rounds = {};
        next = stages_begun = 0;
        position_ = {};
        best_merit_.reset();
        given_up_ = false;
        own.batch.clear();
        for (std::uint32_t i = 0; i < search_->model.start_count(); ++i) {
            auto first = search_->model.start(i);
            if (search_->model.owns(first)) own.consider(first, {}, 0, {{no_node, i}});
        }
        layers.store(own.batch);
        in_pass = true;
    }

    void finish_pass() {
        proven = open();
        in_pass = false;
        finished_ = !could_win(proven) || (!given_up_ && !could_win(own.found.lost));
        if constexpr (Widening) {
            layers.size.width *= 2;
        } else {
            finished_ = finished_ || !plan_.plan_next(search_->limits, position_, given_up_,
                                                      search_->incumbent.solution.has_value());
            layers.size.width = plan_.first_width();
        }
    }

    void next_layer(auto& exchange) {
        const std::int64_t stage = layers.stage;
        layers.next_layer(own.found.lost, [&](auto visit) {
            own.each_root(visit);
            exchange.forget_positions();
        });
        next = 0;
        rounds.begin_layer();
        const bool new_stage = stages_begun == 0 || layers.stage != stage;
        if (stages_begun > 0) position_.stages += static_cast<double>(layers.stage) - static_cast<double>(stage);
        ++position_.layers;
        stages_begun += new_stage;
        if (layers.layer.empty()) return;
        // States in the middle of a stage are not fair to compare, once there has been a whole one.
        if ((!search_->incumbent.solution || model::has_terminal) && (new_stage || stages_begun == 1)) mark_closest();
        if (search_->limits.timed()) keep_to_time(exchange.at_work());
    }

private:
    // A search that can be run again may be going in slices of time. It is fitted only if it has a depth and no width.
    std::size_t first_width(const beam_settings& settings) {
        const limits& run = search_->limits;
        const std::size_t given = std::min(settings.width, widest);
        const bool adapts = !Widening && run.timed() && (run.last_run || (given == 0 && settings.depth > 0));
        plan_ = adapts ? pass_planner(given, !model::has_goal && settings.depth > 0) : pass_planner();
        return adapts ? plan_.first_width() : given > 0 ? given : Widening ? 1 : pass_planner::usual_width;
    }

    void mark_closest() {
        if (search_->incumbent.finds_closest) return;
        const node& best = layers.best_scored();
        const bool by_depth = layers.layered() && stages_begun == 1;
        own.offer_closest({{layers.stage, by_depth ? best.extra.depth : 0}, best.extra.merit},
                          layers_type::step_to(best));
    }

    void keep_to_time(std::size_t workers) {
        limits& run = search_->limits;
        const std::size_t kept = layers.layer.size();
        const std::size_t depth = layers.layer.front().extra.depth;
        widths_.measure(run);
        const double to_depth = static_cast<double>(layers.depth_limit - depth);
        const bool width_fits = widths_.filling_width(run, to_depth) >= static_cast<double>(layers.size.width);
        if (const auto& merit = layers.best_scored().extra.merit;
            !best_merit_ || layers_type::pool::higher(merit, *best_merit_)) {
            best_merit_ = merit;
            plan_.note_progress(run.last_reading());
        }
        given_up_ = plan_.should_give_up(run, widths_.end_of_layer(kept), width_fits);
        if (plan_.fits_width()) {
            const std::size_t affordable = search_->memory.limit_for(0) / (16 * sizeof(node)) + 1;
            layers.size.width =
                plan_.limit(std::min(widths_.width(run, plan_.layers_left(position_, to_depth), kept), affordable));
            layers.fit_pools();
        }
        const std::size_t candidates = std::min(2 * layers.size.most(), 16 * kept);
        const double branching =
            static_cast<double>(search_->rules.counts.generated) / static_cast<double>(run.expanded + 1);
        run.set_aside_for_result(widths_.replay(depth) * static_cast<double>(workers));
        run.set_aside_for_step(widths_.longest_step(candidates, layers.tree.size(), branching));
    }

    Context* search_ = nullptr;
    width_controller<node> widths_;
    pass_planner plan_;
    beam_position position_;
    std::optional<typename model::score_type> best_merit_;  // in this pass
    bool given_up_ = false;                                 // this pass
    bool finished_ = false;
    bool interrupted_ = false;  // the last call of advance() ended in an exception
};

}  // namespace ramify::detail
