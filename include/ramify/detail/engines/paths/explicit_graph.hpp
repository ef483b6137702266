// The graph behind all_paths and k_best: one vertex for each key, and every edge out of those that were expanded.
// It grows in the order of A*, so a path that it does not hold yet is no better than reach(). An extra source leads
// to the starts and each goal leads to an extra sink, so that a solution is just a route from one to the other.
//
// Rules and dominance promise to keep one best path, not all of them, so neither is applied.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/open_list.hpp>
#include <ramify/detail/model/line_checks.hpp>
#include <ramify/detail/run/cycle_check.hpp>
#include <ramify/detail/run/proof.hpp>
#include <ramify/detail/store/node_store.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

namespace ramify::detail {

using edge_id = std::uint32_t;
inline constexpr edge_id no_edge = no_node;
inline constexpr node_id source_vertex = 0;
inline constexpr node_id sink_vertex = 1;

template <class Context>
class explicit_graph {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using order = typename model::order;

    static constexpr bool rounded = epsilon_of<value> > 0;

public:
    struct vertex {
        value h{};
        value g{};
        [[no_unique_address]] only_if<rounded, double> rounding{};  // the most that g can be off
        edge_id via = no_edge;  // the last edge of the best route here, once there is one
        edge_id first_out = 0;
        edge_id end_out = 0;
        edge_id newest_in = no_edge;
        bool goal = false;
        bool expanded = false;
        bool open = false;  // its edges have not been followed since g last improved
    };
    struct edge {
        node_id from;
        node_id to;
        value worth;
        edge_id older_in = no_edge;
    };

    buffer<vertex> vertices;
    buffer<edge> edges;

    explicit explicit_graph(memory_budget& memory)
        : vertices(memory), edges(memory), states_(memory), batch_(memory), open_(memory) {}

    void start(Context& search) {
        search_ = &search;
        switch_rules_off();
        states_.start(search.model, search);
        vertices.clear();
        vertices.fill_to(2);
        edges.clear();
        open_.clear();
        batch_.clear();
        most_rounding_ = 0;
        next_cycle_check_ = 64;
        for (std::uint32_t i = 0; i < search.model.start_count(); ++i) take(search.model.start(i), {});
        store_edges(source_vertex);
        follow_edges(source_vertex);
        look_ahead();
    }

    // Finds the next vertex to expand, and so updates reach().
    void look_ahead() {
        const auto* first = open_.top([&](const auto& each) { return !vertices[each.item].open; });
        reach_ = {};
        if (first == nullptr) return;
        next_ = first->item;
        const value f = saturated_sum(vertices[next_].g, vertices[next_].h);
        if (!model::limited || counts(f)) reach_.add(f);
    }

    // Expands that vertex. If that is interrupted, it can be done again.
    void grow() {
        if (++search_->limits.expanded >= next_cycle_check_) {
            next_cycle_check_ = 2 * search_->limits.expanded;
            static_cast<void>(route_to(next_));
        }
        if (!vertices[next_].expanded) {
            batch_.clear();
            each_edge(state_of(next_), [&](const auto& /*move*/, const value& worth, auto make) {
                ++search_->rules.counts.generated;
                take(model::begin_at(make()), worth);
            });
            store_edges(next_);
        }
        follow_edges(next_);
    }

    [[nodiscard]] bool exhausted() const { return !reach_; }
    [[nodiscard]] bool solved() const { return vertices[sink_vertex].via != no_edge; }

    // The best route from the source. A vertex's own value may lag behind an improvement that is on its way there.
    [[nodiscard]] std::vector<edge_id> route_to(node_id end) const {
        std::vector<edge_id> route;
        for (node_id at = end; at != source_vertex; at = edges[route.back()].from) {
            if (route.size() == vertices.size()) fail(improving_cycle);
            own_allocation([&] { route.push_back(vertices[at].via); });
        }
        std::reverse(route.begin(), route.end());
        return route;
    }

    // Whether an edge is on a best route to where it leads.
    [[nodiscard]] bool tied(edge_id id) const {
        const vertex& to = vertices[edges[id].to];
        const value g = checked_sum(vertices[edges[id].from].g, edges[id].worth);
        return to.via == id || !order::improves(to.g, g, rounding_of(to) + rounding_after(edges[id], g));
    }

