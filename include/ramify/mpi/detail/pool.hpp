// One rank's candidates for a layer of a beam. The width is that of all ranks together: they agree on the worst
// candidate that has a place, which is then a threshold that keeps most later children from being sent at all.
#pragma once

#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/node_store.hpp>
#include <ramify/mpi/detail/lines.hpp>
#include <ramify/mpi/detail/select.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace ramify::detail::distributed {

// A candidate's place in the order of selection.
template <class Score, class Value>
struct standing {
    Score merit;
    Value g;
    node_id id;
    rank_id rank;
};

template <class Context>
class pool {
    using model = typename Context::model_type;
    using value = typename model::value;
    using score = typename model::score_type;

public:
    struct details {
        value f;
        score merit;
        std::uint32_t depth;
        [[no_unique_address]] only_if<model::has_niche, std::uint32_t> niche;
        rank_id sender;
        bool depth_matters;

        // Between equal values the score decides. Under a depth limit, a stage mixes states with unequal futures.
        [[nodiscard]] bool spares(const details& other, bool tie) const {
            return (model::has_stage && depth_matters && depth != other.depth) ||
                   (model::has_score && tie && higher<model>(other.merit, merit));
        }
    };
    using store = node_store<model, details, false>;
    using node = typename store::node;
    using entry = standing<score, value>;

    store nodes;
    typename model::best_value reach;  // the best f that was let in
    std::size_t crowded_at = 0;

    pool(Context& search, channel& ranks, bool depth_matters) : nodes(search.memory), search_(&search), ranks_(&ranks) {
        nodes.sparing = model::has_score || (model::has_stage && depth_matters);
    }

    void start(std::size_t expected, std::size_t crowded) {
        nodes.start(search_->model, search_->rules.duplicates(), search_->rules.dominance(), expected);
        reach = {};
        crowded_at = crowded;
        last_kept_.clear();
    }

    // Whether a newcomer is sure to be cut.
    [[nodiscard]] bool rejects(const score& merit, const value& g, std::uint32_t niche) const {
        if (last_kept_.empty()) return false;
        const auto& threshold = last_kept_[class_of(niche)];
        return threshold && !ahead({merit, g, no_node, 0}, *threshold);
    }

    // On all ranks at once: drops what has no place in the layer, noting in `lost` what it might have reached.
    void cut(std::uint64_t width, std::span<const std::size_t> quotas, buffer<entry>& scratch,
             typename model::best_value& lost) {
        scratch.clear();
        scratch.make_room(nodes.size());
        for (node_id id = 0; id < nodes.size(); ++id) {
            nodes[id].dead = nodes[id].dead || search_->cuts(nodes[id].extra.f);
            if (!nodes[id].dead) scratch.push(entry_of(nodes[id], id));
        }
        set_thresholds(width, quotas, {scratch.begin(), scratch.end()});
        node_id kept = 0;
        nodes.retain(0, nodes.size(), kept, [&](const node& each, node_id id) {
            if (each.dead) return false;
            const auto& threshold = last_kept_[class_of(niche_of(each))];
            if (!threshold || !ahead(*threshold, entry_of(each, id))) return true;
            lost.add(each.extra.f);
            return false;
        });
        nodes.truncate(kept);
    }

    static far_link link_to(const node& each) { return {each.parent, each.ordinal, each.extra.sender}; }

private:
    // Equal scores go to the better value, equal estimates of the total to the deeper state, and the rest to the
    // earlier.
    static constexpr auto ahead = [](const entry& a, const entry& b) {
        if (higher<model>(a.merit, b.merit)) return true;
        if (higher<model>(b.merit, a.merit)) return false;
        using by_value = objective<value, model::has_score ? model::sense : maximise>;
        return by_value::better(a.g, b.g) ||
               (!by_value::better(b.g, a.g) && std::pair(a.id, a.rank) < std::pair(b.id, b.rank));
    };

    [[nodiscard]] entry entry_of(const node& each, node_id id) const {
        return {each.extra.merit, each.g, id, ranks_->rank()};
    }

    static std::uint32_t niche_of([[maybe_unused]] const node& each) {
        if constexpr (model::has_niche) {
            return each.extra.niche;
        } else {
            return 0;
        }
    }

    // Each niche with a quota has a threshold of its own; the others share the last.
    [[nodiscard]] std::size_t class_of(std::uint32_t niche) const {
        return std::min<std::size_t>(niche, last_kept_.size() - 1);
    }

    void set_thresholds(std::uint64_t width, std::span<const std::size_t> quotas, std::span<entry> rest) {
        const std::optional<entry> overall = nth_best(*ranks_, width, rest, ahead);
        last_kept_.assign(quotas.size() + 1, overall);
        if (!overall || quotas.empty()) return;
        const auto niche = [&](const entry& each) { return niche_of(nodes[each.id]); };
        std::ranges::sort(rest, {}, niche);
        for (std::size_t n = 0; n < quotas.size(); ++n) {
            const std::span<entry> members(rest.begin(), std::ranges::upper_bound(rest, n, {}, niche));
            rest = rest.subspan(members.size());
            if (quotas[n] == 0) continue;
            const std::optional<entry> own = nth_best(*ranks_, quotas[n], members, ahead);
            if (!own || ahead(*overall, *own)) last_kept_[n] = own;
        }
    }

    Context* search_;
    channel* ranks_;
    std::vector<std::optional<entry>> last_kept_;
};

}  // namespace ramify::detail::distributed
