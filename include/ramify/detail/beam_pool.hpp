// The candidates for one layer of a beam. When there are about twice as many as can be kept, the rest are cut, and the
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

    // Equal scores go to the better value, equal estimates of the total to the deeper state, and the rest to the
    // earlier.
    static constexpr auto ahead = [](const standing& a, const standing& b) {
        if (higher(a.merit, b.merit)) return true;
        if (higher(b.merit, a.merit)) return false;
        using by_value = objective<value, model::has_score ? model::sense : maximise>;
        return by_value::better(a.g, b.g) || (!by_value::better(b.g, a.g) && a.id < b.id);
    };

    store nodes;
    typename model::best_value reach;  // the best f that was let in

    explicit beam_pool(meter& memory) : nodes(memory), last_kept_(memory) {}

    void start(Context& search, const Items& items, std::size_t expected, bool depth_matters) {
        search_ = &search;
        nodes.sparing = model::has_score || (model::has_stage && depth_matters);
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
        last_kept_.fill_to(size.quotas.size() + 1);
        if (nodes.size() <= size.width) return;
        for (node_id id = 0; id < nodes.size(); ++id) {
            if (!nodes[id].dead) scratch.push(standing_of(nodes[id], id));
        }
        last_kept_.back() = nth_best(size.width, {scratch.begin(), scratch.end()});
        if (last_kept_.back()) share_out(size.quotas, 0, last_kept_.size(), {scratch.begin(), scratch.end()});
    }

    // Sets the thresholds of the classes from `first` up to `last`, whose members these are. It halves them, so that
    // thousands of niches do not cost a pass each.
    void share_out(std::span<const std::size_t> quotas, std::size_t first, std::size_t last,
                   std::span<standing> members) {
        if (last - first > 1) {
            const std::size_t middle = std::midpoint(first, last);
            const auto split = std::partition(members.begin(), members.end(),
                                              [&](const standing& each) { return niche_of(nodes[each.id]) < middle; });
            share_out(quotas, first, middle, {members.begin(), split});
            share_out(quotas, middle, last, {split, members.end()});
        } else if (first < quotas.size()) {
            const auto& overall = last_kept_.back();
            const auto own = quotas[first] > 0 ? nth_best(quotas[first], members) : overall;
            last_kept_[first] = own && ahead(*own, *overall) ? overall : own;
        }
    }

    // The last of the best `count`; nothing if there are no more than that.
    static std::optional<standing> nth_best(std::size_t count, std::span<standing> members) {
        if (members.size() <= count) return std::nullopt;
        const auto nth = members.begin() + static_cast<std::ptrdiff_t>(count - 1);
        std::nth_element(members.begin(), nth, members.end(), ahead);
        return *nth;
    }

    Context* search_ = nullptr;
    buffer<std::optional<standing>> last_kept_;
};

}  // namespace ramify::detail
