// Expands the states of a beam's layer, and screens their children. It changes nothing but itself and its context, so
// each thread can have one.
#pragma once

#include <ramify/detail/beam/layers.hpp>
#include <ramify/detail/beam/walker.hpp>
#include <ramify/detail/inline.hpp>

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

namespace ramify::detail {

template <class Context, bool InPlace>
class beam_scout {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using score = typename model::score_type;
    using prospect = typename model::prospect;
    using layers = beam_layers<Context, InPlace>;
    using pool = typename layers::pool;
    using step = typename layers::trail_type::step;

public:
    // How far a line has come, and how well it scores.
    struct advance {
        std::pair<std::int64_t, std::uint32_t> reached;  // a stage, and a depth in it
        score merit;
    };

    // All that a scout finds, beside its children.
    struct findings {
        std::array<step, 2> marks{};
        typename model::best_value lost{};      // the best f that the width has cut
        typename model::best_value too_deep{};  // and the depth
        std::optional<score> final_merit{};     // of the best solution, without a goal
        std::optional<advance> closest{};
    };

    buffer<typename layers::child> batch;
    findings found;

    explicit beam_scout(meter& memory) : batch(memory), walker_(memory) {}

    void attach(Context& own, layers& shared) {
        search_ = &own;
        layers_ = &shared;
    }

    [[nodiscard]] Context& search() const { return *search_; }

    void offer_starts() {
        for (std::uint32_t i = 0; i < search_->model.start_count(); ++i) {
            state start = search_->model.start(i);
            consider(start, {}, 0, {{no_node, i}});
        }
    }

    // Expands some of the layer's states from `index` on, and returns the first that it has left.
    [[gnu::noinline]] std::size_t expand_batch(std::size_t index, std::size_t end) {
        const std::size_t full = batch.size() + 1 + batch_size / (1 + sizeof(typename layers::node) / 256);
        do {
            const auto& parent = layers_->layer()[index];
            if (!search_->cuts(parent.extra.f)) expand(parent, layers_->id_of(index));
        } while (++index < end && batch.size() < full && !search_->budget.due());
        return index;
    }

    // Marks the line that has come furthest, in any pass; of those, the best scored.
    void offer_closest(const advance& offered, const step& last) {
        if (const auto& known = found.closest) {
            if (offered.reached < known->reached) return;
            if (offered.reached == known->reached && !pool::higher(offered.merit, known->merit)) return;
        }
        found.closest = offered;
        found.marks[Context::closest] = last;
        search_->closest_is_new = true;
    }

    // Adds what another scout has found, but for the marks that its context decides on.
    void absorb(const findings& other) {
        found.lost.add(other.lost);
        found.too_deep.add(other.too_deep);
        found.final_merit = other.final_merit;
        if (other.closest) offer_closest(*other.closest, other.marks[Context::closest]);
    }

    // Calls visit(node_id&) for each step of the trail that this scout holds on to.
    template <class Visit>
    void each_root(Visit visit) {
        for (step& marked : found.marks) visit(marked.from.parent);
        if constexpr (InPlace) walker_.each_root(visit);
    }

    // Ids in the trail have changed, or an exception has left the state anywhere.
    void forget_position() {
        if constexpr (InPlace) walker_.forget_position();
    }

private:
    void expand(const typename layers::node& parent, node_id id) {
        auto& rules = search_->rules;
        const std::uint32_t depth = parent.extra.depth + 1;
        if constexpr (InPlace) {
            state& s = walker_.walk_to(search_->model, layers_->trail, id);
            if constexpr (model::has_preview) {
                const std::optional<prospect> ahead = admit(s, parent.g, layers_->trail[id]);
                if (!ahead) return;
                if (depth < layers_->depth_limit) return preview(s, parent.g, ahead->f, depth, id);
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
            offer(make, g, {id}, 0, 0, {f, checked(hooks.score_after(s, how)), depth, 0U, false});
        });
    }

    // Applies the bound, and notes a solution. Empty if the state is not worth keeping.
    RAMIFY_INLINE std::optional<prospect> admit(const state& s, const value& g, const step& last) {
        const prospect ahead = search_->model.judge(s, g);
        if (search_->cuts(ahead)) return std::nullopt;
        const auto mark = [&](auto which) {
            if (layers_->follows_context(which)) found.marks[which] = last;
        };
        return search_->visit(s, g, ahead, mark) ? std::optional(ahead) : std::nullopt;
    }

    // May move from `s`, unless it is the one state of an in-place search.
    RAMIFY_INLINE void consider(state& s, const value& g, std::uint32_t depth, const step& last) {
        const std::uint32_t depth_limit = layers_->depth_limit;
        if (!model::has_goal && depth == depth_limit) return finish(s, g, last);
        const std::optional<prospect> ahead = admit(s, g, last);
        if (!ahead) return;
        if (depth == depth_limit) return stop_short(s, g, *ahead, last);

        const model& hooks = search_->model;
        const std::int64_t stage = hooks.stage(s);
        if (model::has_stage && depth > 0 && stage < layers_->stage()) fail("stage() must never fall along a path");
        const auto niche = static_cast<std::uint32_t>(hooks.niche(s));
        const auto make = [&]() -> decltype(auto) {
            if constexpr (InPlace) {
                return typename layers::item{hooks.key(s), last.how};
            } else {
                return std::move(s);
            }
        };
        offer(make, g, last.from, stage, niche,
              {ahead->f, merit_of(s, g, *ahead), depth, niche, depth_limit != no_node});
    }

    // make() gives the item; it is not called for a candidate that falls short of the threshold.
    template <class Make>
    RAMIFY_INLINE void offer(Make make, const value& g, link from, std::int64_t stage, std::uint32_t niche,
                             const typename pool::details& details) {
        const pool* into = layers_->waiting_pool(stage);
        if (into != nullptr && into->bar.rejects({details.merit, g, no_node, niche})) return found.lost.add(details.f);
        prefetch_to_append(batch.end());
        auto& added = batch.add(make(), g, from, details, stage);
        added.place = into != nullptr ? into->nodes.place_of(added.fresh.state) : layers_->hash(added.fresh.state);
    }

    // Without a goal, a line of full depth is a solution. Among equal values the score decides.
    [[gnu::noinline]] void finish(const state& s, const value& g, const step& last) {
        const bool better = search_->beats(g);
        if (!better && !(model::has_score && found.final_merit && !model::order::improves(*search_->solution, g)))
            return;
        if (search_->model.judge(s, g).dead && search_->rules.bound().on) return;
        const score merit = merit_of(s, g, {});
        if (!better && !pool::higher(merit, *found.final_merit)) return;
        found.final_merit = merit;
        found.marks[Context::best] = last;
        search_->record(g);
    }

    // With a goal, a line of full depth stays open, and is the closest if it scores best.
    [[gnu::noinline]] void stop_short(const state& s, const value& g, const prospect& ahead, const step& last) {
        offer_closest({{std::numeric_limits<std::int64_t>::max(), layers_->depth_limit}, merit_of(s, g, ahead)}, last);
        found.too_deep.add(ahead.f);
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
            if (is_nan(merit)) fail("a score is NaN");
        }
        return merit;
    }

    Context* search_ = nullptr;
    layers* layers_ = nullptr;
    std::conditional_t<InPlace, beam_walker<model>, no_cursor> walker_;
};

}  // namespace ramify::detail
