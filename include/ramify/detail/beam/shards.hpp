// A beam's pool, split by hash among threads. Each stores, merges and cuts its own candidates in its own cache. They
// are numbered in the order in which one thread would have met them, which decides ties and puts them back together.
#pragma once

#include <ramify/detail/beam/cut.hpp>
#include <ramify/detail/chore.hpp>
#include <ramify/detail/context.hpp>
#include <ramify/detail/storage/hash_range.hpp>
#include <ramify/detail/threads/outbox.hpp>
#include <ramify/detail/threads/team.hpp>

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
class beam_shards {
    using pool = typename Layers::pool;
    using node = typename pool::node;
    using best_value = typename Context::model_type::best_value;

public:
    beam_shards(Context& leader, Layers& layers, team& threads)
        : search_(&leader), layers_(&layers), team_(&threads), pieces_(leader.memory), cut_(leader.memory) {}

    // Of the pool that is split, if one is. That pool keeps its bar and its reach, but no nodes.
    [[nodiscard]] const std::optional<std::int64_t>& stage() const { return stage_; }
    [[nodiscard]] std::size_t count() const { return shards_.size(); }

    [[nodiscard]] std::size_t size() const {
        std::size_t sum = 0;
        for (const auto& each : shards_) sum += each->piece.nodes.size();
        return sum;
    }

    void split(std::int64_t stage) {
        if (count() != team_->size()) shards_.clear();
        grow_to(shards_, team_->size(), [&] { return std::make_unique<shard>(*search_); });
        pool& whole = layers_->pool_for(stage);
        pieces_.clear();
        for (const auto& each : shards_) {
            pieces_.push(&each->piece);
            each->search.follow(*search_, {});
            layers_->start_pool(each->piece, each->search, layers_->crowd() / count());

            each->counted = 0;
        }
        for (const node& each : whole.nodes) ++shards_[scattered_owner_of(layers_->hash(each.state), count())]->counted;
        for (const auto& each : shards_) {
            each->piece.arrivals.make_room(each->counted);
            each->piece.nodes.make_room(each->counted, uninterrupted);
        }
        for (arrived_ = 0; arrived_ < whole.nodes.size(); ++arrived_) {
            const std::uint64_t place = layers_->hash(whole.nodes[arrived_].state);
            shard& owner = *shards_[scattered_owner_of(place, count())];
            owner.piece.nodes.add_known(std::move(whole.nodes[arrived_]), place);
            owner.piece.arrivals.push(arrived_);
        }
        whole.nodes.forget();
        stage_ = stage;
    }

    // For the children of a crew's round. False if it was interrupted.
    template <class Crew>
    bool make_room(Crew& round) {
        return on_each([&](shard& own, std::size_t owner) {
            std::size_t mail = 0;
            for (const auto& part : round.parts()) mail += part->box.to(owner).size();
            own.piece.arrivals.make_room(mail);
            return own.piece.nodes.make_room(mail, own.search.budget.chore_interruption());
        });
    }

    // Stores the children of a crew's round that belong to the split pool. Returns whether there are others.
    template <class Crew>
    bool store(Crew& round) {
        std::size_t children = 0;
        for (const auto& part : round.parts()) children += part->scout.batch.size();
        if (arrived_ + children >= no_node) throw out_of_memory{};
        const node_id first = std::exchange(arrived_, static_cast<node_id>(arrived_ + children));
        const std::size_t before = size();
        std::atomic<bool> others = false;
        on_each([&](shard& own, std::size_t owner) {
            node_id arrival = first;
            for (const auto& part : round.parts()) {
                if (store_mail(own, part->box.to(owner), part->scout.batch.begin(), arrival)) others = true;
                arrival += static_cast<node_id>(part->scout.batch.size());
            }
            return true;
        });
        for (const auto& each : shards_) whole().reach.add(each->piece.reach);
        layers_->count_added(size() - before);
        return others;
    }

    [[nodiscard]] bool cutting() const { return cut_.under_way(); }

    // False if it was interrupted.
    bool cut(best_value& lost, bool more_to_come) {
        const auto on_pieces = [&](auto work) {
            return on_each([&](shard& own, std::size_t /*owner*/) { return work(own.piece); });
        };
        const std::size_t crowd = more_to_come ? layers_->crowd() / count() + 1 : 0;
        return cut_.run({pieces_.begin(), pieces_.end()}, on_pieces, layers_->size, whole().bar, lost, crowd);
    }

