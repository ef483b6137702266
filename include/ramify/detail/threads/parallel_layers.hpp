// Breadth-first search on many threads: workers expand the parts of a round, and then store the children together.
#pragma once

#include <cstddef>
#include <ramify/detail/engines/breadth_first.hpp>
#include <ramify/detail/run/spec.hpp>
#include <ramify/detail/threads/partitioned_insert.hpp>
#include <ramify/detail/threads/partitioned_tables.hpp>
#include <ramify/detail/threads/round_scheduler.hpp>

namespace ramify::detail {

template <class Engine>
class parallel_layers final : public executor {
    using context_type = typename Engine::context_type;
    using store_type = decltype(Engine::layers);

    static constexpr bool has_nodes = requires(store_type& layers) { layers.store; };
    static constexpr bool has_visited_set = requires(store_type& layers) { layers.visited; };
    static constexpr bool inserts_in_parallel = has_nodes || has_visited_set;

public:
    parallel_layers(Engine& engine, const sharing_policy& policy)
        : engine_(&engine),
          policy_(policy),
          rounds_(engine.search(), policy),
          insert_(rounds_.threads(), engine.search().memory) {}

    bool advance() override {
        while (engine_->has_parents()) {
            if (engine_->search().limits.due()) return false;
            worth_sharing() ? share_round() : engine_->step();
        }
        return true;
    }

private:
    // In a wide layer, threads contend for the cache lines of one bit set, so sharing pays only if expansions are slow.
    bool worth_sharing() {
        const store_type& layers = engine_->layers;
        if (!rounds_.worth_sharing(layers.end - layers.next)) return false;
        if constexpr (has_visited_set) {
            if (layers.wide) return rounds_.seconds_per_parent() >= policy_.shortest_task / 75;
        }
        return true;
    }

    void share_round() {
        store_type& layers = engine_->layers;
        bool by_rank = false;
        if constexpr (inserts_in_parallel) {
            insert_.make_room(table(), 0);  // finishes an index that is half built
            by_rank = table().by_rank();
        }
        const auto expand = [&](auto& part) {
            const std::size_t first = part.worker.batch.size();
            part.next = engine_->template expand_batch<false>(part.search, part.worker, part.next, part.end);
            if constexpr (has_visited_set) {  // so that few children have to go to another thread
                const std::size_t made = part.worker.batch.size();
                layers.visited.sift(part.worker.batch, first);
                part.search.rules.duplicates().hits += made - part.worker.batch.size();
            }
        };
        rounds_.share(layers.next, by_rank, [](auto& /*part*/) {}, expand, [&] { store(); });
        if constexpr (has_visited_set) layers.update_lookup();
    }

    void store() {
        if constexpr (inserts_in_parallel) {
            insert_.store(rounds_, table());
        } else {
            for (const auto& part : rounds_.parts()) engine_->layers.insert(part->worker.batch);
        }
    }

    auto table() {
        if constexpr (has_nodes) {
            return partitioned_nodes{&engine_->layers.store};
        } else {
            return partitioned_visited_set{&engine_->layers.visited};
        }
    }

    Engine* engine_;
    sharing_policy policy_;
    round_scheduler<context_type, typename Engine::workspace> rounds_;
    partitioned_insert insert_;
};

}  // namespace ramify::detail
