// A beam's pool, split by hash among threads. Each stores, merges and cuts its own candidates in its own cache. They
// are numbered in the order in which one thread would have met them, which decides ties and puts them back together.
#pragma once

#include <ramify/detail/beam_bar.hpp>
#include <ramify/detail/context.hpp>
#include <ramify/detail/hash_range.hpp>
#include <ramify/detail/outbox.hpp>
#include <ramify/detail/team.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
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
    using bar = beam_bar<typename Context::model_type>;
    using standing = typename bar::standing;
    using best_value = typename Context::model_type::best_value;

public:
    beam_shards(Context& leader, Layers& layers, team& threads)
        : search_(&leader), layers_(&layers), team_(&threads), band_(leader.memory) {}

    // Of the pool that is split, if one is. That pool keeps its bar and its reach, but no nodes.
    [[nodiscard]] const std::optional<std::int64_t>& stage() const { return stage_; }
    [[nodiscard]] std::size_t count() const { return shards_.size(); }

    [[nodiscard]] std::size_t size() const {
        std::size_t sum = 0;
        for (const auto& each : shards_) sum += each->own.nodes.size();
        return sum;
    }

    void split(std::int64_t stage) {
        if (count() != team_->size()) shards_.clear();
        grow_to(shards_, team_->size(), [&] { return std::make_unique<shard>(*search_); });
        pool& whole = layers_->pool_for(stage);
        for (const auto& each : shards_) {
            each->search.follow(*search_, {});
            layers_->start_pool(each->own, each->search, layers_->crowd() / count());
            each->arrivals.clear();
            each->counted = 0;
        }
        for (const node& each : whole.nodes) ++shards_[scattered_owner_of(layers_->hash(each.state), count())]->counted;
        for (const auto& each : shards_) {
            each->arrivals.make_room(each->counted);
            each->own.nodes.make_room(each->counted, uninterrupted);
        }
        for (arrived_ = 0; arrived_ < whole.nodes.size(); ++arrived_) {
            const std::uint64_t place = layers_->hash(whole.nodes[arrived_].state);
            shard& owner = *shards_[scattered_owner_of(place, count())];
            owner.own.nodes.add_known(std::move(whole.nodes[arrived_]), place);
            owner.arrivals.push(arrived_);
        }
        whole.nodes.forget();
        stage_ = stage;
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
        });
        for (const auto& each : shards_) whole().reach.add(each->own.reach);
        layers_->count_added(size() - before);
        return others;
    }

    // As beam_pool::cut, and then as node_store::reindex if more are to come.
    void cut(best_value& lost, bool more_to_come) {
        on_each([](shard& own, std::size_t /*owner*/) {
            own.own.list(own.standings, [&](node_id id) { return own.arrivals[id]; });
            own.sample.clear();
            for (std::size_t i = 0; i < own.standings.size(); i += sample_stride) own.sample.push(own.standings[i]);
        });
        if (!set_bar(true)) set_bar(false);
        on_each([&](shard& own, std::size_t /*owner*/) {
            std::size_t kept = 0;
            own.lost = {};
            own.own.keep(
                whole().bar, own.lost, [&](node_id id) { return own.arrivals[id]; },
                [&](node_id id) { own.arrivals[kept++] = own.arrivals[id]; });
            own.arrivals.truncate(kept);
        });
        for (const auto& each : shards_) lost.add(each->lost);
        if (more_to_come)
            on_each([&](shard& own, std::size_t /*owner*/) { own.own.reindex(layers_->crowd() / count()); });
    }

    // Puts the nodes back into their pool, in order. They cannot be found there before it is reindexed.
    void join() {
        pool& into = whole();
        const std::size_t total = size();
        into.nodes.make_room_for_nodes(total);
        for (std::size_t i = 0; i < count(); ++i) shards_[i]->slots.fill_to(first_arrival(i + 1) - first_arrival(i));
        if constexpr (std::is_nothrow_move_constructible_v<node>) {
            team_->each_own([&](std::size_t part) {
                join_part(part, [&](node_id id, node& each) { into.nodes.build_at(id, std::move(each)); });
            });
            into.nodes.count_built(total);
        } else {
            for (std::size_t part = 0; part < count(); ++part) {
                join_part(part, [&](node_id id, node& each) {
                    into.nodes.build_at(id, std::move(each));
                    into.nodes.count_built(1);
                });
            }
        }
        for (const auto& each : shards_) into.reach.add(each->own.reach);
        stage_.reset();
    }

    void abandon() { stage_.reset(); }

    pool& whole() { return layers_->pool_for(stage_.value_or(0)); }

