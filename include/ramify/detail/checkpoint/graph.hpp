// bfs, dijkstra and astar in a checkpoint. Their queues are not saved: the nodes' flags say what is open.
#pragma once

#include <ramify/detail/checkpoint/archive.hpp>
#include <ramify/detail/checkpoint/fingerprint.hpp>
#include <ramify/detail/checkpoint/nodes.hpp>
#include <ramify/detail/storage/graph.hpp>

namespace ramify::detail {

template <class Context>
class breadth_first;
template <class Context, bool Guided>
class best_first;

template <class Context, class Extra>
struct stored<graph<Context, Extra>> {
    using model = typename Context::model_type;
    using part = graph<Context, Extra>;
    using nodes = stored<decltype(part::nodes)>;

    static void pass(archive& file, part& seen, bool lazy = false) {
        if (file.loading()) seen.start(seen.search());
        nodes::pass(file, seen.nodes, own{file, seen.search().model, lazy});
        for (link& mark : seen.marks) mark = file.link_to(mark, seen.nodes.size());
    }

    static void save_line(archive& file, const part& seen, typename Context::mark mark) {
        save_choices(file, seen.marks[mark], [&](node_id id) { return seen.nodes[id].from(); });
    }

private:
    struct own {
        archive& file;
        const model& hooks;
        bool lazy;

        void save(const typename model::state& s) const { file.save_state(hooks, s); }
        [[nodiscard]] typename model::state load() const { return file.load_state(hooks); }

        void rest(typename part::node& each, node_id id) const {
            nodes::pass_link(file, each, id);
            file(each.extra);
            if constexpr (!model::valued) archive::require(static_cast<node_id>(each.g) <= id);
        }
    };
};

// What the engines that look for a goal in a graph have in common.
template <class Context>
struct stored_seeker {
    static constexpr bool possible = can_save<typename Context::model_type>;

    // Plays the line to the visitor that make(length) returns.
    static void load_line(archive& file, Context& search, auto make) { play_saved_choices(file, search, make); }
};

template <class Context>
struct stored<breadth_first<Context>> : stored_seeker<Context> {
    using engine = breadth_first<Context>;
    using nodes = stored<typename decltype(engine::graph_)::graph_type>;

    static void describe(const auto& /*settings*/, digest& /*sum*/) {}

    static void save_line(archive& file, const engine& bfs, auto mark) { nodes::save_line(file, bfs.graph_, mark); }

    static void work(archive& file, engine& bfs) {
        nodes::pass(file, bfs.graph_);
        file.up_to(bfs.layer_end_, bfs.graph_.nodes.size());
        file.up_to(bfs.next_, bfs.layer_end_);
        file(bfs.this_layer_);
    }
};

template <class Context, bool Guided>
struct stored<best_first<Context, Guided>> : stored_seeker<Context> {
    using engine = best_first<Context, Guided>;
    using nodes = stored<decltype(engine::graph_)>;

    static void describe([[maybe_unused]] const auto& settings, [[maybe_unused]] digest& sum) {
        if constexpr (Guided) sum(settings.weight);
    }

    static void save_line(archive& file, const engine& best, auto mark) { nodes::save_line(file, best.graph_, mark); }

    static void work(archive& file, engine& best) {
        nodes::pass(file, best.graph_, best.priority_is_bound_);
        nodes::nodes::pass_novelty(file, best.graph_.nodes);
        file(best.last_children_, best.reach_);
        if (file.loading()) best.queue_again();
    }
};

}  // namespace ramify::detail
