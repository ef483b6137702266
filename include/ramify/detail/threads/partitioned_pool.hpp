// A beam's pool, split by hash among threads. Each stores, merges and cuts its own candidates in its own cache. They
// are numbered in the order in which one thread would have met them, which decides ties and puts them back together.
#pragma once

#include <ramify/detail/containers/hash_range.hpp>
#include <ramify/detail/engines/beam/cut.hpp>
#include <ramify/detail/engines/beam/resumable_loop.hpp>
#include <ramify/detail/run/context.hpp>
#include <ramify/detail/threads/send_buffers.hpp>
#include <ramify/detail/threads/thread_pool.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Context, class Layers>
class partitioned_pool {
    using pool = typename Layers::pool;
    using node = typename pool::node;
    using best_value = typename Context::model_type::best_value;

public:
    partitioned_pool(Context& main, Layers& layers, thread_pool& threads)
        : search_(&main), layers_(&layers), pool_(&threads), pieces_(main.memory), cut_(main.memory) {}

    // The stage of the pool that is split, if one is. That pool keeps its threshold, but no nodes.
    [[nodiscard]] const std::optional<std::int64_t>& stage() const { return stage_; }
    [[nodiscard]] std::size_t piece_count() const { return shards_.size(); }

    [[nodiscard]] std::size_t size() const {
        std::size_t sum = 0;
        for (const auto& each : shards_) sum += each->piece.store.size();
        return sum;
    }

    void split(std::int64_t stage) {
        const interruptible_scope never(nullptr);
        if (piece_count() != pool_->size()) shards_.clear();
        grow_to(shards_, pool_->size(), [&] { return std::make_unique<shard>(*search_); });
        pool& whole = layers_->pool_for(stage);
        pieces_.clear();
        for (const auto& each : shards_) {
            pieces_.push(&each->piece);
            each->search.follow(*search_, {});
            layers_->start_pool(each->piece, each->search, layers_->crowd() / piece_count());
            each->counted = 0;
        }
        for (const node& each : whole.store)
            ++shards_[scattered_owner_of(layers_->hash(each.state), piece_count())]->counted;
        for (const auto& each : shards_) {
            each->piece.arrivals.make_room(each->counted);
            each->piece.store.make_room(each->counted);
        }
        for (arrived_ = 0; arrived_ < whole.store.size(); ++arrived_) {
            const std::uint64_t code = layers_->hash(whole.store[arrived_].state);
            shard& owner = *shards_[scattered_owner_of(code, piece_count())];
            owner.piece.store.nodes.push(std::move(whole.store[arrived_]));
            owner.piece.store.relink(owner.piece.store.size() - 1, code);
            owner.piece.arrivals.push(arrived_);
        }
        whole.store.nodes.clear();
        whole.store.index.table.clear();
        whole.pieces = {pieces_.begin(), pieces_.end()};
        stage_ = stage;
    }

    // Stores the children of a round that belong to the split pool. Returns whether there are others.
    // It can be interrupted before anything is stored.
    template <class Round>
    bool store(Round& round) {
        on_each([&](shard& own, std::size_t owner) {
            std::size_t received = 0;
            for (const auto& part : round.parts()) received += part->sent.to(owner).size();
            own.piece.arrivals.make_room(received);
            own.piece.store.make_room(received);
        });
        std::size_t children = 0;
        for (const auto& part : round.parts()) children += part->worker.batch.size();
        if (arrived_ + children >= no_node) throw out_of_memory{};
        const node_id first = std::exchange(arrived_, static_cast<node_id>(arrived_ + children));
        const std::size_t before = size();
        std::atomic<bool> others = false;
        on_each([&](shard& own, std::size_t owner) {
            node_id arrival = first;
            for (const auto& part : round.parts()) {
                if (store_received(own, part->sent.to(owner), part->worker.batch.begin(), arrival)) others = true;
                arrival += static_cast<node_id>(part->worker.batch.size());
            }
        });
        for (const auto& each : shards_) whole().best_admitted.add(each->piece.best_admitted);
        layers_->added += size() - before;
        return others;
    }

    [[nodiscard]] bool cutting() const { return cut_.under_way(); }

    // It can be interrupted.
    void cut(best_value& lost, bool more_to_come) {
        const auto on_pieces = [&](auto work) { on_each([&](shard& own, std::size_t /*owner*/) { work(own.piece); }); };
        const std::size_t crowd = more_to_come ? layers_->crowd() / piece_count() + 1 : 0;
        cut_.run({pieces_.begin(), pieces_.end()}, on_pieces, layers_->size, whole().threshold, lost, crowd);
    }

