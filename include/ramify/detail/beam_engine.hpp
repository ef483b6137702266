// The engine of beam and anytime_beam: expand a layer, keep the best of its children, and go on.
#pragma once

#include <ramify/detail/beam_layers.hpp>
#include <ramify/detail/beam_pace.hpp>
#include <ramify/detail/checks.hpp>
#include <ramify/detail/inline.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace ramify {

struct beam_settings {
    // How many states each layer keeps; for anytime_beam, in its first pass. Left at 0, a beam with a depth fits its
    // width to the time limit, any other beam takes 1000, and anytime_beam begins with 1.
    std::size_t width = 0;
    // quotas[n]: after the best `width`, more are kept until this many of the layer have niche() n.
    std::vector<std::size_t> quotas{};
    // The most moves in a line, or 0 for no limit. Without a goal(), every line of this length is a solution.
    std::size_t depth = 0;
};

namespace detail {

// Dominance compares whole states, and a model that offers successors as well is taken to be cheap to copy.
template <class Facts>
inline constexpr bool beam_in_place = Facts::in_place && !Facts::template has<successors_hook> && !Facts::has_dominance;

// If `Widening`, it makes passes of doubling width until one cuts nothing that could win.
template <class Context, bool Widening>
class beam_engine {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using score = typename model::score_type;
    using prospect = typename model::prospect;
    using best_value = typename model::best_value;
    static constexpr bool in_place = beam_in_place<model>;
    using layers = beam_layers<Context, in_place>;
    using pool = typename layers::pool;
    using node = typename layers::node;
    using step = typename layers::trail_type::step;

public:
    explicit beam_engine(meter& memory) : layers_(memory) {}

    void start(Context& search, const beam_settings& settings) {
        if (!model::has_goal && settings.depth == 0) fail("a beam needs goal(), .targets(...) or a depth");
        if (std::ranges::any_of(settings.quotas, [](std::size_t quota) { return quota > widest; }))
            fail("a quota is too large");
        search_ = &search;
        depth_limit_ = settings.depth == 0 ? no_node : nearest<std::uint32_t>(settings.depth);
        fit_width_ = !Widening && settings.width == 0 && settings.depth > 0 && search.budget.timed();
        layers_.size = {settings.width > 0 ? std::min(settings.width, widest) : Widening ? 1 : 1000, settings.quotas};
        layers_.trail.start(search);
        search.keep_ties = !model::has_goal && model::has_score;
        proven_ = {};
        pace_ = {};
        final_merit_.reset();
        closest_merit_.reset();
        finished_ = in_pass_ = false;
        begin_pass();
    }

