// The tree of a beam's survivors: for each, only how it was reached. Branches that have died out are collected, so
// memory follows the live part of the tree. Other ranks hold the ids, so steps stay where they are and gaps are reused.
#pragma once

#include <ramify/detail/storage/buffer.hpp>
#include <ramify/mpi/detail/lines.hpp>
#include <ramify/mpi/detail/mail.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ramify::detail::distributed {

class trail {
public:
    trail(meter& memory, channel& ranks, mail& post) : steps_(memory), wanted_(memory), ranks_(&ranks), mail_(&post) {}

    [[nodiscard]] far_link operator[](node_id id) const {
        return {steps_[id].parent, steps_[id].ordinal, steps_[id].rank};
    }

    node_id add(far_link from) {
        if (free_ == no_node) {
            if (steps_.size() + 1 >= no_node) throw out_of_memory{};
            steps_.add(no_node, 0U, rank_id{}, false);
            free_ = static_cast<node_id>(steps_.size() - 1);
        }
        const node_id id = std::exchange(free_, steps_[free_].parent);
        steps_[id] = {from.parent, from.ordinal, from.rank, false};
        ++used_;
        return id;
    }

    [[nodiscard]] bool overgrown() const { return used_ >= collect_at_; }

    // Names a line that is still needed, for the next collect().
    void keep(far_link last) {
        if (last.parent != no_node) wanted_.push({last.parent, last.rank});
    }

    // On all ranks at once. It takes a round for each time that the longest line changes rank, so a deep trail may
    // grow more before the next. between_rounds() may throw, and then the steps are still all there.
    void collect(const auto& between_rounds) {
        std::size_t rounds = 0;
        for (bool more = true; more; ++rounds) {
            const bool busy = !wanted_.empty();
            while (!wanted_.empty() && !mail_->full()) follow();
            more = std::ranges::count(mail_->exchange(std::uint8_t{busy}), 1) > 0;
            mail_->deliver([&](letter& from) { wanted_.push({from.take<node_id>(), ranks_->rank()}); });
            between_rounds();
        }
        free_ = no_node;
        used_ = 0;
        for (auto id = static_cast<node_id>(steps_.size()); id-- > 0;) {
            if (std::exchange(steps_[id].marked, false)) {
                ++used_;
            } else {
                steps_[id].parent = std::exchange(free_, id);
            }
        }
        collect_at_ = std::max({least_to_collect, 2 * used_, used_ + 64 * rounds});
    }

private:
    static constexpr std::size_t least_to_collect = 1 << 12;

    struct step {
        node_id parent;  // in a gap, the next gap
        std::uint32_t ordinal;
        rank_id rank;
        bool marked;
    };
    struct place {
        node_id id;
        rank_id rank;
    };

    // Marks a wanted step and its ancestors, as far as they are on this rank.
    void follow() {
        place at = wanted_.back();
        wanted_.pop();
        for (; at.id != no_node && at.rank == ranks_->rank(); at = {steps_[at.id].parent, steps_[at.id].rank}) {
            if (std::exchange(steps_[at.id].marked, true)) return;
        }
        if (at.id != no_node) mail_->post(at.rank, [&](box& into) { into.put(at.id); });
    }

    buffer<step> steps_;
    buffer<place> wanted_;
    channel* ranks_;
    mail* mail_;
    node_id free_ = no_node;
    std::size_t used_ = 0;
    std::size_t collect_at_ = least_to_collect;
};

}  // namespace ramify::detail::distributed
