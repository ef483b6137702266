// Expands a stretch of a layer on many threads, with the outcome that one thread would have had.
//
// A round's parents are cut into parts. Each part has a scout, which runs the engine's ordinary code on a copy of the
// context and changes nothing else. The parts then count in order, up to the first that stopped early: it may have
// found a better solution, which those after it should have known. Since the outcome is always the same, the clock is
// free to decide how long a round is, and whether sharing it pays at all.
#pragma once

#include <ramify/detail/budget.hpp>
#include <ramify/detail/context.hpp>
#include <ramify/detail/handover.hpp>
#include <ramify/detail/team.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace ramify::detail {

// How many parents a round takes, and in how many parts.
class round_planner {
public:
    struct plan {
        std::size_t parents = 0;
        std::size_t parts = 0;  // 0 if one thread should go on alone
    };

    [[gnu::noinline]] plan next(const budget& limits, std::size_t available, std::size_t threads) {
        measure(limits);
        const auto parents = static_cast<std::size_t>(std::min<std::uint64_t>(available, limits.nodes_left()));
        if (share_eagerly) return {parents, std::min(parents, threads)};
        const double all = static_cast<double>(parents) * per_parent_;
        const auto wanted = static_cast<std::size_t>(std::min(all / shortest_part, 1e6));
        const std::size_t parts = std::min({wanted, parents, parts_each * threads});
        if (parts < 2 || worked_ < before_sharing) return {};
        const double fraction = std::min(1.0, longest_round * static_cast<double>(threads) / all);
        return {std::max(parts, static_cast<std::size_t>(fraction * static_cast<double>(parents))), parts};
    }

    // What one part of a shared round took.
    void observe(double seconds, std::size_t parents) {
        if (parents > 0) per_parent_ = (per_parent_ + seconds / static_cast<double>(parents)) / 2;
        last_time_ = -1;
    }

private:
    static constexpr std::size_t parts_each = 8;
    static constexpr double shortest_part = 15e-6;  // seconds, as are the next two
    static constexpr double longest_round = 1e-3;
    static constexpr double before_sharing = 300e-6;

    // What one thread has done since the last plan.
    void measure(const budget& limits) {
        const double now = limits.seconds();
        if (last_time_ >= 0 && now > last_time_ && limits.expanded > last_count_) {
            per_parent_ = (now - last_time_) / static_cast<double>(limits.expanded - last_count_);
            worked_ += now - last_time_;
        }
        last_time_ = now;
        last_count_ = limits.expanded;
    }

    double per_parent_ = 0;
    double worked_ = 0;
    double last_time_ = -1;
    std::uint64_t last_count_ = 0;
};

// Takes out of a batch, from `first` on, the children that are needless.
template <class Child, class Needless>
void drop_from(buffer<Child>& batch, std::size_t first, Needless needless) {
    batch.truncate(
        static_cast<std::size_t>(std::remove_if(batch.begin() + first, batch.end(), needless) - batch.begin()));
}

// A Scout is made from a meter, and has `batch`: the children that it has kept, each with its `place`.
template <class Context, class Scout>
class crew {
public:
    struct part {
        outbox box;
        Context search;
        Scout scout;
        std::size_t next = 0;  // its first parent that is not yet expanded
        std::size_t end = 0;

        explicit part(const Context& leader) : box(leader.memory), search(leader, follower{}), scout(leader.memory) {}
    };

    explicit crew(meter& memory) : mail_(team_, memory) {}

    void start(Context& search) {
        search_ = &search;
        parts_.clear();
        planner_ = {};
        cramped_at_ = 0;
    }

    // Calls visit(scout) for all that have ever had a part.
    template <class Visit>
    void each_scout(Visit visit) {
        for (const auto& each : parts_) visit(each->scout);
    }

    void dismiss() { team_.dismiss(); }
    handover& mail() { return mail_; }

    // The parts of the last round that count.
    [[nodiscard]] std::span<const std::unique_ptr<part>> parts() const { return {parts_.data(), boxes_.size()}; }

    // Whether the next of so many parents should be expanded by share().
    bool worth_sharing(std::size_t available) {
        if (search_->budget.threads() == 1 || cramped_at_ == search_->memory.limit) return false;
        team_.resize(search_->budget.threads());
        plan_ = planner_.next(search_->budget, available, search_->budget.threads());
        return plan_.parts > 0;
    }

