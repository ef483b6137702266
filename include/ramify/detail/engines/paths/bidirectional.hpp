// The engine of bidirectional: search from the starts and from the targets until the two halves must have met.
#pragma once

#include <ramify/detail/engines/paths/half_search.hpp>
#include <ramify/detail/model/expander.hpp>
#include <ramify/detail/model/replay.hpp>
#include <ramify/detail/run/proof.hpp>
#include <ramify/detail/run/spec.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace ramify::detail {

// Each new node is looked up at the other end, so a path that has not been found yet leads through an open node of
// each end. Rules and bound() speak of what lies ahead of a state, so they cut only the forward half. That keeps the
// proof: the backward half holds every edge, and so also those of the best path that the rules let through.
template <class Context>
class bidirectional_engine {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using order = typename model::order;
    using half = std::conditional_t<model::valued, valued_half<model>, layered_half<model>>;
    using node = typename half_nodes<model>::node;

public:
    explicit bidirectional_engine(memory_budget& memory) : forward_(memory), backward_(memory), batch_(memory) {}

    void start(Context& search, no_settings /*unused*/) {
        if (!search.rules.duplicates().on) fail("bidirectional needs `duplicates`, because that is how its ends meet");
        search_ = &search;
        turn_ = stale_ = nullptr;
        closest_ = {};
        edges_to_check_ = edges_checked;
        for (half* end : {&forward_, &backward_}) {
            end->nodes.start(search.model, search);
            end->nodes.make_room(0);
            end->clear();
        }
        take_targets();
        take_starts();
        forward_.look_ahead();
        backward_.look_ahead();
    }

    bool advance() {
        for (;;) {
            if (stale_ != nullptr) stale_->look_ahead();
            stale_ = nullptr;
            if (!search_->incumbent.primal.could_win(open())) return true;
            if (search_->limits.due()) return false;
            if (turn_ == nullptr) turn_ = forward_.waiting() <= backward_.waiting() ? &forward_ : &backward_;
            expand_batch(*turn_);
        }
    }

    [[nodiscard]] typename model::best_value open() const {
        typename model::best_value best;
        if (!forward_.least || !backward_.least) return best;
        value through = saturated_sum(*forward_.least, *backward_.least);
        if constexpr (!model::valued) ++through;  // both layers are whole, and they share no state
        best.add(std::max(through, *at_starts_));
        return best;
    }

    [[nodiscard]] std::size_t length(line_kind kind) const {
        if (kind == closest_line) return length_of(closest_, link_in(forward_));
        return length_of(forward_.nodes[met_forward_].from(), link_in(forward_)) +
               length_of(backward_.nodes[met_backward_].from(), link_in(backward_)) - 1;
    }

    void play(line_kind kind, line_visitor<Context>& visit) {
        const link last = kind == closest_line ? closest_ : forward_.nodes[met_forward_].from();
        const auto choices = choices_of(last, link_in(forward_), choices_);
        if (kind == closest_line) return play_choices(*search_, choices, visit);

        second_half rest(visit, choices.size());
        play_choices(*search_, choices, rest);
        for (node_id id = met_backward_; backward_.nodes[id].parent != no_node; id = backward_.nodes[id].parent) {
            step_forward(backward_.nodes[id], rest);
        }
    }

    [[nodiscard]] double seconds_to_free() const {
        return forward_.nodes.seconds_to_free() + backward_.nodes.seconds_to_free();
    }

private:
    struct waiting {
        node fresh;
        std::uint64_t code;
    };

    // Passes a line on, and keeps the state that the second half goes on from.
    struct second_half final : line_visitor<Context> {
        line_visitor<Context>& visit;
        std::size_t before_meeting;
        std::optional<state> last;
        value g{};

        second_half(line_visitor<Context>& whole, std::size_t first_half)
            : visit(whole), before_meeting(first_half - 1) {}

        bool operator()(const state& s, const value& so_far, const typename model::move* how) override {
            g = so_far;
            if (before_meeting == 0) last = s;
            before_meeting -= before_meeting > 0;
            return visit(s, so_far, how);
        }
    };

    static constexpr std::uint64_t edges_checked = 300;

    static auto link_in(const half& end) {
        return [&end](node_id id) { return end.nodes[id].from(); };
    }

    // An edge that predecessors() leaves out would make the proof wrong, so the first ones are looked for there.
    [[gnu::cold, gnu::noinline]] void check_reverse(const node& parent, const state& child, const value& g) {
        --edges_to_check_;
        bool found = false;
        search_->model.edges_into(child, [&](const auto& /*move*/, const value& edge, auto make) {
            found = found || (!clearly_less(g, model::add(parent.g, edge)) &&
                              search_->model.alike(model::begin_at(make()), parent.state));
        });
        if (!found) fail("successors emitted an edge that predecessors does not");
    }

    void take_targets() {
        batch_.clear();
        for (const auto& target : search_->model.targets()) take(backward_, model::begin_at(target), {}, {});
        store_batch(backward_);
    }