    // Puts the nodes back into their pool, in order, but not into its index. False if it was interrupted.
    template <class Interrupted>
    bool join(Interrupted interrupted) {
        auto& into = whole().nodes;
        if (!joining_) {
            into.make_room_for_nodes(size());
            for (const auto& each : shards_)
                each->slots.fill_to(std::min<std::size_t>(join_slice, arrived_ / count() + 1));
            chore_.begin(arrived_);
        }
        const auto work = [&](std::size_t first, std::size_t end) { join_some(into, first, end); };
        joining_ = !chore_.run(work, interrupted, join_slice * count());
        if (joining_) return false;
        for (const auto& each : shards_) whole().reach.add(each->piece.reach);
        stage_.reset();
        return true;
    }

    void abandon() {
        stage_.reset();
        cut_.abandon();
        joining_ = false;
    }

    pool& whole() { return layers_->pool_for(stage_.value_or(0)); }

private:
    template <class>
    friend struct stored;

    static constexpr std::size_t join_slice = 1 << 15;  // arrivals, for each thread

    struct shard {
        Context search;
        pool piece;
        alignas(64) buffer<node*> slots;
        std::size_t counted = 0;  // scratch

        explicit shard(const Context& leader)
            : search(leader, follower{}), piece(leader.memory), slots(leader.memory) {}
    };

    // Whether work(shard, its number) says true of all.
    template <class Work>
    bool on_each(Work work) {
        std::atomic<bool> all = true;
        team_->each_own([&](std::size_t owner) {
            shards_[owner]->search.follow(*search_, {});
            if (!work(*shards_[owner], owner)) all = false;
        });
        for (const auto& each : shards_) search_->absorb(each->search, [](auto /*mark*/) {});
        if (!all) search_->budget.out_of_time();  // so that it has the reason too
        return all;
    }

    bool store_mail(shard& own, std::span<const ticket> mail, typename Layers::child* batch, node_id first_arrival) {
        auto& nodes = own.piece.nodes;

        bool others = false;
        const auto fetch = [&](const ticket& next) {
            nodes.prefetch_place(next.place);
            prefetch_whole(batch[next.index]);
        };
        const auto add = [&](const ticket& next) {
            auto& child = batch[next.index];
            if (Layers::stage_of(child) != stage_) {
                others = true;
            } else if (!layers_->was_kept(own.search, child) && own.piece.add(std::move(child.fresh), next.place)) {
                own.piece.arrivals.push(first_arrival + next.index);
            }
        };
        pipeline(mail, fetch, [&](const ticket& next) { static_cast<void>(nodes.prefetch_rival(next.place)); }, add);
        return others;
    }

    [[nodiscard]] static node_id count_before(const pool& piece, std::size_t arrival) {
        return static_cast<node_id>(std::lower_bound(piece.arrivals.begin(), piece.arrivals.end(), arrival) -
                                    piece.arrivals.begin());
    }

    // If moving a node can throw, one thread does it, so that none is left half built.
    void join_some(typename pool::store& into, std::size_t first, std::size_t end) {
        constexpr bool at_once = std::is_nothrow_move_constructible_v<node>;
        const auto join_own = [&](std::size_t part) {
            const auto edge = [&](std::size_t of) { return first + (end - first) * of / count(); };
            join_part(part, edge(part), edge(part + 1), [&](node_id id, node& each) {
                into.build_at(id, std::move(each));
                if (!at_once) into.count_built(1);
            });
        };
        if constexpr (at_once) {
            team_->each_own(join_own);
            for (const pool* piece : pieces_) into.count_built(count_before(*piece, end) - count_before(*piece, first));
        } else {
            for (std::size_t part = 0; part < count(); ++part) join_own(part);
        }
    }

    // Calls put(id, node) in order for one stretch of the arrivals.
    template <class Put>
    void join_part(std::size_t part, std::size_t first, std::size_t end, Put put) {
        node** const slots = shards_[part]->slots.begin();
        std::fill_n(slots, end - first, nullptr);
        node_id id = 0;
        for (pool* piece : pieces_) {
            node_id at = count_before(*piece, first);
            id += at;
            for (const node_id last = count_before(*piece, end); at < last; ++at)
                slots[piece->arrivals[at] - first] = &piece->nodes[at];
        }
        const std::span<node*> full(slots, std::remove(slots, slots + (end - first), nullptr));
        pipeline(
            full, [](node* next) { prefetch_whole(*next); }, [](node* /*next*/) {},
            [&](node* next) { put(id++, *next); });
    }

    Context* search_;
    Layers* layers_;
    team* team_;
    std::vector<std::unique_ptr<shard>> shards_;
    buffer<pool*> pieces_;
    beam_cut<typename Context::model_type, pool> cut_;
    chore chore_;  // of joining
    std::optional<std::int64_t> stage_;
    node_id arrived_ = 0;
    bool joining_ = false;
};

}  // namespace ramify::detail
