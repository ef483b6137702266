// The engine of beam and anytime_beam: expand a layer, keep the best of its children, and go on.
#pragma once

#include <ramify/detail/beam/crew.hpp>
#include <ramify/detail/beam/layers.hpp>
#include <ramify/detail/beam/pace.hpp>
#include <ramify/detail/beam/rounds.hpp>
#include <ramify/detail/beam/scout.hpp>
#include <ramify/detail/model/checks.hpp>
#include <ramify/settings.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace ramify::detail {

// Dominance compares whole states, and a model that offers successors as well is taken to be cheap to copy.
template <class Facts>
inline constexpr bool beam_in_place = Facts::in_place && !Facts::template has<successors_hook> && !Facts::has_dominance;

// If `Widening`, it makes passes of doubling width until one cuts nothing that could win.
template <class Context, bool Widening>
class beam_engine {
    using model = typename Context::model_type;
    using best_value = typename model::best_value;
    using layers = beam_layers<Context, beam_in_place<model>>;
    using scout = beam_scout<Context, beam_in_place<model>>;
    using crew_type = beam_crew<Context, layers, scout>;

    using node = typename layers::node;

public:
    static constexpr bool ends_only = beam_in_place<model>;  // of a path, since the states are large

    explicit beam_engine(meter& memory) : layers_(memory), own_(memory) {}

    void start(Context& search, const beam_settings& settings) {
        if (!model::has_goal && settings.depth == 0) fail("a beam needs goal(), .targets(...) or a depth");
        if (std::ranges::any_of(settings.quotas, [](std::size_t quota) { return quota > widest; }))
            fail("a quota is too large");
        search_ = &search;
        fit_width_ = !Widening && settings.width == 0 && settings.depth > 0 && search.budget.timed();
        layers_.depth_limit = settings.depth == 0 ? no_node : nearest<std::uint32_t>(settings.depth);
        layers_.size = {settings.width > 0 ? std::min(settings.width, widest) : Widening ? 1 : 1000, settings.quotas};
        layers_.trail.start(search);
        search.keep_ties = !model::has_goal && model::has_score;
        own_.found = {};
        own_.forget_position();
        helpers_.reset();
        proven_ = {};
        pace_ = {};
        finished_ = in_pass_ = false;
        begin_pass();
    }

    void hire() {
        if (!helpers_) helpers_ = make_own<crew_type>(layers_, own_);
    }

    bool advance() {
        if (std::exchange(unsettled_, true)) own_.forget_position();

        bool going = true;
        while (going && !finished_) {
            if (!in_pass_) {
                begin_pass();
            } else if (in_round_ && next_ == rounds_.end()) {
                going = end_round();
            } else if (next_ < layers_.layer().size()) {
                going = !search_->budget.due() && expand_some();
            } else if (!layers_.exhausted() && !(proven_ && !search_->could_win(*proven_))) {
                going = next_layer();
            } else {
                end_pass();
            }
        }
        unsettled_ = false;
        return finished_;
    }

    // An earlier pass may have proved more than this one has yet.
    best_value open() {
        if (!in_pass_) return proven_;
        best_value open = layers_.reach(next_ < layers_.layer().size());
        open.add(own_.found.lost);
        open.add(own_.found.too_deep);
        return open && proven_ && model::order::better(*open, *proven_) ? proven_ : open;
    }

    [[nodiscard]] std::size_t length(typename Context::mark mark) const {
        return layers_.trail.length(own_.found.marks[mark]);
    }

    void play(typename Context::mark mark, line_visitor<Context>& visit) {
        layers_.trail.play(own_.found.marks[mark], visit);
    }

    // Under a depth limit a line may well go round, since it ends all the same.
    void play_latest(line_visitor<Context>& visit) {
        auto& trail = layers_.trail;
        if (layers_.depth_limit == no_node && trail.size() > 0) trail.play(trail[trail.size() - 1], visit);
    }

private:
    template <class>
    friend struct stored;

    static constexpr std::size_t widest = std::size_t{1} << 29;

    void begin_pass() {
        layers_.start(*search_);
        layers_.fit_pools();
        if (helpers_) helpers_->begin_pass();
        own_.found.lost = own_.found.too_deep = {};
        rounds_ = {};
        in_round_ = false;
        next_ = 0;
        stages_begun_ = 0;
        own_.attach(*search_, layers_);
        own_.batch.clear();
        own_.offer_starts();
        layers_.store(own_.batch);
        in_pass_ = true;
    }