    // Whether a path that the graph does not hold yet might tie with the best one.
    [[nodiscard]] bool may_still_tie() const {
        if (exhausted() || !reach() || !solved()) return !exhausted();
        const value& best = vertices[sink_vertex].g;
        return !order::improves(best, *reach(), 2 * most_rounding_) || order::may_improve(*reach(), best);
    }

    [[nodiscard]] double seconds_to_free() const { return states_.seconds_to_free(); }

    // Empty if nothing is left, or if nothing limits what is.
    [[nodiscard]] std::optional<value> reach() const {
        return model::limited && reach_ ? std::optional(*reach_) : std::nullopt;
    }

    // What has been proved of a path that the graph holds, if there is one: whether any outside could be better.
    [[nodiscard]] proof<value> prove(const std::optional<value>& total) const {
        return detail::prove(total, primal_bound<model>::of(total), reach_);
    }

    // Whether it beats the cutoff.
    [[nodiscard]] bool counts(const value& total) const {
        return primal_bound<model>::of(search_->model.cutoff()).beaten_by(total);
    }

    [[nodiscard]] const state& state_of(node_id id) const { return states_[id - 2].state; }

    // Writes out a route from the source to the sink.
    void play(std::span<const edge_id> route, typename Context::line_type& line) const {
        line.path.assign(1, model::view(state_of(edges[route.front()].to)));
        line.moves.clear();
        solution_check<model> check(search_->model);
        value g{};
        check.add(model::begin_at(line.path.back()), g);
        for (const edge_id id : route.subspan(1, route.size() - 2)) {
            play_edge(id, line);
            check.add(model::begin_at(line.path.back()), g = checked_sum(g, edges[id].worth));
        }
        if (!check.ends_in(model::begin_at(line.path.back()))) fail("states with equal keys must agree on goal()");
        check.check_bound();
    }

private:
    // Maximising without a bound, no order is better than first come, first served.
    using priority = std::conditional_t<model::limited, value, std::uint64_t>;

    struct waiting {
        state s;
        value worth;
        std::uint64_t code;
    };

    void switch_rules_off() {
        auto& rules = search_->rules;
        if (!rules.duplicates().on) fail("all_paths and k_best need `duplicates` to tell a loop");
        rules.dominance().on = false;
        for (stats::pruning& rule : std::span(rules.counts.prunings).first(rules.rule_count)) {
            if (std::exchange(rule.on, false) && !rule.exact)
                fail("all_paths and k_best apply none of a model's rules");
        }
        rules.note_switches();
    }

    template <class Take>
    void each_edge(const state& s, Take take_edge) const {
        search_->model.edges(
            s, {}, [](const auto& /*move*/) { return true; },
            [&](const auto& how, const value& given, auto make) { take_edge(how, model::add({}, given), make); });
    }

    // Where a sum is a maximum, a worse way to a state can still end in a tie, and best routes are not made of best
    // routes.
    template <class V>
    static void require_true_sums([[maybe_unused]] const V& worth) {
        if constexpr (is_lex<V>) {
            require_true_sums(worth.first);
            require_true_sums(worth.second);
        } else if constexpr (!Number<V>) {
            const auto differ = [](const V& a, const V& b) { return a < b || b < a; };
            if (differ(worth, V{}) && !differ(static_cast<V>(worth + worth), worth)) {
                fail("all_paths and k_best need values that add up, and these take the largest edge");
            }
        }
    }

    void take(state&& s, const value& worth) {
        require_true_sums(worth);
        const std::uint64_t code = states_.fetch_code_of(s);
        batch_.add(std::move(s), worth, code);
    }

    // For states with equal keys.
    [[nodiscard]] bool are_duplicates(const state& a, const state& b) const {
        return search_->model.dominates(a, b) && search_->model.dominates(b, a);
    }

    // No vertex for a dead end.
    node_id vertex_for(waiting& next) {
        const node_id id = states_.find_duplicate(next.s, next.code,
                                                  [&](const auto& old) { return are_duplicates(old.state, next.s); });
        if (id != no_node) {
            ++search_->rules.duplicates().hits;
            return id + 2;
        }
        const auto eval = search_->model.evaluate(next.s, {});
        if (eval.dead && search_->incumbent.prunes(eval)) return no_node;
        vertex fresh{.h = eval.h, .goal = search_->model.goal(next.s)};
        if constexpr (!model::valued) fresh.h = std::max(fresh.h, fresh.goal ? 0 : 1);
        states_.add({std::move(next.s), {}, {}, {}}, next.code);
        vertices.push(fresh);
        return states_.size() + 1;
    }

