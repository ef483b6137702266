// The states that suggest learns from: the audit's reference subgraph, grown towards variety. All are reachable.
//
// It begins breadth first, which sees all of a small space. In a large one, beams then go to every depth. Some follow
// the bound to good solutions. The others keep states that differ in their fields, since a false rule tends to fail at
// a field's rare values.
#pragma once

#include <algorithm>
#include <ramify/inspect/detail/reference_search.hpp>
#include <ramify/inspect/detail/reference_subgraph.hpp>
#include <ramify/inspect/detail/suggest/open_model.hpp>

namespace ramify::detail {

template <class V>
class state_sample : public reference_subgraph<V> {
    using graph = reference_subgraph<V>;
    using graph::context_;
    using node_list = std::vector<std::uint32_t>;

public:
    using graph::nodes;
    using typename graph::arc;

    node_list on_solutions;  // nodes that a beam has passed on its way to a goal

    state_sample(audit_context<V>& context, model_parts& parts, std::uint64_t work)
        : graph(context, context.last_states(context.starts()), 0, 0), parts_(parts) {
        describe_new_nodes();
        std::uint32_t next = 0;
        for (const std::uint64_t end = context.work_end(work / 2); next < nodes.size() && !context.must_stop(end);)
            expand(next++);
        if (next < nodes.size()) add_beams(work / 4 * 3);
        this->label_best_finishes();
    }

    // Returns whether the node's arcs are known afterwards.
    bool expand(std::uint32_t at) {
        if (!nodes[at].on_frontier) return true;
        this->expand_node(at);
        for (const arc& out : this->arcs_from(at)) moves_.push_back(parts_.move_number(out.ordinal));
        describe_new_nodes();
        return !nodes[at].on_frontier;
    }

    [[nodiscard]] const std::int64_t* fields(std::uint32_t at) const { return fields_.data() + at * field_count_; }
    [[nodiscard]] bool goal(std::uint32_t at) const { return goals_[at]; }
    [[nodiscard]] std::uint32_t move_of(const arc& out) const {
        return moves_[static_cast<std::size_t>(&out - this->arcs.data())];
    }
    [[nodiscard]] bool can_finish(std::uint32_t at) const {
        return at < this->best_finish.size() && this->best_finish[at].value;
    }

private:
    void describe_new_nodes() {
        fields_.resize(nodes.size() * field_count_);
        for (std::size_t at = goals_.size(); at < nodes.size(); ++at) {
            parts_.read_fields(nodes[at].state, fields_.data() + at * field_count_);
            goals_.push_back(context_.model.goal(nodes[at].state));
        }
    }

    void add_beams(std::uint64_t work) {
        const std::uint64_t end = context_.work_end(work);
        for (std::uint32_t width = 4; width <= 256 && context_.info.has_goal; width *= 8)
            add_guided_beam(width, work / 8);
        for (std::size_t turn = 0; !context_.must_stop(end); ++turn, ++context_.work) {
            const node_list& roots = turn % 2 == 0 || on_solutions.empty() ? this->root_nodes : on_solutions;
            add_diverse_beam(roots[context_.random_below(roots.size())], std::size_t{1} << 2 * (turn % 5), work / 8);
        }
    }

    // Only the solution that it finds is added.
    void add_guided_beam(std::uint32_t width, std::uint64_t max_work) {
        const ordinal_path path = [&] {
            const pruning_set prunings = context_.info.bound() | context_.info.duplicates();
            const reference_search<V> beam(context_, context_.starts(), {prunings, max_work, std::nullopt, width});
            return beam.incumbent == absent ? ordinal_path{} : beam.path_to(beam.incumbent, context_.starts());
        }();
        std::uint32_t at = this->root_nodes[path.start];
        for (const auto& step : path.steps) {
            if (!expand(at)) return;
            on_solutions.push_back(at);
            at = this->arcs_from(at)[step.ordinal].to;
        }
    }

    void add_diverse_beam(std::uint32_t root, std::size_t width, std::uint64_t max_work) {
        const std::uint64_t end = context_.work_end(max_work);
        hash_set<std::uint32_t> seen{root};
        std::uint32_t last_goal = absent;
        for (node_list layer{root}, next; !layer.empty() && !context_.must_stop(end); next.clear()) {
            for (const std::uint32_t at : layer) {
                ++context_.work;
                expand(at);
                for (const arc& out : this->arcs_from(at)) {
                    if (seen.insert(out.to).second) next.push_back(out.to);
                    if (goal(out.to)) last_goal = out.to;
                }
            }
            keep_diverse(next, width);
            layer.swap(next);
        }
        for (std::uint32_t at = last_goal; at != absent; at = nodes[at].parent) on_solutions.push_back(at);
    }

    // A few random fields each fill a share of the width, with as many different values as they have.
    void keep_diverse(node_list& layer, std::size_t width) {
        for (std::size_t i = layer.size(); i > 1; --i) std::swap(layer[i - 1], layer[context_.random_below(i)]);
        if (layer.size() <= width) return;
        for (std::size_t kept = 0; kept < width && field_count_ > 0; kept += width / 4 + 1) {
            const std::size_t field = context_.random_below(field_count_);
            hash_map<std::int64_t, std::uint32_t> times_met;
            std::vector<std::pair<std::uint64_t, std::uint32_t>> order;
            for (std::size_t i = kept; i < layer.size(); ++i)
                order.emplace_back(std::uint64_t{times_met[fields(layer[i])[field]]++} << 32 | i, layer[i]);
            std::ranges::sort(order);
            for (std::size_t i = kept; i < layer.size(); ++i) layer[i] = order[i - kept].second;
        }
        layer.resize(width);
    }

    model_parts& parts_;
    std::size_t field_count_ = parts_.layout.fields.size();
    std::vector<std::int64_t> fields_;  // a row for each node
    std::vector<bool> goals_;
    node_list moves_;  // by arc
};

}  // namespace ramify::detail
