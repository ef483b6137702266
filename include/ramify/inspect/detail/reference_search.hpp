// A plain best-first search under any set of prunings, which shares no code with the drivers' engines. It can start in
// the middle of a path, merge only identical states when keys are not trusted, and keep what it prunes for a drawing.
#pragma once

#include <ramify/inspect/detail/audit_tree.hpp>

#include <bit>
#include <queue>

namespace ramify::detail {

template <class V>
struct reference_settings {
    pruning_set prunings;
    std::uint64_t max_work;
    std::optional<V> cutoff{};     // only better solutions count
    std::uint32_t beam_width = 0;  // if not 0, it is a beam search, which finds a solution sooner but proves nothing
    double merge_window = 0;       // if not 0, states with equal keys merge only if their g differ by at most this
    bool for_drawing = false;      // keep pruned nodes, and merge only what a driver would
    std::uint32_t max_depth = 0;   // if not 0, it goes layer by layer, and expands no node of this depth
};

template <class V>
struct reference_node : audit_node<V> {
    std::uint32_t depth = 0;
    std::uint32_t pruned_by = absent;  // an index into the table of prunings
    bool expanded = false;
};

template <class V>
class reference_search : public audit_tree<V, reference_node<V>> {
    using node = reference_node<V>;
    using tree = audit_tree<V, node>;
    using tree::context_;

public:
    using tree::nodes;

    std::uint32_t incumbent = absent;  // the node of the best solution
    bool complete = false;             // under these prunings, no solution is better

    reference_search(audit_context<V>& context, const ordinal_paths& to_roots, const reference_settings<V>& settings)
        : tree(context, settings.prunings), settings_(settings) {
        const std::vector<reached_state<V>> roots = context.last_states(to_roots);
        // The first call of emit.so_far() changes which states are identical, so the search is then run again.
        const bool knew = model_.reads_so_far;
        run(roots);
        if (knew != model_.reads_so_far && !merges_by_key_) run(roots);
    }

    // The newest node that this state would be dropped for, or absent.
    std::uint32_t rival_of(const reached_state<V>& s) { return find_rival(s, visited_[hash_of(s)]); }

private:
    using bucket = small_vector<std::uint32_t, 2>;

    struct open_entry {
        V f;
        std::uint32_t depth, id;
    };

    // Whether `a` is expanded after `b`: the best f comes first, then the deepest node, then the oldest.
    struct open_order {
        bool by_layer, maximising;

        bool operator()(const open_entry& a, const open_entry& b) const {
            if (by_layer && a.depth != b.depth) return a.depth > b.depth;
            if (a.f < b.f) return maximising;
            if (b.f < a.f) return !maximising;
            return a.depth != b.depth ? a.depth < b.depth : a.id > b.id;
        }
    };

    void run(const std::vector<reached_state<V>>& roots) {
        const std::uint64_t end = context_.work_end(settings_.max_work);
        nodes.clear();
        this->negative_edge.reset();
        const bool by_layers = settings_.beam_width > 0 || settings_.max_depth > 0 || !f_is_bound_;
        open_ = decltype(open_)(open_order{by_layers, info_.maximising});
        visited_.clear();
        incumbent = absent;
        cutoff_ = settings_.cutoff;
        for (std::uint32_t i = 0; i < roots.size(); ++i) insert({{roots[i], absent, i}});
        complete = settings_.beam_width == 0;
        std::uint32_t at = pop();
        for (; at != absent && !context_.must_stop(end); at = pop()) expand_node(at);
        complete = complete && at == absent;
    }

    // The next node to expand, or absent if the search is over.
    std::uint32_t pop() {
        while (!open_.empty()) {
            const open_entry top = open_.top();
            open_.pop();
            if (nodes[top.id].pruned_by != absent) continue;
            if (settings_.max_depth > 0 && top.depth == settings_.max_depth) break;
            if (settings_.beam_width > 0) {
                popped_in_layer_ = std::exchange(layer_, top.depth) == top.depth ? popped_in_layer_ + 1 : 1;
                if (popped_in_layer_ <= settings_.beam_width) return top.id;
            } else if (!f_is_bound_ || beats_cutoff(top.f)) {
                return top.id;
            } else if (!settings_.for_drawing && settings_.max_depth == 0) {
                break;
            } else if (uses_bound_ && !model_.goal(nodes[top.id].state)) {
                nodes[top.id].pruned_by = index_of(info_.bound());
            }
        }
        return absent;
    }

