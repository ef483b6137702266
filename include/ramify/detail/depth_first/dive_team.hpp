// Depth-first search on many threads.
//
// The open work is a list of branches, in the order in which one thread would search them. Before each round the first
// few are cut in pieces; in the round, threads take them in that order, for some milliseconds at most. So all keep near
// the front, and little is searched that one thread would never have come to. Between rounds one thread has everything
// in hand, so limits, bounds and better solutions need no locks.
#pragma once

#include <ramify/detail/context.hpp>
#include <ramify/detail/depth_first/branch.hpp>
#include <ramify/detail/depth_first/diver.hpp>
#include <ramify/detail/threads/helpers.hpp>
#include <ramify/detail/threads/team.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Context, bool Deepening>
class dive_helpers : public helpers {
public:
    virtual void begin_pass(const typename Context::value& threshold) = 0;

    // Gives an idle leader the first branch. False if there is none.
    virtual bool hand_to(diver<Context, Deepening>& leader) = 0;

    // Has a round with the leader's work, which leaves the leader idle. False if that is not worth it.
    virtual bool share(diver<Context, Deepening>& leader) = 0;

    virtual void add_open(typename Context::model_type::best_value& open) const = 0;
};

template <class Context, bool Deepening>
class dive_team final : public dive_helpers<Context, Deepening> {
    using diver_type = diver<Context, Deepening>;

public:
    dive_team(Context& leader, std::size_t table_size, const typename Context::value& threshold)
        : search_(&leader),
          branches_(leader.memory),
          threshold_(threshold),
          table_size_(table_size),
          memory_(&leader.memory) {}

    void begin_pass(const typename Context::value& threshold) override {
        threshold_ = threshold;
        count_ = 0;
        for (const auto& each : seats_) each->own.begin_pass(threshold);
    }

    bool hand_to(diver_type& leader) override {
        if (count_ == 0) return false;
        leader.exchange_work(branches_[0]);
        drop_finished();
        return true;
    }

    void add_open(typename Context::model_type::best_value& open) const override {
        for (std::size_t i = 0; i < count_; ++i) open.add(branches_[i].stack.back().best_to_here);
    }

    bool share(diver_type& leader) override {
        const bool worth = worth_sharing(leader);
        if (worth) run_round(leader);
        return worth;
    }

private:
    static constexpr std::uint32_t deepest_shared = 1 << 14;
    static constexpr std::size_t spare_bytes = 1 << 20;
    static constexpr std::size_t pieces_each = 4;  // cut for each thread before a round
    static constexpr std::size_t most_each = 64;   // waiting for each thread
    static constexpr double short_round = 100e-6;  // seconds, as are the next two
    static constexpr double long_round = 4e-3;
    static constexpr double before_sharing = 300e-6;

    struct seat {
        alignas(64) alignas(Context) Context search;
        diver_type own;

        explicit seat(const Context& leader) : search(leader, follower{}), own(leader.memory) {}
    };

    // A very deep line costs too much to copy, and so does any line when memory is short.
    [[nodiscard]] bool worth_sharing(const diver_type& leader) const {
        return search_->budget.threads() > 1 && leader.work.depth() <= deepest_shared &&
               (share_eagerly || memory_->room() > spare_bytes * search_->budget.threads());
    }

    void run_round(diver_type& leader) {
        team_.resize(search_->budget.threads());
        leader.exchange_work(insert_at(0));
        if (worked_ >= before_sharing || share_eagerly) cut_front();
        const auto seats =
            static_cast<std::size_t>(std::min<std::uint64_t>({team_.size(), count_, search_->budget.nodes_left()}));
        grow_to(seats_, seats, [&] { return new_seat(); });
        const double began = search_->budget.seconds();
        const double seconds = seats < team_.size() ? short_round : long_round;
        const std::uint64_t nodes = std::min(search_->budget.nodes_left() / seats, share_eagerly ? 3 : shift{}.nodes);
        taken_ = 0;
        wanted_ = 1;
        team_.each(seats, [&](std::size_t index) { work_shift(*seats_[index], {&wanted_, 0, nodes, seconds}); });
        drop_finished();
        for (std::size_t i = 0; i < seats; ++i) {
            diver_type& other = seats_[i]->own;
            search_->absorb(seats_[i]->search, [&](auto mark) { leader.line.take_mark(mark, other.line); });
            if (Deepening) leader.beyond.add(other.beyond);
        }
        worked_ += search_->budget.seconds() - began;
        search_->budget.look_soon();
    }

    std::unique_ptr<seat> new_seat() {
        auto added = std::make_unique<seat>(*search_);
        added->search.follow(*search_, {});
        added->own.start(added->search, table_size_ / team_.size(), seats_.size() + 1);
        added->own.begin_pass(threshold_);
        return added;
    }

    // Whoever stops, for whatever reason, ends the round for all; but not one that came too late for a share.
    void work_shift(seat& at, const shift& turn) {
        at.search.follow(*search_, turn);
        bool worked = false;
        try {
            for (bool free = true; free && !at.search.budget.due() && !at.own.settled(); worked = true) {
                const std::size_t index = taken_++;
                if (index >= count_) break;
                at.own.exchange_work(branches_[index]);
                at.own.dive();
                free = at.own.work.done();
                at.own.exchange_work(branches_[index]);
            }
        } catch (...) {
            wanted_ = 0;
            throw;
        }
        if (worked) wanted_ = 0;
    }

    void cut_front() {
        const std::size_t pieces = 2 * pieces_each;
        for (std::size_t at = 0; at < std::min(count_, pieces_each * team_.size()); ++at) {
            if (branches_[at].depth() > deepest_shared) continue;
            for (std::size_t left = std::min(pieces, branches_[at].stack.size()); left > 1; --left, ++at) {
                if (count_ >= most_each * team_.size() || !search_->budget.may_copy()) return;
                branch<Context>& piece = insert_at(at);
                piece.take_from(branches_[at + 1], branches_[at + 1].stack.size() / left);
            }
        }
    }

    branch<Context>& insert_at(std::size_t index) {
        if (count_ == branches_.size()) branches_.add(*memory_);
        for (std::size_t i = count_++; i > index; --i) branches_[i].swap(branches_[i - 1]);
        branches_[index].stack.clear();
        return branches_[index];
    }

    void drop_finished() {
        std::size_t kept = 0;
        for (std::size_t i = 0; i < count_; ++i) {
            if (!branches_[i].done()) branches_[kept++].swap(branches_[i]);
        }
        count_ = kept;
    }

    Context* search_;
    buffer<branch<Context>> branches_;  // the first `count_`; the others are kept for their memory
    std::size_t count_ = 0;
    std::vector<std::unique_ptr<seat>> seats_;
    typename Context::value threshold_;
    std::size_t table_size_;
    double worked_ = 0;
    meter* memory_;
    std::atomic<std::size_t> taken_ = 0;
    std::atomic<std::size_t> wanted_ = 0;  // 0 ends the round
    team team_;
};

}  // namespace ramify::detail