    void end_pass() {
        proven_ = open();
        in_pass_ = false;
        const best_value& lost = own_.found.lost;
        finished_ = !Widening || !lost || !search_->could_win(*lost) || !proven_ || !search_->could_win(*proven_);
        layers_.size.width *= 2;
    }

    bool next_layer() {
        const std::int64_t stage = layers_.stage();
        const auto each_root = [&](auto visit) {
            own_.each_root(visit);
            if (helpers_) helpers_->forget_positions();
        };
        if ((helpers_ && !helpers_->end_layer()) || !layers_.next_layer(own_.found.lost, each_root)) return false;
        next_ = 0;
        rounds_.begin_layer();
        const bool new_stage = stages_begun_ == 0 || layers_.stage() != stage;
        stages_begun_ += new_stage;
        if (layers_.layer().empty()) return true;
        // States in the middle of a stage are not fair to compare, once there has been a whole one.
        if (!search_->solution && (new_stage || stages_begun_ == 1)) mark_closest();
        if (search_->budget.timed()) keep_pace();
        return true;
    }

    void mark_closest() {
        if (layers_.follows_context(Context::closest)) return;
        const node& best = layers_.best_scored();
        const bool by_depth = layers_.layered() && stages_begun_ == 1;
        own_.offer_closest({{layers_.stage(), by_depth ? best.extra.depth : 0}, best.extra.merit},
                           layers::step_to(best));
    }

    void keep_pace() {
        budget& limits = search_->budget;
        const std::size_t kept = layers_.layer().size();
        const std::size_t depth = layers_.layer().front().extra.depth;
        pace_.measure(limits);
        if (fit_width_) {
            const std::size_t affordable = search_->memory.limit_for(0) / (16 * sizeof(node)) + 1;
            layers_.size.width = std::min({pace_.width(limits, layers_.depth_limit - depth, kept), affordable, widest});
            layers_.fit_pools();
        }
        const std::size_t candidates = std::min(2 * layers_.size.most(), 16 * kept);
        const double branching =
            static_cast<double>(search_->rules.counts.generated) / static_cast<double>(limits.expanded + 1);
        const double to_replay = pace_.replay(depth) * static_cast<double>(helpers_ ? helpers_->at_work() : 1);
        limits.set_aside(to_replay, pace_.longest_step(candidates, layers_.trail.size(), branching));
    }

    bool expand_some() {
        if (!std::exchange(in_round_, true)) rounds_.begin_round(layers_.size.most(), layers_.layer().size());
        if (helpers_ && helpers_->willing(rounds_.end() - next_)) return helpers_->expand(next_);
        own_.batch.clear();
        const std::size_t reached = own_.expand_batch(next_, rounds_.end());
        if (!layers_.make_room(own_.batch)) return false;
        layers_.store(own_.batch);
        next_ = reached;
        return true;
    }

    // After the last round of a layer, the first pool is about to be cut anyway.
    bool end_round() {
        const bool last = next_ == layers_.layer().size();
        if ((helpers_ && !helpers_->end_round(last)) || !layers_.thin_out(own_.found.lost, last)) return false;
        rounds_.end_round(layers_.take_added());
        in_round_ = false;
        return true;
    }

    // Where the threads hold a pool, if there are any.
    auto* shards() { return helpers_ ? &static_cast<crew_type&>(*helpers_).shards() : nullptr; }

    Context* search_ = nullptr;
    layers layers_;
    scout own_;
    std::unique_ptr<beam_helpers> helpers_;
    std::size_t next_ = 0;  // in the layer
    beam_rounds rounds_;
    std::size_t stages_begun_ = 0;
    best_value proven_;  // by the passes that are over
    beam_pace<node> pace_;
    bool fit_width_ = false;
    bool in_round_ = false;
    bool in_pass_ = false;

    bool finished_ = false;
    bool unsettled_ = false;  // the last call ended in an exception
};

struct beam_family {
    using settings = beam_settings;

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        RAMIFY_REQUIRE(!Facts::has_preview || (beam_in_place<Facts> && !Facts::has_stage && !Facts::has_niche &&
                                               !Facts::rule_facts::any(rule_kind::drop_state)),
                       "score_after needs moves, apply and undo, and no hook or rule that looks at the next state: "
                       "successors, dominates, stage, niche, drop_state, rewrite");
        return {};
    }
};

}  // namespace ramify::detail