    void expand_node(std::uint32_t at) {
        nodes[at].expanded = true;
        const std::uint32_t depth = nodes[at].depth + 1;
        const auto& out =
            this->expand(at, [&](const audit_node<V>& child, const V& /*edge*/) { insert({child, depth}); });
        complete = complete && out.complete;
        if (!settings_.for_drawing) return;
        if (this->negative_edge) fail("an edge is negative, which needs a bound() that allows for it");
        for (const auto& edge : out.pruned) nodes.push_back({{{absent, V{}}, at, edge.ordinal}, depth, edge.pruning});
    }

    // An improving goal is accepted whatever bound() says of it, so that a search that starts at one always succeeds.
    void insert(const node& added) {
        const bool improves = beats_cutoff(added.g) && model_.goal(added.state);
        std::optional<V> h = V{};
        if (f_is_bound_) h = uses_bound_ ? model_.bound(added.state) : context_.trivial_bound(added.state);
        if (!improves && (!h || (f_is_bound_ && !beats_cutoff(saturated_sum(added.g, *h)))))
            return prune(added, info_.bound());

        const std::uint32_t id = this->size();
        if (merges_by_key_ || !settings_.for_drawing) {
            bucket& same_hash = visited_[hash_of(added)];
            if (const std::uint32_t rival = find_rival(added, same_hash); rival != absent && !improves)
                return prune(added, settings_.for_drawing ? merged_by(nodes[rival], added) : 0);
            remove_replaced(added, same_hash);
            same_hash.push_back(id);
        }
        if (improves) {
            incumbent = id;
            cutoff_ = added.g;
        }
        if (h) {
            const V to_go = settings_.beam_width > 0 ? model_.estimate(added.state, *h) : *h;
            open_.push({saturated_sum(added.g, to_go), added.depth, id});
        }
        this->add(added);
    }

    [[nodiscard]] bool beats_cutoff(const V& value) const { return !cutoff_ || context_.improves(value, *cutoff_); }
    static std::uint32_t index_of(pruning_set one) { return static_cast<std::uint32_t>(std::countr_zero(one)); }

    void prune(const node& dropped, pruning_set by) {
        if (settings_.for_drawing) nodes.emplace_back(dropped).pruned_by = index_of(by);
    }

    [[nodiscard]] std::uint64_t hash_of(const reached_state<V>& s) const {
        return merges_by_key_ ? model_.key_hash(s.state) : context_.state_hash(s);
    }

    // Whether `b` need not be searched if `a` is.
    bool replaces(const reached_state<V>& a, const reached_state<V>& b) {
        context_.count_comparison();
        if (context_.improves(b.g, a.g)) return false;
        if (!merges_by_key_) return context_.identical(a, b);
        if (settings_.merge_window > 0 && distance_between(a.g, b.g) > settings_.merge_window) return false;
        return model_.same_key(a.state, b.state) && context_.replaces(a.state, b.state, settings_.prunings);
    }

    std::uint32_t find_rival(const reached_state<V>& s, const bucket& ids) {
        const auto found = std::find_if(ids.rbegin(), ids.rend(), [&](auto id) { return replaces(nodes[id], s); });
        return found == ids.rend() ? absent : *found;
    }

    void remove_replaced(const node& added, bucket& ids) {
        const auto replaced = [&](std::uint32_t id) {
            if (!replaces(added, nodes[id])) return false;
            if (!nodes[id].expanded) nodes[id].pruned_by = index_of(merged_by(added, nodes[id]));
            return true;
        };
        ids.erase(std::remove_if(ids.begin(), ids.end(), replaced), ids.end());
    }

    // The pruning that a merge counts for: `duplicates` if each state dominates the other, and otherwise `dominance`.
    [[nodiscard]] pruning_set merged_by(const node& kept, const node& dropped) const {
        const bool mutual =
            (settings_.prunings & info_.duplicates()) != 0 && model_.dominates(dropped.state, kept.state);
        return mutual ? info_.duplicates() : info_.dominance();
    }

    const erased_model<V>& model_ = context_.model;
    const model_info& info_ = context_.info;
    reference_settings<V> settings_;
    bool merges_by_key_ = (settings_.prunings & info_.merging()) != 0;
    bool uses_bound_ = (settings_.prunings & info_.bound()) != 0;
    bool f_is_bound_ = !info_.maximising || (uses_bound_ && info_.has_bound);  // if not, the search goes layer by layer
    std::optional<V> cutoff_;  // the incumbent's value, once there is one
    std::priority_queue<open_entry, std::vector<open_entry>, open_order> open_;
    hash_map<std::uint64_t, bucket> visited_;  // for each hash, the nodes that no other replaces, oldest first
    std::uint32_t layer_ = absent;
    std::uint32_t popped_in_layer_ = 0;
};

}  // namespace ramify::detail
