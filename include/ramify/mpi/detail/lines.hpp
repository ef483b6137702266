// Lines that cross ranks. Each rank remembers the best that it has seen itself; a line is put together only when it
// is wanted, by following it back from rank to rank and then replaying it.
#pragma once

#include <bit>
#include <ramify/detail/line_checks.hpp>
#include <ramify/detail/replay.hpp>
#include <ramify/mpi/detail/mail.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail::distributed {

// A link whose parent may be on another rank.
struct far_link {
    node_id parent = no_node;
    std::uint32_t ordinal = 0;
    rank_id rank = 0;
};

// The part of a line that lies on one rank, backwards, and where it goes on.
struct leg {
    std::vector<std::uint32_t> choices;
    far_link next;
};

// Every rank gives the same `last`, and gets the line's ordinals. link_of(id) knows the nodes of this rank.
template <class LinkOf>
std::vector<std::uint32_t> choices_of(channel& ranks, far_link last, LinkOf link_of) {
    std::vector<std::uint32_t> choices{last.ordinal};
    while (last.parent != no_node) {
        leg own{{}, last};
        while (own.next.parent != no_node && own.next.rank == ranks.rank()) {
            own.next = link_of(own.next.parent);
            own.choices.push_back(own.next.ordinal);
        }
        const leg walked = std::move(gather(ranks, own)[last.rank]);
        choices.insert(choices.end(), walked.choices.begin(), walked.choices.end());
        last = walked.next;
    }
    std::ranges::reverse(choices);
    return choices;
}

// On all ranks, at the start of each layer: now and then, looks for a cycle that improves the value on a line that
// leads into it. `own` is the end of one such line, if this rank has any.
template <class Context, class LinkOf>
void check_for_cycle(channel& ranks, Context& search, std::size_t layers, std::optional<far_link> own, LinkOf link_of) {
    if (!cycle_check<Context>::needed || layers < 16 || !std::has_single_bit(layers)) return;
    for (const std::optional<far_link>& last : gather(ranks, own)) {
        if (!last) continue;
        cycle_check<Context> check(search);
        return play_choices(search, choices_of(ranks, *last, link_of), check);
    }
}

// The user's score, or else the value so far plus the estimate.
template <class Model>
bool higher(const typename Model::score_type& a, const typename Model::score_type& b) {
    if constexpr (Model::has_score) {
        return b < a;
    } else {
        return Model::order::better(a, b);
    }
}

// A rank's candidate for the best line or the closest. The fields after the first are compared in order.
template <class Value, class Score>
struct contender {
    far_link last;
    std::int64_t stage = 0;
    std::uint32_t depth = 0;
    Value worth{};
    std::optional<Score> merit{};
};

template <class Model, class Score>
class best_claim {
public:
    using type = contender<typename Model::value, Score>;

    std::optional<type> own;

    void offer(type other) {
        if (!own || prevails(other, *own)) own = std::move(other);
    }

    // The best of all ranks.
    [[nodiscard]] std::optional<type> agree(channel& ranks) const {
        best_claim all;
        for (std::optional<type>& each : gather(ranks, own)) {
            if (each) all.offer(std::move(*each));
        }
        return std::move(all.own);
    }

private:
    static bool prevails(const type& a, const type& b) {
        if (a.stage != b.stage || a.depth != b.depth) return std::pair(a.stage, a.depth) > std::pair(b.stage, b.depth);
        if (Model::order::improves(a.worth, b.worth)) return true;
        if (Model::order::improves(b.worth, a.worth)) return false;
        if constexpr (std::same_as<Score, typename Model::score_type>) {
            return a.merit && b.merit && higher<Model>(*a.merit, *b.merit);
        } else {
            return false;
        }
    }
};

// The two lines that a driver keeps track of.
template <class Context, class Score = typename Context::value>
struct claims {
    using model = typename Context::model_type;

    best_claim<model, Score> best;
    best_claim<model, Score> closest;

    // For context::visit.
    void mark(const Context& search, typename Context::mark which, const typename Context::state& s,
              const typename Context::value& g, const typename Context::prospect& ahead, far_link last) {
        if (which == Context::best) {
            best.own = {.last = last, .worth = g};
        } else {
            closest.offer({.last = last, .worth = model::maximising ? g : search.model.estimate(s, ahead)});
        }
    }
};

}  // namespace ramify::detail::distributed
