// The candidates for one layer of a beam. Whenever there are twice as many as can be kept, the rest are cut, and the
// worst survivor becomes a threshold that turns most newcomers away before they are hashed or copied.
#pragma once

#include <ramify/detail/buffer.hpp>
#include <ramify/detail/node_store.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>

namespace ramify::detail {

// How many states a layer keeps: the best `width`, and then more until each niche has its quota.
struct beam_size {
    std::size_t width = 1;
    std::span<const std::size_t> quotas;

    [[nodiscard]] std::size_t most() const { return std::accumulate(quotas.begin(), quotas.end(), width); }
};

template <class Context, class Items>
class beam_pool {
    using model = typename Context::model_type;
    using value = typename model::value;
    using score = typename model::score_type;

public:
    struct details {
        value f;
        score merit;
        std::uint32_t depth;
        [[no_unique_address]] only_if<model::has_niche, std::uint32_t> niche;
        [[no_unique_address]] only_if<model::has_stage, bool, 1> depth_matters;

        // Between equal values the score decides. Under a depth limit, a stage mixes states with unequal futures.
        [[nodiscard]] bool spares(const details& other, bool tie) const {
            if constexpr (model::has_stage) {
                if (depth_matters && depth != other.depth) return true;
            }
            return model::has_score && tie && higher(other.merit, merit);
        }
    };
    using store = node_store<Items, details, false>;
    using node = typename store::node;

    // A candidate's place in the order of selection.
    struct standing {
        score merit;
        value g;
        node_id id;
    };

    // The user's score, or else the value so far plus the estimate.
    static bool higher(const score& a, const score& b) {
        if constexpr (model::has_score) {
            return b < a;
        } else {
            return model::order::better(a, b);
        }
    }

    // Ties go to the deeper state, and then to the earlier.
    static constexpr auto ahead = [](const standing& a, const standing& b) {
        if (higher(a.merit, b.merit)) return true;
        if (higher(b.merit, a.merit)) return false;
        return b.g < a.g || (!(a.g < b.g) && a.id < b.id);
    };

    store nodes;
    typename model::best_value reach;  // the best f that was let in

    explicit beam_pool(meter& memory) : nodes(memory), last_kept_(memory) {}

    void start(Context& search, const Items& items, std::size_t expected) {
        search_ = &search;
        nodes.start(items, search.rules.duplicates(), search.rules.dominance(), expected);
        reach = {};
        last_kept_.clear();
    }

    // Whether a newcomer is sure to be cut.
    [[nodiscard]] bool rejects(const score& merit, const value& g, std::uint32_t niche) const {
        if (last_kept_.empty()) return false;
        const auto& threshold = last_kept_[class_of(niche)];
        return threshold && !ahead({merit, g, no_node}, *threshold);
    }

    // Drops what has no place in a layer of this size, noting in `lost` what it might have reached.
    void cut(const beam_size& size, buffer<standing>& scratch, typename model::best_value& lost) {
        for (node& each : nodes) each.dead = each.dead || search_->cuts(each.extra.f);
        set_thresholds(size, scratch);
        nodes.retain([&](const node& each, node_id id) {
            if (each.dead) return false;
            const auto& threshold = last_kept_[class_of(niche_of(each))];
            if (!threshold || !ahead(*threshold, standing_of(each, id))) return true;
            lost.add(each.extra.f);
            return false;
        });
    }

    static standing standing_of(const node& each, node_id id) { return {each.extra.merit, each.g, id}; }

private:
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

    void set_thresholds(const beam_size& size, buffer<standing>& scratch) {
        scratch.clear();
        scratch.make_room(nodes.size());
        last_kept_.clear();
        last_kept_.make_room(size.quotas.size() + 1);
        const auto overall = nth_best(size.width, scratch, [](const node& /*unused*/) { return true; });
        for (std::uint32_t niche = 0; niche < size.quotas.size(); ++niche) {
            auto threshold = overall;
            if (overall && size.quotas[niche] > 0) {
                threshold =
                    nth_best(size.quotas[niche], scratch, [&](const node& each) { return niche_of(each) == niche; });
                if (threshold && ahead(*threshold, *overall)) threshold = overall;
            }
            last_kept_.push(threshold);
        }
        last_kept_.push(overall);
    }

    // The last of the best `count` live nodes among `members`; nothing if there are no more than that.
    template <class Members>
    std::optional<standing> nth_best(std::size_t count, buffer<standing>& scratch, Members members) {
        if (nodes.size() <= count) return std::nullopt;
        scratch.clear();
        for (node_id id = 0; id < nodes.size(); ++id) {
            if (!nodes[id].dead && members(nodes[id])) scratch.push(standing_of(nodes[id], id));
        }
        if (scratch.size() <= count) return std::nullopt;
        std::nth_element(scratch.begin(), scratch.begin() + (count - 1), scratch.end(), ahead);
        return scratch[count - 1];
    }

    Context* search_ = nullptr;
    buffer<std::optional<standing>> last_kept_;
};

}  // namespace ramify::detail
