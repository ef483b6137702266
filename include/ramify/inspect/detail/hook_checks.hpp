// The claims that can be checked at one state, by comparing one hook with another.
#pragma once

#include <ramify/detail/reflect/fingerprint.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <ramify/inspect/detail/edge_list.hpp>
#include <ramify/inspect/detail/rounding.hpp>
#include <ramify/inspect/detail/subject.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Model>
class hook_checks {
    using state = typename Model::state;
    using value = typename Model::value;
    using list = edge_list<Model>;
    using edge = typename list::edge;

public:
    hook_checks(const Model& model, std::uint64_t luck, std::uint64_t& work)
        : model_(model), luck_(luck), work_(work) {}

    std::optional<flaw> at([[maybe_unused]] const state& s, [[maybe_unused]] const value& g) {
        if constexpr (Model::has_stage || Model::has_preview || Model::has_predecessors) {
            if (auto found = check_edges(s, g)) return found;
        }
        if constexpr (Model::has_unrank) {
            if (!unranks(s)) return flaw{"unrank", "does not give this state back from its rank"};
        }
        if constexpr (Model::template has<undo_hook>) {
            if (auto found = check_undo(s, g)) return found;
        }
        return std::nullopt;
    }

private:
    static constexpr int deepest_undo = 4;
    static constexpr int longest_comparison = 16;

    list edges_of(const state& s, const value& g) {
        list out;
        out.out_of(model_, Model::view(s), g);
        work_ += out.emitted;
        return out;
    }

    list moves_of(const state& s, const value& g) {
        list out;
        out.by_moves(model_, Model::view(s), g);
        work_ += out.emitted;
        return out;
    }

    std::uint32_t pick(const list& from) {
        luck_ = mix(luck_, 1);
        return static_cast<std::uint32_t>(luck_ % from.edges.size());
    }

    // Scores are often kept up by adding and subtracting, so one near zero still carries rounding.
    static bool scores_differ(const auto& a, const auto& b) { return clearly_differ(a, b, 1000); }

    std::optional<flaw> check_edges(const state& s, const value& g) {
        const list out = edges_of(s, g);
        for (std::uint32_t i = 0; i < out.edges.size(); ++i) {
            if (auto found = check_edge(s, out.edges[i], out.read_so_far)) {
                found->ordinals = {i};
                return found;
            }
        }
        if constexpr (Model::has_predecessors) {
            if (!out.read_so_far && invents_an_edge(s))
                return flaw{"predecessors", "gives an edge that successors lacks"};
        }
        return std::nullopt;
    }

    std::optional<flaw> check_edge(const state& s, const edge& taken, [[maybe_unused]] bool read_so_far) {
        const state next = Model::begin_at(taken.next);
        if (model_.stage(next) < model_.stage(s)) return flaw{"stage", "falls"};
        if constexpr (Model::has_preview) {
            if (!same_key<typename Model::stored_key>(model_.key_after(s, taken.how), model_.key(next)))
                return flaw{"key_after", "differs from key() once the move is applied"};
            if (scores_differ(model_.score_after(s, taken.how), model_.score(next)))
                return flaw{"score_after", "differs from score() once the move is applied"};
        }
        if constexpr (Model::has_predecessors) {
            if (!read_so_far && !model_.alike(s, next) && !offers(edges_into(next), s, taken.worth))
                return flaw{"predecessors", "lacks an edge that successors gives"};
        }
        return std::nullopt;
    }

    // A rank that is out of range is a finding of its own.
    bool unranks(const state& s) const {
        const std::size_t rank = model_.rank(s);
        return rank >= model_.ranks() ||
               model_.alike(s, Model::begin_at(model_.caller().template call<unrank_hook>(Model::view(s), rank)));
    }

    // ---- Predecessors ----

    list edges_into(const state& s) {
        list in;
        in.into(model_, Model::view(s));
        work_ += in.emitted;
        return in;
    }

    // Of two edges between the same states, the worse may be left out.
    bool offers(const list& some, const state& wanted, const value& worth) const {
        return !some.whole() || std::any_of(some.edges.begin(), some.edges.end(), [&](const edge& each) {
            const bool worse = Model::maximising ? clearly_less(each.worth, worth) : clearly_less(worth, each.worth);
            return !worse && model_.alike(Model::begin_at(each.next), wanted);
        });
    }

    bool invents_an_edge(const state& s) {
        const list in = edges_into(s);
        return std::any_of(in.edges.begin(), in.edges.end(), [&](const edge& each) {
            const state before = Model::begin_at(each.next);
            return !model_.alike(before, s) && !model_.goal(before) && !offers(edges_of(before, {}), s, each.worth);
        });
    }

    // ---- Undo ----

    // One line of moves, several deep: an undo that saves too little may still undo a single move.
    std::optional<flaw> check_undo(const state& s, const value& g) {
        state changed = s;
        std::vector<std::uint32_t> ordinals;
        if (undoes(changed, g, ordinals)) return std::nullopt;
        if (Model::template has<successors_hook>) ordinals.clear();  // they count moves, and a route counts successors
        if (key_drifted_) return flaw{"undo", "does not bring key() back", ordinals};
        return flaw{"undo", "does not bring the state back", ordinals};
    }

    bool undoes(state& s, const value& g, std::vector<std::uint32_t>& ordinals) {
        const list out = moves_of(s, g);
        if (out.edges.empty() || ordinals.size() == deepest_undo) return true;
        const state before = s;
        ordinals.push_back(pick(out));
        const edge& taken = out.edges[ordinals.back()];
        auto done = model_.apply(s, taken.how);
        if (!undoes(s, saturated_sum(g, taken.worth), ordinals)) return false;
        model_.undo(s, std::move(done));
        key_drifted_ = !model_.alike(before, s);
        return behave_alike(before, s, g);
    }

    // An undo may leave rubbish where nothing looks, so states that differ are compared by what they go on to do.
    bool behave_alike(state a, state b, value g) {
        for (int step = 0; step < longest_comparison; ++step) {
            const fingerprint print = fingerprint{}.add(Model::view(a));
            if (print.whole && print.hash == fingerprint{}.add(Model::view(b)).hash) break;
            const list from_a = moves_of(a, g);
            const list from_b = moves_of(b, g);
            if (!look_alike(a, b, g) || from_a.emitted != from_b.emitted) return false;
            if (from_a.edges.empty()) break;
            const std::uint32_t i = pick(from_a);
            if (scores_differ(from_a.edges[i].worth, from_b.edges[i].worth)) return false;
            a = Model::begin_at(from_a.edges[i].next);
            b = Model::begin_at(from_b.edges[i].next);
            g = saturated_sum(g, from_a.edges[i].worth);
        }
        return true;
    }

    bool look_alike(const state& a, const state& b, const value& g) const {
        if constexpr (Model::has_score) {
            if (scores_differ(model_.score(a), model_.score(b))) return false;
        }
        const auto ahead_of_a = model_.judge(a, g);
        const auto ahead_of_b = model_.judge(b, g);
        return model_.alike(a, b) && model_.goal(a) == model_.goal(b) && model_.stage(a) == model_.stage(b) &&
               ahead_of_a.dead == ahead_of_b.dead && !scores_differ(ahead_of_a.h, ahead_of_b.h);
    }

    const Model& model_;
    std::uint64_t luck_;
    std::uint64_t& work_;
    bool key_drifted_ = false;
};

}  // namespace ramify::detail
