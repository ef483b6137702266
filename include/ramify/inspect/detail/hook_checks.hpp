// The checks that need no search: they compare one hook with another, at one state and its neighbours.
#pragma once

#include <ramify/detail/reflect/fingerprint.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <ramify/inspect/detail/edge_list.hpp>
#include <ramify/inspect/detail/erased_model.hpp>
#include <ramify/inspect/detail/rounding.hpp>

namespace ramify::detail {

template <class Model>
class hook_checks {
    using state = typename Model::state;
    using value = typename Model::value;
    using list = edge_list<Model>;
    using edge = typename list::edge;

public:
    hook_checks(const Model& model, std::uint64_t seed, std::uint64_t& work)
        : model_(model), random_(seed), work_(work) {}

    std::optional<hook_mismatch> run([[maybe_unused]] const state& s, [[maybe_unused]] const value& g) {
        if constexpr (Model::has_stage || Model::has_preview || Model::has_bound_after || Model::has_predecessors) {
            if (auto found = check_edges(s, g)) return found;
        }
        if constexpr (Model::has_unrank) {
            if (!survives_unrank(s)) return hook_mismatch{"unrank", "does not give this state back from its rank"};
        }
        if constexpr (Model::template has<undo_hook>) return check_undo(s, g);
        return std::nullopt;
    }

private:
    static constexpr int max_undo_depth = 4;
    static constexpr int max_compared_moves = 16;

    template <class Hook = typename list::forward_hook>
    list edges_of(const state& s, const value& g = {}) {
        list listed;
        listed.template fill<Hook>(model_, Model::view(s), g);
        work_ += listed.emitted;
        return listed;
    }

    std::uint32_t random_ordinal(const list& among) {
        random_ = mix(random_, 1);
        return static_cast<std::uint32_t>(random_ % among.edges.size());
    }

    // Models often update a number by adding and subtracting, so even one near zero may carry a rounding error.
    static bool differ(const auto& a, const auto& b) { return clearly_differ(a, b, 1000); }
    static bool bounds_differ(const auto& a, const auto& b) { return a.dead != b.dead || differ(a.h, b.h); }

    std::optional<hook_mismatch> check_edges(const state& s, const value& g) {
        const list out = edges_of(s, g);
        for (std::uint32_t i = 0; i < out.edges.size(); ++i) {
            if (auto found = check_edge(s, g, out.edges[i], out.read_so_far))
                return hook_mismatch{found->hook, found->what, {{i}}};
        }
        if constexpr (Model::has_predecessors) {
            if (!out.read_so_far && has_false_predecessor(s))
                return hook_mismatch{"predecessors", "gives an edge that successors lacks"};
        }
        return std::nullopt;
    }

    std::optional<hook_mismatch> check_edge(const state& s, [[maybe_unused]] const value& g, const edge& taken,
                                            [[maybe_unused]] bool read_so_far) {
        const state next = Model::begin_at(taken.next);
        [[maybe_unused]] const value next_g = saturated_sum(g, taken.weight);
        if (model_.stage(next) < model_.stage(s)) return hook_mismatch{"stage", "falls"};
        if constexpr (Model::has_preview) {
            if (!same_key<typename Model::stored_key>(model_.key_after(s, taken.how), model_.key(next)))
                return hook_mismatch{"key_after", "differs from key() once the move is applied"};
            if (differ(model_.score_after(s, taken.how, next_g), model_.score(next, next_g)))
                return hook_mismatch{"score_after", "differs from score() once the move is applied"};
        }
        if constexpr (Model::template has<stage_after_hook>) {
            if (state copy = s; model_.stage_after(copy, taken.how) != model_.stage(next))
                return hook_mismatch{"stage_after", "differs from stage() once the move is applied"};
        }
        if constexpr (Model::has_bound_after) {
            if (bounds_differ(model_.evaluate_after(s, taken.how, next_g), model_.evaluate(next, next_g)))
                return hook_mismatch{"bound_after", "differs from bound() once the move is applied"};
        }
        if constexpr (Model::has_predecessors) {
            if (!read_so_far && !model_.alike(s, next) && !has_edge(edges_of<predecessors_hook>(next), s, taken.weight))
                return hook_mismatch{"predecessors", "lacks an edge that successors gives"};
        }
        return std::nullopt;
    }

