// All the edges of one state, copied into a vector with no pruning applied.
#pragma once

#include <ramify/detail/model/emitter.hpp>
#include <ramify/detail/model/model.hpp>

#include <vector>

namespace ramify::detail {

// An `emit` that records whether the model asked for the value so far.
template <class Emitter>
struct recording_emitter : Emitter {
    bool* read_so_far;

    [[nodiscard]] auto so_far() const {
        *read_so_far = true;
        return Emitter::so_far();
    }
};

template <class Model>
struct edge_list {
    using user_state = typename Model::user_state;
    using value = typename Model::value;
    using move = typename Model::move;
    using forward_hook = std::conditional_t<Model::template has<successors_hook>, successors_hook, moves_hook>;

    struct edge {
        move how;
        value weight;
        user_state next;
    };

    static constexpr std::size_t max_edges = 1 << 16;

    std::vector<edge> edges;
    std::size_t emitted = 0;  // also counts those beyond max_edges, which are not kept
    bool read_so_far = false;

    [[nodiscard]] bool complete() const { return emitted == edges.size(); }

    void clear() {
        edges.clear();
        emitted = 0;
    }

    // Replaces the contents by what `Hook` emits: successors, moves or predecessors.
    template <class Hook = forward_hook>
    void fill(const Model& model, const user_state& s, const value& g) {
        using traits = typename Model::traits;
        clear();
        const auto call = [&]<class Emitter>(const Emitter& plain) {
            recording_emitter<Emitter> emitter{plain, &read_so_far};
            model.caller().template call<Hook>(s, emitter);
        };
        if constexpr (std::same_as<Hook, moves_hook>) {
            const auto make = [&](const move& how) {
                user_state next = s;
                model.caller().template call<apply_hook>(next, how);
                return next;
            };
            call(move_emitter<traits, const edge_list, edge_list, decltype(make)>(g, *this, *this, make));
        } else {
            call(state_emitter<traits, const edge_list, edge_list>(g, *this, *this));
        }
    }

    // The emitter's `wants` and `take`. Every move is wanted, so an edge's ordinal is the same under any prunings.
    bool operator()(const move& /*unused*/) const { return true; }
    void operator()(const move& how, const value& weight, auto make) {
        if (++emitted <= max_edges) append({how, weight, make()});
    }

private:
    // Not inlined, or each call of emit in the model would get a copy of push_back.
    [[gnu::noinline]] void append(edge&& added) { edges.push_back(std::move(added)); }
};

}  // namespace ramify::detail