    void take_starts() {
        batch_.clear();
        at_starts_ = {};
        for (std::uint32_t i = 0; i < search_->model.start_count(); ++i) {
            state first = search_->model.start(i);
            at_starts_.add(search_->model.evaluate(first, {}).f);
            offer(std::move(first), {}, {no_node, i});
        }
        store_batch(forward_);
    }

    void take(half& end, state&& s, const value& g, link from) {
        const std::uint64_t code = end.nodes.fetch_code_of(s);
        batch_.add(node(std::move(s), g, from, {}), code);
    }

    // Takes a state into the forward half, unless the bound cuts it.
    void offer(state&& s, const value& g, link from) {
        if constexpr (model::has_bound || model::has_estimate) {
            const auto eval = search_->model.evaluate(s, g);
            if (model::valued && eval.h < value{}) fail("bound() is negative, which bidirectional cannot allow for");
            if (search_->incumbent.prunes(eval)) return;
            if (search_->incumbent.is_closest(s, g, eval)) closest_ = from;
        }
        take(forward_, std::move(s), g, from);
    }

    static void refuse_negative(const value& before, const value& after) {
        if (model::valued && after < before) fail("an edge is negative, which bidirectional cannot allow for");
    }

    void expand_forward(node_id id) {
        const node& parent = forward_.nodes[id];
        search_->rules.children(parent.state, parent.g,
                                [&](state&& child, const value& g, const auto& /*move*/, auto ordinal) {
                                    refuse_negative(parent.g, g);
                                    if (edges_to_check_ > 0) check_reverse(parent, child, g);
                                    offer(std::move(child), g, {id, ordinal});
                                });
    }

    void expand_backward(node_id id) {
        const node& parent = backward_.nodes[id];
        search_->model.edges_into(parent.state, [&](const auto& /*move*/, const value& edge, auto make) {
            const value g = model::add(parent.g, edge);
            refuse_negative(parent.g, g);
            ++search_->rules.counts.generated;
            take(backward_, model::begin_at(make()), g, {id, 0});
        });
    }

    // An end keeps the turn until its layer is whole, or after a pause, when its index may be half built.
    void expand_batch(half& end) {
        node_id id = end.next();
        batch_.clear();
        do {
            ++search_->limits.expanded;
            &end == &forward_ ? expand_forward(id) : expand_backward(id);
        } while (end.joins(++id) && batch_.size() < batch_size && !search_->limits.due());
        store_batch(end);
        end.close(id);
        if (!end.joins(id)) turn_ = nullptr;
        stale_ = &end;
    }

    void store_batch(half& end) {
        half& other = &end == &forward_ ? backward_ : forward_;
        end.nodes.make_room(batch_.size());
        end.nodes.prefetch_matches(batch_);
        other.nodes.prefetch_matches(batch_);
        for (waiting& each : batch_) {
            end.make_room();
            if (!end.nodes.add(std::move(each.fresh), each.code)) continue;
            const node_id id = end.nodes.size() - 1;
            end.enqueue(id);
            if (const node_id match = other.nodes.find(end.nodes[id].state, each.code); match != no_node) {
                &end == &forward_ ? meet(id, match) : meet(match, id);
            }
        }
    }

    void meet(node_id forward, node_id backward) {
        const value total = checked_sum(forward_.nodes[forward].g, backward_.nodes[backward].g);
        if (!search_->incumbent.primal.beaten_by(total)) return;
        met_forward_ = forward;
        met_backward_ = backward;
        search_->incumbent.record(total);
    }

    // The line ends in a state that has this backward node's key but may be another state, a mirror image perhaps.
    // So the next step is not the node's own, but whichever successor has its parent's key at the same cost.
    void step_forward(const node& here, second_half& line) const {
        const node& wanted = backward_.nodes[here.parent];
        const state from = *line.last;
        bool taken = false;
        const auto take_if_it = [&](const auto& how, const value& edge, auto make) {
            const value g = model::valued ? saturated_sum(wanted.g, edge) : here.g;
            if (taken || order::improves(g, here.g) || order::improves(here.g, g)) return;
            const state child = model::begin_at(make());
            taken = search_->model.alike(child, wanted.state);
            if (taken) line(child, model::add(line.g, edge), &how);
        };
        search_->model.edges(from, {}, [&](const auto& /*move*/) { return !taken; }, take_if_it);
        if (!taken) fail("predecessors emitted an edge that successors does not");
    }

    Context* search_ = nullptr;
    half forward_;
    half backward_;
    half* turn_ = nullptr;
    half* stale_ = nullptr;  // the end that has changed since it last looked ahead
    buffer<waiting> batch_;
    typename model::best_value at_starts_;  // the least of their bounds
    node_id met_forward_ = no_node;
    node_id met_backward_ = no_node;
    link closest_;
    std::uint64_t edges_to_check_ = 0;
    std::vector<std::uint32_t> choices_;
};

}  // namespace ramify::detail
