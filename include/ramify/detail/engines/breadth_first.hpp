// The engine of bfs and explore: expand the states of one layer, whose children are the next.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/engines/linked_lines.hpp>
#include <ramify/detail/model/expander.hpp>
#include <ramify/detail/run/child_list.hpp>
#include <ramify/detail/store/layers/cell_layers.hpp>
#include <ramify/detail/store/layers/front_layers.hpp>
#include <ramify/detail/store/layers/node_layers.hpp>
#include <ramify/detail/store/layers/visited_layers.hpp>
#include <utility>
#include <vector>

namespace ramify::detail {

// Unless it `Solves`, it ignores goals and bounds.
template <class Context, LayerStore<typename Context::model_type> Store, bool Solves>
class breadth_first : public linked_lines<Context, Store> {
    using linked_lines<Context, Store>::search_;
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;

public:
    using context_type = Context;

    // The scratch space of whoever expands.
    struct workspace {
        child_list<Context> children;
        buffer<typename Store::child> batch;

        explicit workspace(memory_budget& memory) : children(memory), batch(memory) {}
    };

    Store layers;

    explicit breadth_first(memory_budget& memory)
        : linked_lines<Context, Store>(&layers), layers(memory), own_(memory) {}

    bool advance() {
        while (has_parents()) {
            if (search_->limits.due()) return false;
            step();
        }
        return true;
    }

    // Expands the parents from `next` on, until the batch is full or the limits are due. Returns the first that is
    // left.
    template <class Insert>
    std::size_t expand(Context& search, workspace& own, std::size_t next, std::size_t end, Insert insert) const {
        const std::size_t full = own.batch.size() + (Solves ? batch_size : 2 * batch_size);
        do {
            const layer_parent<model> parent = layers.parent(next);
            if (Solves && !all_alike && (parent.replaced || search.incumbent.prunes(parent.f))) continue;
            each_child(search, own, parent, [&](state&& child, const value& g, std::uint32_t ordinal) RAMIFY_INLINE {
                const link from{parent.id, ordinal};
                if (!Solves) return insert(std::move(child), g, from, g);
                if (covered(insert, child, g)) return;
                const auto eval = search.model.evaluate(child, g);
                if (search.incumbent.prunes(eval) || !search.incumbent.test_goal(child, g, eval, {from})) return;
                insert(std::move(child), g, from, eval.f);
            });
        } while (++next < end && own.batch.size() < full && !search.limits.due());
        return next;
    }

    // Whether a parent is waiting that is worth expanding. With edges of value 1, the first solution is the best.
    bool has_parents() {
        finished_ = layers.next == layers.end && !layers.refill();
        if constexpr (Solves && !model::valued) {
            finished_ = finished_ || !search_->incumbent.primal.beaten_by(layers.parent(layers.next).g + 1);
        }
        return !finished_;
    }

    // Expands some parents and stores their children. If that is interrupted, they will be expanded again.
    void step() {
        const std::pair counts(search_->limits.expanded, search_->rules.counts.generated);
        try {
            own_.batch.clear();
            const std::size_t reached = expand_batch<true>(*search_, own_, layers.next, layers.end);
            layers.insert(own_.batch);
            layers.next = reached;
        } catch (const interruption&) {
            std::tie(search_->limits.expanded, search_->rules.counts.generated) = counts;
            throw;
        }
    }

    // As expand(), into the workspace's batch or wherever else the store wants the children.
    template <bool Alone>
    std::size_t expand_batch(Context& search, workspace& own, std::size_t next, std::size_t end) {
        end = std::min(end, next + longest_step);
        layers.template with_insert<Alone>(search, own.batch, [&](auto insert) {
            // Where no bound is called, inlining everything costs little code.
            next = flattened_if<!calls_bound>([&] { return expand(search, own, next, end, insert); });
        });
        return next;
    }

    void start(Context& search, [[maybe_unused]] const auto& settings) {
        search_ = &search;
        finished_ = false;
        if constexpr (Solves) {
            layers.start(search);
        } else {
            layers.start(search, settings);
        }
        own_.batch.clear();
        layers.template with_insert<true>(search, own_.batch, [&](auto insert) {
            if constexpr (Solves) {
                search.each_open_start([&](state&& s, link from, const auto& eval) {
                    if (!covered(insert, s, {})) insert(std::move(s), {}, from, eval.f);
                });
            } else {
                for (std::uint32_t i = 0; i < search.model.start_count(); ++i) {
                    state first = search.model.start(i);
                    if (search.model.owns(first)) insert(std::move(first), {}, {no_node, i}, {});
                }
            }
        });
        layers.insert(own_.batch);
    }

    [[nodiscard]] typename model::best_value open() const {
        return finished_ ? typename model::best_value{} : layers.open();
    }

private:
    static constexpr bool all_alike =
        !model::valued && !model::has_bound && !model::has_dominance;  // the parents of a layer
    static constexpr bool calls_bound = Solves && model::has_bound;
    static constexpr std::size_t longest_step = 4096;  // parents

    template <class Visit>
    RAMIFY_INLINE static void each_child(Context& search, workspace& own, const layer_parent<model>& parent,
                                         Visit visit) {
        if constexpr (calls_bound) {
            own.children.expand(search, parent.state, parent.g, visit);
        } else {
            search.expand(parent.state, parent.g, visit, keep_all{});
        }
    }

    RAMIFY_INLINE static bool covered([[maybe_unused]] const auto& insert, [[maybe_unused]] const state& s,
                                      [[maybe_unused]] const value& g) {
        if constexpr (requires { insert.covers(s, g); }) {
            return insert.covers(s, g);
        } else {
            return false;
        }
    }

    workspace own_;

    bool finished_ = false;
};

template <class Context, class Model = typename Context::model_type>
auto choose_bfs_store() {
    if constexpr (Model::template has<resource_hook> && std::default_initializable<typename Model::resource_type>) {
        return std::type_identity<front_layers<Context>>{};
    } else if constexpr (!Model::valued && !Model::has_dominance && !Model::has_bound) {
        return std::type_identity<visited_layers<Context, false>>{};
    } else {
        return std::conditional<FitsCells<Model>, cell_layers<Context>, node_layers<Context>>{};
    }
}

template <class Context>
using bfs_store = typename decltype(choose_bfs_store<Context>())::type;

template <class Context, class Model = typename Context::model_type>
using explore_store =
    std::conditional_t<Model::valued || Model::has_dominance, value_layers<Context>, visited_layers<Context, true>>;

}  // namespace ramify::detail