private:
    template <class>
    friend struct stored;

    static constexpr std::size_t sample_stride = 32;

    struct shard {
        Context search;
        pool own;
        alignas(64) buffer<node_id> arrivals;  // for each node
        buffer<standing> standings;
        buffer<standing> sample;
        buffer<node*> slots;
        std::size_t counted = 0;  // scratch
        best_value lost;

        explicit shard(const Context& leader)
            : search(leader, follower{}),
              own(leader.memory),
              arrivals(leader.memory),
              standings(leader.memory),
              sample(leader.memory),
              slots(leader.memory) {}
    };

    template <class Work>
    void on_each(Work work) {
        team_->each_own([&](std::size_t owner) {
            shards_[owner]->search.follow(*search_, {});
            work(*shards_[owner], owner);
        });
        for (const auto& each : shards_) search_->absorb(each->search, [](auto /*mark*/) {});
    }

    bool store_mail(shard& own, std::span<const ticket> mail, typename Layers::child* batch, node_id first_arrival) {
        auto& nodes = own.own.nodes;
        nodes.make_room(mail.size(), uninterrupted);
        own.arrivals.make_room(mail.size());
        bool others = false;
        const auto fetch = [&](const ticket& next) {
            nodes.prefetch_place(next.place);
            prefetch_whole(batch[next.index]);
        };
        const auto add = [&](const ticket& next) {
            auto& child = batch[next.index];
            if (Layers::stage_of(child) != stage_) {
                others = true;
            } else if (!layers_->was_kept(own.search, child) && own.own.add(std::move(child.fresh), next.place)) {
                own.arrivals.push(first_arrival + next.index);
            }
        };
        pipeline(mail, fetch, [&](const ticket& next) { static_cast<void>(nodes.prefetch_rival(next.place)); }, add);
        return others;
    }

    // A sample tells roughly where the bar will be, so that only a narrow band of candidates need come together.
    // False if it was wrong.
    bool set_bar(bool by_sample) {
        const beam_size& wanted = layers_->size;
        std::optional<standing> upper;
        std::optional<standing> lower;
        if (gather_samples(); by_sample && wanted.quotas.empty()) {
            const std::size_t middle = wanted.width / sample_stride;
            const auto margin = static_cast<std::size_t>(2 * std::sqrt(static_cast<double>(band_.size()))) + count();
            if (middle > margin) upper = bar::nth_best(middle - margin, {band_.begin(), band_.end()});
            lower = bar::nth_best(middle + margin, {band_.begin(), band_.end()});
        }
        team_->each_own([&](std::size_t owner) {
            shard& own = *shards_[owner];
            own.sample.clear();
            own.counted = 0;
            for (const standing& each : own.standings) {
                const bool above = upper && bar::ahead(each, *upper);
                own.counted += above;
                if (!above && !(lower && bar::ahead(*lower, each))) own.sample.push(each);
            }
        });
        gather_samples();
        std::size_t above = 0;
        for (const auto& each : shards_) above += each->counted;
        if (above >= wanted.width || (lower && above + band_.size() <= wanted.width)) return false;
        whole().bar.set({wanted.width - above, wanted.quotas}, {band_.begin(), band_.end()});
        return true;
    }

    void gather_samples() {
        band_.clear();
        for (const auto& each : shards_) {
            for (const standing& one : each->sample) band_.push(one);
        }
    }

    [[nodiscard]] node_id first_arrival(std::size_t part) const {
        return static_cast<node_id>(std::uint64_t{arrived_} * part / count());
    }

    // Calls put(id, node) in order for one stretch of the arrivals.
    template <class Put>
    void join_part(std::size_t part, Put put) {
        const node_id first = first_arrival(part);
        const node_id end = first_arrival(part + 1);
        node** const slots = shards_[part]->slots.begin();
        std::fill_n(slots, end - first, nullptr);
        node_id id = 0;
        for (const auto& each : shards_) {
            const auto& arrivals = each->arrivals;
            auto at =
                static_cast<node_id>(std::lower_bound(arrivals.begin(), arrivals.end(), first) - arrivals.begin());
            for (id += at; at < arrivals.size() && arrivals[at] < end; ++at)
                slots[arrivals[at] - first] = &each->own.nodes[at];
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
    buffer<standing> band_;
    std::optional<std::int64_t> stage_;
    node_id arrived_ = 0;
};

}  // namespace ramify::detail