    // Puts the nodes back into their pool, in order, but not into its index. It can be interrupted.
    void join() {
        auto& into = whole().store;
        if (!joining_) {
            into.make_room_for_nodes(size());
            for (const auto& each : shards_)
                each->by_arrival.fill_to(std::min<std::size_t>(join_slice, arrived_ / piece_count() + 1));
            loop_.begin(arrived_);
        }
        const auto work = [&](std::size_t first, std::size_t end) { join_some(into, first, end); };
        joining_ = true;
        loop_.run(work, join_slice * piece_count());
        joining_ = false;
        whole().pieces = {};
        for (const auto& each : shards_) whole().best_admitted.add(each->piece.best_admitted);
        stage_.reset();
    }

    void abandon() {
        stage_.reset();
        cut_.abandon();
        joining_ = false;
    }

    pool& whole() { return layers_->pool_for(stage_.value_or(0)); }

private:
    static constexpr std::size_t join_slice = 1 << 15;  // arrivals, for each thread

    struct shard {
        Context search;
        pool piece;
        alignas(64) buffer<node*> by_arrival;
        std::size_t counted = 0;  // how many nodes split() is about to give it

        explicit shard(const Context& main)
            : search(main.model, main.memory), piece(main.memory), by_arrival(main.memory) {}
    };

    // Calls work(shard, its number) for each, on its own thread.
    template <class Work>
    void on_each(Work work) {
        const bool interruptible = interruptible_scope::current != nullptr;
        pool_->each_own([&](std::size_t owner) {
            Context& search = shards_[owner]->search;
            search.follow(*search_, {});
            const interruptible_scope scope(interruptible ? &search.limits : nullptr);
            work(*shards_[owner], owner);
        });
        for (const auto& each : shards_) search_->absorb(each->search);
    }

    bool store_received(shard& own, std::span<const child_reference> received, typename Layers::child* batch,
                        node_id first_arrival) {
        auto& nodes = own.piece.store;
        bool others = false;
        const auto fetch = [&](const child_reference& next) {
            nodes.index.prefetch(next.code);
            prefetch_whole(batch[next.index]);
        };
        const auto add = [&](const child_reference& next) {
            auto& child = batch[next.index];
            if (Layers::stage_of(child) != stage_) {
                others = true;
            } else if (!layers_->is_remembered(own.search, child) && own.piece.add(std::move(child.fresh), next.code)) {
                own.piece.arrivals.push(first_arrival + next.index);
            }
        };
        pipeline(
            received, fetch, [&](const child_reference& next) { static_cast<void>(nodes.prefetch_match(next.code)); },
            add);
        return others;
    }

    [[nodiscard]] static node_id count_before(const pool& piece, std::size_t arrival) {
        return static_cast<node_id>(std::lower_bound(piece.arrivals.begin(), piece.arrivals.end(), arrival) -
                                    piece.arrivals.begin());
    }

    // If moving a node can throw, one thread does it, so that none is left half built.
    void join_some(typename pool::store_type& into, std::size_t first, std::size_t end) {
        constexpr bool at_once = std::is_nothrow_move_constructible_v<node>;
        const auto join_own = [&](std::size_t part) {
            const auto edge = [&](std::size_t of) { return first + (end - first) * of / piece_count(); };
            join_part(part, edge(part), edge(part + 1), [&](node_id id, node& each) {
                into.nodes.build_at(id, std::move(each));
                if (!at_once) into.nodes.count_built(1);
            });
        };
        if constexpr (at_once) {
            pool_->each_own(join_own);
            for (const pool* piece : pieces_)
                into.nodes.count_built(count_before(*piece, end) - count_before(*piece, first));
        } else {
            for (std::size_t part = 0; part < piece_count(); ++part) join_own(part);
        }
    }

    // Calls put(id, node) in order for one stretch of the arrivals.
    template <class Put>
    void join_part(std::size_t part, std::size_t first, std::size_t end, Put put) {
        node** const by_arrival = shards_[part]->by_arrival.begin();
        std::fill_n(by_arrival, end - first, nullptr);
        node_id id = 0;
        for (pool* piece : pieces_) {
            node_id at = count_before(*piece, first);
            id += at;
            for (const node_id last = count_before(*piece, end); at < last; ++at)
                by_arrival[piece->arrivals[at] - first] = &piece->store[at];
        }
        const std::span<node*> full(by_arrival, std::remove(by_arrival, by_arrival + (end - first), nullptr));
        pipeline(
            full, [](node* next) { prefetch_whole(*next); }, [](node* /*next*/) {},
            [&](node* next) { put(id++, *next); });
    }

    Context* search_;
    Layers* layers_;
    thread_pool* pool_;
    std::vector<std::unique_ptr<shard>> shards_;
    buffer<pool*> pieces_;
    beam_cut<typename Context::model_type, pool> cut_;
    resumable_loop loop_;  // of joining
    std::optional<std::int64_t> stage_;
    node_id arrived_ = 0;
    bool joining_ = false;
};

}  // namespace ramify::detail