    void store_edges(node_id from) {
        require_ids(edges.size() + batch_.size());
        vertices.make_room(batch_.size());
        edges.make_room(batch_.size() + 1);
        states_.make_room(batch_.size());
        vertices[from].first_out = static_cast<edge_id>(edges.size());
        if (vertices[from].goal) link(from, sink_vertex, {});
        for (waiting& each : batch_) {
            const node_id to = vertex_for(each);
            const bool repeated_start = from == source_vertex && to != no_node && vertices[to].newest_in != no_edge;
            if (to != no_node && !repeated_start) link(from, to, each.worth);
        }
        vertices[from].end_out = static_cast<edge_id>(edges.size());
        vertices[from].expanded = true;
    }

    void link(node_id from, node_id to, const value& worth) {
        edges.push({from, to, worth, std::exchange(vertices[to].newest_in, static_cast<edge_id>(edges.size()))});
    }

    static double rounding_of([[maybe_unused]] const vertex& at) {
        if constexpr (rounded) {
            return at.rounding;
        } else {
            return 0;
        }
    }

    // An edge's own value and the sum `g` are each off by half an epsilon at most.
    [[nodiscard]] double rounding_after(const edge& last, const value& g) const {
        return rounding_of(vertices[last.from]) + epsilon_of<value> / 2 * (magnitude(last.worth) + magnitude(g));
    }

    void follow_edges(node_id from) {
        for (edge_id id = vertices[from].first_out; id < vertices[from].end_out; ++id) {
            const value g = checked_sum(vertices[from].g, edges[id].worth);
            vertex& to = vertices[edges[id].to];
            const double rounding = rounding_after(edges[id], g);
            most_rounding_ = std::max(most_rounding_, rounding);
            if (to.via != no_edge && !order::improves(g, to.g, rounding + rounding_of(to))) continue;
            if (edges[id].to == from) fail(improving_cycle);
            open_.make_room();
            to.g = g;
            to.rounding = rounding;
            to.via = id;
            if (edges[id].to != sink_vertex) enqueue(edges[id].to);
        }
        vertices[from].open = false;
    }

    void enqueue(node_id id) {
        vertex& next = vertices[id];
        if constexpr (model::limited) {
            open_.push({.g = next.g, .priority = saturated_sum(next.g, next.h), .item = id});
        } else if (!next.open) {
            open_.push({.g = 0, .priority = ++arrivals_, .item = id});
        }
        next.open = true;
    }

    // The line may have come to a mirror image of the vertex's state, whose edges are in another order. So an edge
    // is known by its value, the key that it leads to, and how many just like it come before it.
    void play_edge(edge_id id, typename Context::line_type& line) const {
        const edge& wanted = edges[id];
        const auto as_good = [&](const value& worth) {
            return !order::improves(worth, wanted.worth) && !order::improves(wanted.worth, worth);
        };
        auto before = std::count_if(&edges[vertices[wanted.from].first_out], &wanted,
                                    [&](const edge& other) { return other.to == wanted.to && as_good(other.worth); });
        std::optional<state> next;
        each_edge(model::begin_at(line.path.back()), [&](const auto& how, const value& worth, auto make) {
            if (next || !as_good(worth)) return;
            state child = model::begin_at(make());
            if (!search_->model.alike(child, state_of(wanted.to)) || !are_duplicates(child, state_of(wanted.to)))
                return;
            if (before-- > 0) return;
            next.emplace(std::move(child));
            if (model::has_moves) line.moves.push_back(how);
        });
        if (!next) fail("all_paths and k_best need states with equal keys to have the same edges, up to their keys");
        line.path.push_back(std::move(model::view(*next)));
    }

    Context* search_ = nullptr;
    node_store<model> states_;  // of the vertices after the source and the sink
    buffer<waiting> batch_;
    open_list<priority, model::limited ? model::sense : minimise> open_;
    typename model::best_value reach_;
    node_id next_ = 0;
    std::uint64_t arrivals_ = 0;
    std::uint64_t next_cycle_check_ = 0;
    double most_rounding_ = 0;
};

}  // namespace ramify::detail
