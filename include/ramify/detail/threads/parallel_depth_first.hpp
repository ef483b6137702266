// Depth-first search on many threads.
//
// The open work is a list of branches, in the order in which one thread would search them. Before each round the first
// few are cut in pieces; in the round, workers take them in that order, for some milliseconds at most. So all keep near
// the front, and little is searched that one thread would never have come to. Between rounds one thread has everything
// in hand, so limits, bounds and better solutions need no locks.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ramify/detail/engines/depth_first/passes.hpp>
#include <ramify/detail/run/spec.hpp>
#include <ramify/detail/threads/thread_pool.hpp>
#include <vector>

namespace ramify::detail {

template <class Engine>
class parallel_depth_first final : public executor {
    using context_type = typename Engine::context_type;

public:
    parallel_depth_first(Engine& engine, const sharing_policy& policy)
        : engine_(&engine), search_(&engine.search()), policy_(policy) {}

    bool advance() override {
        return engine_->advance([this] { worth_sharing() ? run_round() : engine_->dive.run(); });
    }

private:
    static constexpr std::uint32_t deepest_shared = 1 << 14;
    static constexpr std::size_t pieces_each = 4;  // cut for each thread before a round
    static constexpr std::size_t most_each = 64;   // waiting for each thread
    static constexpr double short_round = 100e-6;  // seconds, while some thread has nothing to do

    struct worker {
        alignas(64) alignas(context_type) context_type search;
        marked_lines<context_type> marks;
        typename Engine::worker own;

        explicit worker(const context_type& main)
            : search(main.model, main.memory), marks(main.memory), own(main.memory, marks) {}
    };

    // A very deep line costs too much to copy, and so does any line when memory is short.
    [[nodiscard]] bool worth_sharing() const {
        const unsigned threads = search_->limits.threads();
        return threads > 1 && engine_->dive.work.depth() <= deepest_shared &&
               search_->memory.room() > policy_.spare_bytes * threads;
    }

    void run_round() {
        auto& waiting = engine_->waiting;
        limits& run = search_->limits;
        pool_.resize(run.threads());
        engine_->dive.exchange_work(waiting.insert_at(0));
        if (worked_ >= policy_.after) cut_front();
        const auto count =
            static_cast<std::size_t>(std::min<std::uint64_t>({pool_.size(), waiting.size(), run.nodes_left()}));
        grow_to(workers_, count, [&] { return new_worker(); });

        const double began = run.seconds();
        const double seconds =
            count < pool_.size() ? std::min(short_round, policy_.longest_round) : policy_.longest_round;
        const time_slice slice{&workers_wanted_, 0, run.nodes_left() / count, seconds};
        taken_ = 0;
        workers_wanted_ = 1;
        try {
            pool_.for_each(count, [&](std::size_t index) { work(*workers_[index], slice); });
        } catch (const interruption&) {
            gather(count);
            throw;
        }
        gather(count);
        worked_ += run.seconds() - began;
        run.look_soon();
    }

    std::unique_ptr<worker> new_worker() {
        auto added = std::make_unique<worker>(*search_);
        added->search.follow(*search_, {});
        added->marks.clear();
        added->own.start(added->search, engine_->dive.table_size() / pool_.size(), workers_.size() + 2);
        return added;
    }

    // Searches waiting branches in turn. A worker that has had one ends the round for all when it stops.
    void work(worker& at, const time_slice& slice) {
        at.search.follow(*search_, slice);
        const interruptible_scope scope(&at.search.limits);
        if (at.own.passes != engine_->dive.passes) at.own.begin_pass(engine_->dive.threshold);
        at.own.passes = engine_->dive.passes;
        bool worked = false;
        for (bool free = true; free && !at.search.limits.due(); worked = true) {
            const std::size_t index = taken_++;
            if (index >= engine_->waiting.size()) break;
            at.own.exchange_work(engine_->waiting[index]);
            try {
                at.own.run();
            } catch (...) {
                at.own.exchange_work(engine_->waiting[index]);
                workers_wanted_ = 0;
                throw;
            }
            free = at.own.work.done();
            at.own.exchange_work(engine_->waiting[index]);
        }
        if (worked) workers_wanted_ = 0;
    }

    void gather(std::size_t count) {
        engine_->waiting.drop_finished();
        for (std::size_t i = 0; i < count; ++i) {
            engine_->dive.beyond.add(workers_[i]->own.beyond);
            search_->absorb(workers_[i]->search,
                            [&](line_kind kind) { engine_->marks.take(kind, workers_[i]->marks); });
        }
    }

    void cut_front() {
        auto& waiting = engine_->waiting;
        for (std::size_t at = 0; at < std::min(waiting.size(), pieces_each * pool_.size()); ++at) {
            if (waiting[at].depth() > deepest_shared) continue;
            for (std::size_t left = std::min(2 * pieces_each, waiting[at].stack.size()); left > 1; --left, ++at) {
                if (waiting.size() >= most_each * pool_.size() || search_->limits.reached()) return;
                auto& piece = waiting.insert_at(at);
                piece.take_from(waiting[at + 1], waiting[at + 1].stack.size() / left);
            }
        }
    }

    Engine* engine_;
    context_type* search_;
    sharing_policy policy_;
    std::vector<std::unique_ptr<worker>> workers_;
    double worked_ = 0;  // seconds
    std::atomic<std::size_t> taken_ = 0;
    std::atomic<std::size_t> workers_wanted_ = 0;  // 0 ends the round
    thread_pool pool_;
};

}  // namespace ramify::detail
