// The engine of anytime_beam: passes of doubling width, until one cuts nothing that could win.
#pragma once

#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/node_store.hpp>
#include <ramify/mpi/detail/crew.hpp>
#include <ramify/mpi/detail/lines.hpp>
#include <ramify/mpi/detail/pool.hpp>
#include <ramify/mpi/detail/trail.hpp>
#include <ramify/search/anytime_beam.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail::distributed {

// What a rank has to say between two layers.
struct outlook {
    std::optional<std::int64_t> stage;  // its earliest with candidates
    bool overgrown = false;             // its trail
    bool lost_hope = false;             // the width has cut a state that could win
};

template <class Context>
class widening_beam {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using score = typename model::score_type;
    using prospect = typename model::prospect;
    using best_value = typename model::best_value;
    using pool_type = pool<Context>;
    using node = typename pool_type::node;

public:
    claims<Context, score> lines;

    explicit widening_beam(crew<Context>& all)
        : crew_(all),
          search_(all.search),
          trail_(search_.memory, all.ranks, all.mail),
          ids_(search_.memory),
          batch_(search_.memory),
          scratch_(search_.memory),
          kept_(search_.memory) {}

    void run(const beam_settings& settings) {
        if (!model::has_goal && settings.depth == 0) fail("a beam needs goal(), .targets(...) or a depth");
        if (std::ranges::any_of(settings.quotas, [](std::size_t quota) { return quota > std::size_t{1} << 40; }))
            fail("a quota is too large");
        quotas_ = settings.quotas;
        depth_limit_ = settings.depth == 0 ? no_node : nearest<std::uint32_t>(settings.depth);
        search_.keep_ties = !model::has_goal && model::has_score;
        width_ = std::clamp<std::uint64_t>(settings.width, 1, widest);
        while (pass()) width_ = std::min(2 * width_, widest);
    }

    [[nodiscard]] far_link link_of(node_id id) const { return trail_[id]; }

    // ---- For the crew ----

    [[nodiscard]] best_value open() const {
        best_value best = lost_;
        best.add(too_deep_);
        if (layer_) best.add(layer_->reach);
        for (const auto& each : pools_) best.add(each.second->reach);
        return best;
    }

    void receive(letter& from) {
        state s = from.take_state(search_.model);
        const auto way = from.take<link>();
        const auto g = from.take<value>();
        const auto f = from.take<value>();
        const score merit = take_merit(from, f);
        const std::uint32_t depth = model::has_stage ? from.take<std::uint32_t>() : depth_;
        const auto niche = static_cast<std::uint32_t>(search_.model.niche(s));
        const std::int64_t stage = search_.model.stage(s);
        pool_type& into = pool_for(stage);
        const std::uint64_t place = into.nodes.place_of(s);
        batch_
            .add(std::move(s), g, way, details{f, merit, depth, niche, from.sender(), depth_limit_ != no_node}, place,
                 into)
            .remembered = kept_.size() > 0 && stage == stage_;
        if (batch_.size() >= batch_size) store();
    }

    void store() {
        for (waiting& each : batch_) {
            if (each.remembered && kept_.covers(each.fresh.state, each.fresh.g, each.place)) continue;
            each.into->nodes.make_room(1, crew_.interruption());
            each.into->reach.add(each.fresh.extra.f);
            each.into->nodes.add(std::move(each.fresh), each.place);
        }
        batch_.clear();
    }

    [[nodiscard]] std::optional<std::int64_t> crowded() const {
        for (const auto& each : pools_) {
            if (each.second->nodes.size() >= each.second->crowded_at) return each.first;
        }
        return std::nullopt;
    }

    void thin(std::int64_t stage) {
        pool_type& full = pool_for(stage);
        full.cut(width_, quotas_, scratch_, lost_);
        full.crowded_at = std::max(crowd(), std::size_t{full.nodes.size()} * 3 / 2);  // if it has more than its share
        full.nodes.clear_index(full.nodes.size() * std::size_t{2});
        full.nodes.relink_all(0, full.nodes.size());
    }

private:
    using details = typename pool_type::details;
    static constexpr std::uint64_t widest = std::uint64_t{1} << 48;
    static constexpr bool own_merit = model::has_score || model::has_estimate;  // otherwise it is f

    struct waiting {
        node fresh;
        std::uint64_t place;
        pool_type* into;
        bool remembered = false;  // its key may be among those that were kept

        waiting(state&& s, const value& g, link from, const details& more, std::uint64_t where, pool_type& chosen)
            : fresh(std::move(s), g, from, more), place(where), into(&chosen) {}
    };

