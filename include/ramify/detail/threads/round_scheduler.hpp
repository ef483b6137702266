// Expands a stretch of a layer on many threads, with the outcome that one thread would have had.
//
// A round's parents are cut into parts. Each part has a worker, which runs the engine's ordinary code on a copy of the
// context and changes nothing else. The parts then count in order, up to the first that stopped early: it may have
// found a better solution, which those after it should have known. Since the outcome is always the same, the clock is
// free to decide how long a round is, and whether sharing it pays at all.
#pragma once

#include <ramify/detail/run/context.hpp>
#include <ramify/detail/run/limits.hpp>
#include <ramify/detail/run/spec.hpp>
#include <ramify/detail/threads/send_buffers.hpp>
#include <ramify/detail/threads/thread_pool.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace ramify::detail {

// How many parents a round takes, and in how many parts.
class round_planner {
public:
    struct plan {
        std::size_t parents = 0;
        std::size_t parts = 0;  // 0 if one thread should go on alone
    };

    explicit round_planner(const sharing_policy& policy) : policy_(policy) {}

    [[gnu::noinline]] plan next(const limits& run, std::size_t available, std::size_t threads, bool anyway) {
        measure(run);
        const auto parents = static_cast<std::size_t>(std::min<std::uint64_t>(available, run.nodes_left()));
        const double all = static_cast<double>(parents) * per_parent_;
        const auto wanted =
            static_cast<std::size_t>(all < 1e6 * policy_.shortest_task ? all / policy_.shortest_task : 1e6);
        const std::size_t parts =
            std::min({std::max<std::size_t>(wanted, 1), parents, std::max(fewest_parts, 2 * threads)});
        if (!anyway && (parts < 2 || worked_ < policy_.after)) return {};
        const double longest = longest_round * static_cast<double>(threads);
        const double fraction = longest / std::max(all, longest);
        return {std::max(parts, static_cast<std::size_t>(fraction * static_cast<double>(parents))), parts};
    }

    [[nodiscard]] double seconds_per_parent() const { return per_parent_; }

    // Updates the time for a parent from what one part of a shared round took.
    void observe(double seconds, std::size_t parents) {
        if (parents > 0) per_parent_ = (per_parent_ + seconds / static_cast<double>(parents)) / 2;
        last_time_ = -1;
    }

private:
    static constexpr std::size_t fewest_parts = 16;  // in a full round; more would balance better, and cost more
    static constexpr double longest_round = 400e-6;  // seconds

    // Updates the time for a parent from what one thread has done alone since the last plan.
    void measure(const limits& run) {
        const double now = run.seconds();
        if (last_time_ >= 0 && now > last_time_ && run.expanded > last_count_) {
            per_parent_ = (now - last_time_) / static_cast<double>(run.expanded - last_count_);
            worked_ += now - last_time_;
        }
        last_time_ = now;
        last_count_ = run.expanded;
    }

    sharing_policy policy_;
    double per_parent_ = 0;
    double worked_ = 0;
    double last_time_ = -1;
    std::uint64_t last_count_ = 0;
};

// A Worker is made from a memory budget, and has `batch`: the children that it has kept, each with its `code` if they
// go to owners.
template <class Context, class Worker>
class round_scheduler {
public:
    struct part {
        send_buffers sent;
        Context search;
        Worker worker;
        std::size_t next = 0;  // its first parent that is not yet expanded
        std::size_t end = 0;

        explicit part(const Context& main) : sent(main.memory), search(main.model, main.memory), worker(main.memory) {}
    };

    round_scheduler(Context& main, const sharing_policy& policy) : search_(&main), planner_(policy) {}

    // Calls visit(worker) for all that have ever had a part.
    template <class Visit>
    void each_worker(Visit visit) {
        for (const auto& each : parts_) visit(each->worker);
    }

    thread_pool& threads() { return pool_; }
    [[nodiscard]] double seconds_per_parent() const { return planner_.seconds_per_parent(); }

    // The parts of the last round that count, their children, and the context in which an owner counts its hits.
    [[nodiscard]] std::span<const std::unique_ptr<part>> parts() const { return {parts_.data(), counting_}; }
    auto& batch(std::size_t index) { return parts_[index]->worker.batch; }
    Context& context_of(std::size_t owner) { return parts_[owner]->search; }

    // Plans a round over the `available` parents, and returns whether share() should run it. With `anyway`, it need not
    // be faster than one thread.
    bool worth_sharing(std::size_t available, bool anyway = false) {
        if (search_->limits.threads() == 1 || failed_at_limit_ == search_->memory.limit) return false;
        pool_.resize(search_->limits.threads());
        plan_ = planner_.next(search_->limits, available, pool_.size(), anyway);
        return plan_.parts > 0;
    }

    // Runs a round from the parent `next`, and moves that on. Owners are `scattered` or not, as in hash_range.hpp.
    //   begin(part)        makes its worker ready
    //   expand(part)       expands some of its parents, from `part.next` on, into the worker's batch
    //   store()            stores the batches; if that is interrupted, the round does not count
    template <class Begin, class Expand, class Store>
    void share(std::size_t& next, bool scattered, Begin begin, Expand expand, Store store) {
        const auto run = [&](part& own) {
            own.sent.open(pool_.size(), scattered);
            own.worker.batch.clear();
            begin(own);
            while (own.next < own.end && !own.search.limits.due()) {
                [[maybe_unused]] const std::size_t first = own.worker.batch.size();
                expand(own);
                if constexpr (requires { own.worker.batch[0].code; }) own.sent.send_from(own.worker.batch, first);
            }
        };
        try {
            run_parts(next, run);
            search_->limits.look_soon();
            store();
        } catch (const out_of_memory&) {  // one thread needs less, and may yet get further
            failed_at_limit_ = search_->memory.limit;
            parts_.clear();
            return;
        }
        for (std::size_t i = 0; i < std::max(counting_, pool_.size()); ++i) search_->absorb(parts_[i]->search);
        next = parts().back()->next;
    }

private:
    template <class Run>
    void run_parts(std::size_t first, const Run& run) {
        grow_to(parts_, std::max(plan_.parts, pool_.size()), [&] { return std::make_unique<part>(*search_); });
        wanted_parts_ = plan_.parts;
        pool_.for_each(plan_.parts, [&](std::size_t index) {
            part& own = *parts_[index];
            const std::size_t from = own.next = first + plan_.parents * index / plan_.parts;
            own.end = first + plan_.parents * (index + 1) / plan_.parts;
            own.search.follow(*search_, {.workers_wanted = &wanted_parts_, .index = index});
            const double began = own.search.limits.seconds();
            try {
                run(own);
            } catch (...) {
                wanted_parts_ = 0;
                throw;
            }
            if (own.next < own.end || own.search.incumbent.is_new[best_line]) want_no_more_than(index + 1);
            if (index == 0) planner_.observe(own.search.limits.seconds() - began, own.next - from);
        });
        counting_ = wanted_parts_;
        for (std::size_t owner = counting_; owner < pool_.size(); ++owner) context_of(owner).follow(*search_, {});
    }

    void want_no_more_than(std::size_t count) {
        for (std::size_t now = wanted_parts_; count < now && !wanted_parts_.compare_exchange_weak(now, count);) {
        }
    }

    Context* search_;
    thread_pool pool_;
    round_planner planner_;
    round_planner::plan plan_;
    std::vector<std::unique_ptr<part>> parts_;
    std::size_t counting_ = 0;
    std::atomic<std::size_t> wanted_parts_ = 0;
    std::size_t failed_at_limit_ = 0;  // the memory limit under which a round failed
};

}  // namespace ramify::detail
