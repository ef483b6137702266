// A state's edges written down, so that rules can be tried on them without asking the model again.
#pragma once

#include <ramify/detail/model/emitter.hpp>
#include <ramify/detail/model/model.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace ramify::detail {

// An `emit` that notes whether the model looked at the value so far.
template <class Emitter>
struct watched_emitter : Emitter {
    bool* read;

    [[nodiscard]] auto so_far() const {
        *read = true;
        return Emitter::so_far();
    }
};

template <class Model>
struct edge_list {
    using user_state = typename Model::user_state;
    using value = typename Model::value;
    using move = typename Model::move;

    struct edge {
        move how;
        value worth;
        user_state next;
    };

    static constexpr std::size_t most = 1 << 16;

    std::vector<edge> edges;
    std::size_t emitted = 0;  // more than were written down, if they are too many
    bool read_so_far = false;

    [[nodiscard]] bool whole() const { return emitted == edges.size(); }

    void out_of(const Model& model, const user_state& s, const value& g) {
        if constexpr (Model::template has<successors_hook>) {
            list_states<successors_hook>(model, s, g);
        } else {
            by_moves(model, s, g);
        }
    }

    void into(const Model& model, const user_state& s) { list_states<predecessors_hook>(model, s, value{}); }

    void by_moves(const Model& model, const user_state& s, const value& g) {
        const auto make = [&](const move& how) {
            user_state next = s;
            model.caller().template call<apply_hook>(next, how);
            return next;
        };
        list<moves_hook, move_emitter<typename Model::traits, const edge_list, edge_list, true, decltype(make)>>(
            model, s, g, make);
    }

    // The emitter's `wants` and `take`. Every move is wanted, so an edge's ordinal is the same under any rules.
    bool operator()(const move& /*unused*/) const { return true; }
    void operator()(const move& how, const value& worth, auto make) {
        if (++emitted <= most) write({how, worth, make()});
    }

private:
    // Out of line, or each emit in the model would get a copy.
    [[gnu::noinline]] void write(edge&& made) { edges.push_back(std::move(made)); }

    template <class Hook>
    void list_states(const Model& model, const user_state& s, const value& g) {
        list<Hook, state_emitter<typename Model::traits, const edge_list, edge_list, true>>(model, s, g);
    }

    template <class Hook, class Emitter>
    void list(const Model& model, const user_state& s, const value& g, auto&... make) {
        edges.clear();
        emitted = 0;
        watched_emitter<Emitter> emit{{g, *this, *this, make...}, &read_so_far};
        model.caller().template call<Hook>(s, emit);
    }
};

}  // namespace ramify::detail