    // A rank that is out of range passes here, since it is reported as a finding about rank().
    bool survives_unrank(const state& s) const {
        const std::size_t rank = model_.rank(s);
        return rank >= model_.ranks() ||
               model_.alike(s, Model::begin_at(model_.caller().template call<unrank_hook>(Model::view(s), rank)));
    }

    // A better edge counts too, since a model may leave out the worse of two parallel edges.
    bool has_edge(const list& among, const state& to, const value& weight) const {
        return !among.complete() || std::ranges::any_of(among.edges, [&](const edge& each) {
            const bool worse =
                Model::maximising ? clearly_less(each.weight, weight) : clearly_less(weight, each.weight);
            return !worse && model_.alike(Model::begin_at(each.next), to);
        });
    }

    bool has_false_predecessor(const state& s) {
        return std::ranges::any_of(edges_of<predecessors_hook>(s).edges, [&](const edge& each) {
            const state before = Model::begin_at(each.next);
            return !model_.alike(before, s) && !model_.goal(before) && !has_edge(edges_of(before), s, each.weight);
        });
    }

    // Applies several random moves and undoes them all, since an undo that saves too little may still undo one move.
    std::optional<hook_mismatch> check_undo(state s, const value& g) {
        hook_mismatch found{"undo", ""};
        if (apply_and_undo(s, g, found)) return std::nullopt;
        // The steps are ordinals among moves(), but a path is replayed with successors() if the model has both.
        if (Model::template has<successors_hook>) found.steps.clear();
        return found;
    }

    // Returns whether `s` was restored. If not, `found` says how it differs and after which moves.
    bool apply_and_undo(state& s, const value& g, hook_mismatch& found) {
        const list out = edges_of<moves_hook>(s, g);
        if (out.edges.empty() || found.steps.size() == max_undo_depth) return true;
        const state before = s;
        found.steps.push_back({random_ordinal(out)});
        const edge& taken = out.edges[found.steps.back().ordinal];
        auto token = model_.apply(s, taken.how);
        if (!apply_and_undo(s, saturated_sum(g, taken.weight), found)) return false;
        model_.undo(s, std::move(token));
        found.what = model_.alike(before, s) ? "does not bring the state back" : "does not bring key() back";
        return behave_alike(before, s, g);
    }

    // An undo need not restore scratch fields. So if the contents differ, both states play the same random moves, and
    // their hooks must agree at each step.
    bool behave_alike(state a, state b, value g) {
        for (int step = 0; step < max_compared_moves; ++step) {
            const fingerprint contents = fingerprint{}.add(Model::view(a));
            if (contents.whole && contents.hash == fingerprint{}.add(Model::view(b)).hash) break;
            const list from_a = edges_of<moves_hook>(a, g);
            const list from_b = edges_of<moves_hook>(b, g);
            if (!hooks_agree(a, b, g) || from_a.emitted != from_b.emitted) return false;
            if (from_a.edges.empty()) break;
            const std::uint32_t i = random_ordinal(from_a);
            if (differ(from_a.edges[i].weight, from_b.edges[i].weight)) return false;
            a = Model::begin_at(from_a.edges[i].next);
            b = Model::begin_at(from_b.edges[i].next);
            g = saturated_sum(g, from_a.edges[i].weight);
        }
        return true;
    }

    bool hooks_agree(const state& a, const state& b, const value& g) const {
        if constexpr (Model::has_score) {
            if (differ(model_.score(a, g), model_.score(b, g))) return false;
        }
        return !bounds_differ(model_.evaluate(a, g), model_.evaluate(b, g)) && model_.alike(a, b) &&
               model_.goal(a) == model_.goal(b) && model_.stage(a) == model_.stage(b);
    }

    const Model& model_;
    std::uint64_t random_;
    std::uint64_t& work_;
};

}  // namespace ramify::detail