    // With a depth or stages, the search moves on by itself, and need not remember where it has been.
    [[nodiscard]] bool layered() const { return model::has_stage || depth_limit_ != no_node; }

    // Half as much again as this rank's share of a layer. A round may add to that before the ranks can thin it.
    [[nodiscard]] std::size_t crowd() const {
        return std::accumulate(quotas_.begin(), quotas_.end(), width_) / crew_.ranks.size() * 3 / 2 + 16;
    }

    // Whether another is needed.
    bool pass() {
        begin_pass();
        for (;;) {
            const outlook all = confer();
            if (!all.stage) {
                crew_.take_layer(*this, 0, [](std::size_t /*unused*/) {});  // only to agree on the bound
                return all.lost_hope && !crew_.proved();
            }
            begin_layer(*all.stage, all.overgrown);
            crew_.take_layer(*this, ids_.size(), [&](std::size_t i) { expand(static_cast<node_id>(i)); });
            spare_.push_back(std::move(layer_));
            if (crew_.proved() && !search_.keep_ties) return false;
        }
    }

    void begin_pass() {
        lost_ = too_deep_ = {};
        depth_ = 0;
        stages_begun_ = expected_ = 0;
        kept_.start(search_.model, search_.rules.duplicates(), search_.rules.dominance());
        crew_.take_starts(*this, [&](std::uint32_t i) { consider(search_.model.start(i), {}, 0, {no_node, i}); });
    }

    outlook confer() {
        outlook own{{}, trail_.overgrown(), lost_ && search_.could_win(*lost_)};
        if (!pools_.empty()) own.stage = pools_.begin()->first;
        outlook all;
        for (const outlook& each : gather(crew_.ranks, own)) {
            if (each.stage) all.stage = std::min(*each.stage, all.stage.value_or(*each.stage));
            all.overgrown = all.overgrown || each.overgrown;
            all.lost_hope = all.lost_hope || each.lost_hope;
        }
        return all;
    }

    // Makes the best of the earliest stage the layer.
    void begin_layer(std::int64_t stage, bool overgrown) {
        pool_type& next = pool_for(stage);
        expected_ = next.nodes.size();
        next.cut(width_, quotas_, scratch_, lost_);
        if (overgrown) collect_garbage();
        layer_ = std::move(pools_.extract(stage).mapped());
        ids_.clear();
        for (const node& each : next.nodes) ids_.push(trail_.add(pool_type::link_to(each)));

        const bool new_stage = stages_begun_ == 0 || stage != stage_;
        stages_begun_ += new_stage;
        if (new_stage) {
            layers_in_stage_ = 0;
            kept_.start(search_.model, search_.rules.duplicates(), search_.rules.dominance());
        }
        if (!layered() || (depth_limit_ == no_node && layers_in_stage_++ >= long_stage)) remember_layer();
        stage_ = stage;
        ++depth_;
        if (depth_limit_ == no_node) {
            const auto newest = ids_.empty() ? std::nullopt : std::optional(link_of(ids_.back()));
            check_for_cycle(crew_.ranks, search_, depth_, newest, [&](node_id id) { return link_of(id); });
        }
        // States in the middle of a stage are not fair to compare, once there has been a whole one.
        if (!search_.solution && (new_stage || stages_begun_ == 1)) mark_closest();
    }

    void remember_layer() {
        kept_.make_room(ids_.size(), crew_.interruption());
        for (const node& each : layer_->nodes)
            kept_.add({state(each.state), each.g, {}, {}}, kept_.place_of(each.state));
    }

    void collect_garbage() {
        for (const auto& each : pools_) {
            for (const node& candidate : each.second->nodes) trail_.keep(pool_type::link_to(candidate));
        }
        if (lines.best.own) trail_.keep(lines.best.own->last);
        if (lines.closest.own) trail_.keep(lines.closest.own->last);
        trail_.collect(crew_.interruption());
    }

    // The line that has come furthest, in any pass; of those, the best scored.
    void mark_closest() {
        if (ids_.empty() || (!layered() && !model::has_score)) return;  // context::visit knows better
        const node& best = *std::ranges::min_element(
            layer_->nodes, [](const node& a, const node& b) { return higher<model>(a.extra.merit, b.extra.merit); });
        const bool by_depth = layered() && stages_begun_ == 1;
        lines.closest.offer({pool_type::link_to(best), stage_, by_depth ? best.extra.depth : 0, {}, best.extra.merit});
    }