    // Runs a round from the parent `next`, and moves that on. scout(part) expands the part's parents until its budget
    // is due, and calls address(). store() returns false if the budget interrupted it before anything was stored;
    // otherwise take(part, mark) is called for each line that a part has marked and the leader should too.
    template <class Run, class Store, class Take>
    bool share(std::size_t& next, Run scout, Store store, Take take) {
        try {
            run_parts(next, scout);
            search_->budget.look_soon();
            if (!store()) return false;
        } catch (const out_of_memory&) {  // one thread needs less, and may yet get further
            cramped_at_ = search_->memory.limit;
            parts_.clear();
            boxes_.clear();
            mail_.release();
            return true;
        }
        for (std::size_t i = 0; i < std::max(boxes_.size(), mail_.owners()); ++i) {
            search_->absorb(parts_[i]->search, [&](auto mark) { take(*parts_[i], mark); });
        }
        next = parts().back()->next;
        return true;
    }

    void address(part& own, bool ranks) const {
        own.box.places.clear();
        own.box.places.make_room(own.scout.batch.size());
        for (const auto& each : own.scout.batch) own.box.places.push(each.place);
        own.box.address(mail_.owners(), ranks);
    }

    // The three steps of a handover. `into` has, beside what handover::enter asks of a table:
    //   size()
    //   outdoes(context, earlier child, later child)
    //   make_room(count)             false if it was interrupted
    //   put(id, child), adopt(count) build an entry past the end, and count those that were built
    //   enter(context, id, place)
    template <class Table>
    bool store(Table into) {
        const std::size_t accepted = mail_.judge(
            boxes_, into.size(), [&](std::size_t owner, std::size_t a, std::size_t i, std::size_t b, std::size_t j) {
                return into.outdoes(parts_[owner]->search, parts_[a]->scout.batch[i], parts_[b]->scout.batch[j]);
            });
        if (!into.make_room(accepted)) return false;
        constexpr bool at_once = std::is_nothrow_move_constructible_v<std::remove_cvref_t<decltype(Scout::batch[0])>>;
        const auto put_part = [&](std::size_t index) {
            part& own = *parts_[index];
            own.box.number();
            for (std::size_t i = 0; i < own.scout.batch.size(); ++i) {
                if (own.box.ids[i] == no_node) continue;
                into.put(own.box.ids[i], own.scout.batch[i]);
                if (!at_once) into.adopt(1);
            }
        };
        if constexpr (at_once) {
            team_.each(boxes_.size(), put_part);
            into.adopt(accepted);
        } else {
            for (std::size_t index = 0; index < boxes_.size(); ++index) put_part(index);
        }
        mail_.enter(boxes_, into, [&](std::size_t owner, node_id id, std::uint64_t place) {
            into.enter(parts_[owner]->search, id, place);
        });
        return true;
    }

private:
    template <class Run>
    void run_parts(std::size_t first, Run& scout) {
        const std::size_t needed =
            std::max(plan_.parts, mail_.owners());  // owners count their hits in a part's context
        while (parts_.size() < needed) parts_.push_back(std::make_unique<part>(*search_));
        boxes_.clear();
        boxes_.reserve(needed);
        wanted_parts_ = plan_.parts;
        team_.each(plan_.parts, [&](std::size_t index) {
            if (index >= wanted_parts_) return;
            part& own = *parts_[index];
            const std::size_t from = own.next = first + plan_.parents * index / plan_.parts;
            own.end = first + plan_.parents * (index + 1) / plan_.parts;
            own.search.follow(*search_, {.wanted = &wanted_parts_, .index = index});
            const double began = own.search.budget.seconds();
            try {
                scout(own);
            } catch (...) {
                wanted_parts_ = 0;
                throw;
            }
            if (own.next < own.end || own.search.solution_is_new) want_no_more_than(index + 1);
            if (index == 0) planner_.observe(own.search.budget.seconds() - began, own.next - from);
        });
        while (boxes_.size() < wanted_parts_) boxes_.push_back(&parts_[boxes_.size()]->box);
        for (std::size_t i = boxes_.size(); i < mail_.owners(); ++i) parts_[i]->search.follow(*search_, {});
    }

    void want_no_more_than(std::size_t count) {
        for (std::size_t now = wanted_parts_; count < now && !wanted_parts_.compare_exchange_weak(now, count);) {
        }
    }

    Context* search_ = nullptr;
    team team_;
    handover mail_;
    round_planner planner_;
    round_planner::plan plan_;
    std::vector<std::unique_ptr<part>> parts_;
    std::vector<outbox*> boxes_;  // of the parts that count
    std::atomic<std::size_t> wanted_parts_ = 0;
    std::size_t cramped_at_ = 0;  // the memory limit under which a round failed
};

}  // namespace ramify::detail