    bool advance() {
        if (std::exchange(unsettled_, true)) layers_.trail.forget_position();
        bool going = true;
        while (going && !finished_) {
            if (!in_pass_) {
                begin_pass();
            } else if (next_ < layers_.layer().size()) {
                going = !search_->budget.due() && expand_batch();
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
        open.add(layers_.lost);
        open.add(too_deep_);
        return open && proven_ && model::order::better(*open, *proven_) ? proven_ : open;
    }

    value trace(typename Context::mark mark, typename Context::line_type& line) {
        return layers_.trail.trace(mark, line);
    }

private:
    using progress = std::pair<std::int64_t, std::uint32_t>;  // a stage, and a depth in it

    static constexpr std::size_t widest = std::size_t{1} << 29;

    // With a depth or stages, the search moves on by itself, and need not remember where it has been.
    [[nodiscard]] bool layered() const { return model::has_stage || depth_limit_ != no_node; }

    void begin_pass() {
        layers_.start(*search_, !layered());
        too_deep_ = {};
        next_ = 0;
        stages_begun_ = 0;
        for (std::uint32_t i = 0; i < search_->model.start_count(); ++i) {
            state start = search_->model.start(i);
            consider(start, {}, 0, {{no_node, i}});
        }
        layers_.store_batch();
        in_pass_ = true;
    }

    void end_pass() {
        proven_ = open();
        in_pass_ = false;
        const best_value& lost = layers_.lost;
        finished_ = !Widening || !lost || !search_->could_win(*lost) || !proven_ || !search_->could_win(*proven_);
        layers_.size.width *= 2;
    }

    bool next_layer() {
        const std::int64_t stage = layers_.stage();
        if (!layers_.next_layer()) return false;
        next_ = 0;
        const bool new_stage = stages_begun_ == 0 || layers_.stage() != stage;
        stages_begun_ += new_stage;
        if (layers_.layer().empty()) return true;
        // States in the middle of a stage are not fair to compare, once there has been a whole one.
        if (!search_->solution && (new_stage || stages_begun_ == 1)) mark_closest();
        if (search_->budget.timed()) keep_pace();
        return true;
    }

    void mark_closest() {
        if (!layered() && !model::has_score) return;  // context::visit knows better
        const auto layer = layers_.layer();
        const node& best = *std::ranges::min_element(
            layer, [](const node& a, const node& b) { return pool::higher(a.extra.merit, b.extra.merit); });
        const bool by_depth = layered() && stages_begun_ == 1;
        offer_closest({layers_.stage(), by_depth ? best.extra.depth : 0}, best.extra.merit, layers::step_to(best));
    }

    // The line that has come furthest, in any pass; of those, the best scored.
    void offer_closest(const progress& reached, const score& merit, const step& last) {
        if (closest_merit_ && (reached < furthest_ || (reached == furthest_ && !pool::higher(merit, *closest_merit_))))
            return;
        furthest_ = reached;
        closest_merit_ = merit;
        layers_.trail.mark(Context::closest, last);
        search_->closest_is_new = true;
    }

    void keep_pace() {
        budget& limits = search_->budget;
        const std::size_t kept = layers_.layer().size();
        const std::size_t depth = layers_.layer().front().extra.depth;
        pace_.measure(limits);
        if (fit_width_) {
            const std::size_t affordable = search_->memory.limit / (16 * sizeof(node)) + 1;
            layers_.size.width = std::min({pace_.width(limits, depth_limit_ - depth, kept), affordable, widest});
        }
        const std::size_t candidates = std::min(2 * layers_.size.most(), 16 * kept);
        const double branching =
            static_cast<double>(search_->rules.counts.generated) / static_cast<double>(limits.expanded + 1);
        limits.set_aside(pace_.replay(depth), pace_.longest_step(candidates, layers_.trail.size(), branching));
    }

    bool expand_batch() {
        std::size_t index = next_;
        layers_.begin_batch();
        do {
            node& parent = layers_.layer()[index];
            if (!search_->cuts(parent.extra.f)) expand(parent, layers_.id_of(index));
        } while (++index < layers_.layer().size() && !layers_.batch_full() && !search_->budget.due());
        layers_.store_batch();
        next_ = index;
        return true;
    }

    void expand(node& parent, node_id id) {
        auto& rules = search_->rules;
        const std::uint32_t depth = parent.extra.depth + 1;
        if constexpr (in_place) {
            state& s = layers_.trail.walk_to(id);
            if constexpr (model::has_preview) {
                const std::optional<prospect> ahead = admit(s, parent.g, layers_.trail[id]);
                if (!ahead) return;
                if (depth < depth_limit_) return preview(s, parent.g, ahead->f, depth, id);
            }
            ++search_->budget.expanded;
            rules.children_in_place(s, parent.g,
                                    [&](const value& g, const auto& how) { consider(s, g, depth, {{id}, how}); });
        } else {
            ++search_->budget.expanded;
            rules.children(parent.state, parent.g, [&](state&& child, const value& g, const auto&, auto ordinal) {
                consider(child, g, depth, {{id, ordinal}});
            });
        }
    }

    // Offers each move without applying it. Only the survivors are looked at, when their turn comes.
    void preview(const state& s, const value& so_far, const value& f, std::uint32_t depth, node_id id) {
        const model& hooks = search_->model;
        ++search_->budget.expanded;
        search_->rules.moves(s, so_far, [&](const auto& how, const value& g) {
            ++search_->rules.counts.generated;
            const auto make = [&] { return typename layers::item{hooks.key_after(s, how), how}; };
            layers_.offer(make, g, {id}, 0, 0, {f, checked(hooks.score_after(s, how)), depth, 0U, false});
        });
    }

    // Applies the bound, and notes a solution. Empty if the state is not worth keeping.
    RAMIFY_INLINE std::optional<prospect> admit(const state& s, const value& g, const step& last) {
        const prospect ahead = search_->model.judge(s, g);
        if (search_->cuts(ahead)) return std::nullopt;
        const auto mark = [&](auto which) {
            if (which == Context::best || !(layered() || model::has_score)) layers_.trail.mark(which, last);
        };
        return search_->visit(s, g, ahead, mark) ? std::optional(ahead) : std::nullopt;
    }

    // May move from `s`, unless it is the one state of an in-place search.
    RAMIFY_INLINE void consider(state& s, const value& g, std::uint32_t depth, const step& last) {
        if (!model::has_goal && depth == depth_limit_) return finish(s, g, last);
        const std::optional<prospect> ahead = admit(s, g, last);
        if (!ahead) return;
        if (depth == depth_limit_) return stop_short(s, g, *ahead, last);

        const model& hooks = search_->model;
        const std::int64_t stage = hooks.stage(s);
        if (model::has_stage && depth > 0 && stage < layers_.stage()) fail("stage() must never fall along a path");
        const auto niche = static_cast<std::uint32_t>(hooks.niche(s));
        const auto make = [&]() -> decltype(auto) {
            if constexpr (in_place) {
                return typename layers::item{hooks.key(s), last.how};
            } else {
                return std::move(s);
            }
        };
        layers_.offer(make, g, last.from, stage, niche,
                      {ahead->f, merit_of(s, g, *ahead), depth, niche, depth_limit_ != no_node});
    }

    // Without a goal, a line of full depth is a solution. Among equal values the score decides.
    [[gnu::noinline]] void finish(const state& s, const value& g, const step& last) {
        const bool better = search_->beats(g);
        if (!better && !(model::has_score && final_merit_ && !model::order::improves(*search_->solution, g))) return;
        if (search_->model.judge(s, g).dead && search_->rules.bound().on) return;
        const score merit = merit_of(s, g, {});
        if (!better && !pool::higher(merit, *final_merit_)) return;
        final_merit_ = merit;
        layers_.trail.mark(Context::best, last);
        search_->record(g);
    }

    // With a goal, a line of full depth stays open, and is the closest if it scores best.
    [[gnu::noinline]] void stop_short(const state& s, const value& g, const prospect& ahead, const step& last) {
        offer_closest({std::numeric_limits<std::int64_t>::max(), depth_limit_}, merit_of(s, g, ahead), last);
        too_deep_.add(ahead.f);
    }

    [[nodiscard]] score merit_of(const state& s, [[maybe_unused]] const value& g,
                                 [[maybe_unused]] const prospect& ahead) const {
        if constexpr (model::has_score) {
            return checked(search_->model.score(s));
        } else if constexpr (model::has_estimate) {
            return saturated_sum(g, search_->model.estimate(s, ahead));
        } else {
            return ahead.f;
        }
    }

    static score checked(score merit) {
        if constexpr (std::floating_point<score>) {
            if (std::isnan(merit)) fail("a score is NaN");
        }
        return merit;
    }

    Context* search_ = nullptr;
    layers layers_;
    std::size_t next_ = 0;  // in the layer
    std::uint32_t depth_limit_ = no_node;
    std::size_t stages_begun_ = 0;
    best_value too_deep_;  // the best f that the depth has cut
    best_value proven_;    // by the passes that are over
    std::optional<score> final_merit_;
    std::optional<score> closest_merit_;
    progress furthest_;
    beam_pace<node> pace_;
    bool fit_width_ = false;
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

}  // namespace detail

}  // namespace ramify