    pool_type& pool_for(std::int64_t stage) {
        if (const auto found = pools_.find(stage); found != pools_.end()) return *found->second;
        if (spare_.empty())
            spare_.push_back(std::make_unique<pool_type>(search_, crew_.ranks, depth_limit_ != no_node));
        spare_.back()->start(expected_, crowd());
        pool_type& fresh = *pools_.emplace(stage, std::move(spare_.back())).first->second;
        spare_.pop_back();
        return fresh;
    }

    void expand(node_id index) {
        const node& parent = layer_->nodes[index];
        if (search_.cuts(parent.extra.f)) return;
        ++search_.budget.expanded;
        search_.rules.children(parent.state, parent.g, [&](state&& child, const value& g, const auto&, auto ordinal) {
            consider(child, g, parent.extra.depth + 1, {ids_[index], ordinal});
        });
    }

    void consider(const state& s, const value& g, std::uint32_t depth, link from) {
        const far_link last{from.parent, from.ordinal, crew_.ranks.rank()};
        if (!model::has_goal && depth == depth_limit_) return finish(s, g, last);
        const prospect ahead = search_.model.judge(s, g);
        const auto mark = [&](auto which) {
            if (which == Context::best || !(layered() || model::has_score))
                lines.mark(search_, which, s, g, ahead, last);
        };
        if (search_.cuts(ahead) || !search_.visit(s, g, ahead, mark)) return;

        const score merit = merit_of(s, g, ahead);
        if (depth == depth_limit_) {  // it stays open, and is the closest if it scores best
            lines.closest.offer({last, std::numeric_limits<std::int64_t>::max(), depth, {}, merit});
            return too_deep_.add(ahead.f);
        }
        const std::int64_t stage = search_.model.stage(s);
        if (model::has_stage && depth > 0 && stage < stage_) fail("stage() must never fall along a path");
        const auto into = pools_.find(stage);
        if (into != pools_.end() && into->second->rejects(merit, g, static_cast<std::uint32_t>(search_.model.niche(s))))
            return lost_.add(ahead.f);
        crew_.send(crew_.owner(s), s, from, g, ahead.f, only_if<own_merit, score>(merit),
                   only_if<model::has_stage, std::uint32_t>(depth));
    }

    // Without a goal, a line of full depth is a solution. Among equal values the score decides, but never against a
    // solution that the problem came with.
    [[gnu::noinline]] void finish(const state& s, const value& g, far_link last) {
        const bool better = search_.beats(g);
        const auto* known = search_.model.incumbent();
        const bool tie = model::has_score && search_.solution && !model::order::improves(*search_.solution, g) &&
                         !(known != nullptr && known->value && !model::order::improves(g, *known->value));
        if (!better && !tie) return;
        if (search_.model.judge(s, g).dead && search_.rules.bound().on) return;
        lines.best.offer({.last = last, .worth = g, .merit = merit_of(s, g, {})});
        if (better) search_.record(g);
    }

    [[nodiscard]] score merit_of([[maybe_unused]] const state& s, [[maybe_unused]] const value& g,
                                 [[maybe_unused]] const prospect& ahead) const {
        if constexpr (model::has_score) {
            score merit = search_.model.score(s);
            if constexpr (std::floating_point<score>) {
                if (is_nan(merit)) fail("a score is NaN");
            }
            return merit;
        } else if constexpr (model::has_estimate) {
            return saturated_sum(g, search_.model.estimate(s, ahead));
        } else {
            return ahead.f;
        }
    }

    static score take_merit([[maybe_unused]] letter& from, [[maybe_unused]] const value& f) {
        if constexpr (own_merit) {
            return from.take<score>();
        } else {
            return f;
        }
    }

    crew<Context>& crew_;
    Context& search_;
    trail trail_;
    std::map<std::int64_t, std::unique_ptr<pool_type>> pools_;  // of candidates, by stage
    std::unique_ptr<pool_type> layer_;                          // being expanded
    std::vector<std::unique_ptr<pool_type>> spare_;
    buffer<node_id> ids_;  // of the layer, in the trail
    buffer<waiting> batch_;
    buffer<typename pool_type::entry> scratch_;
    node_store<model, nothing<>, false> kept_;  // unless layered, no key comes back without being reached better
    std::vector<std::size_t> quotas_;
    std::uint64_t width_ = 1;
    std::uint32_t depth_limit_ = no_node;
    std::uint32_t depth_ = 0;  // of the children, if there are no stages
    std::int64_t stage_ = 0;
    std::size_t stages_begun_ = 0;
    std::size_t layers_in_stage_ = 0;
    std::size_t expected_ = 0;  // candidates, for sizing a new pool's index
    best_value lost_;           // the best f that the width has cut
    best_value too_deep_;       // and the depth
};

}  // namespace ramify::detail::distributed
