// Which candidates a beam keeps: their order, and the last that has a place, overall and in each niche.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/id_table.hpp>
#include <ramify/detail/model/objective.hpp>
#include <ramify/detail/model/optional.hpp>

#include <algorithm>
#include <concepts>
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

template <class Model>
class admission_threshold {
    using value = typename Model::value;
    using score = typename Model::score_type;

public:
    // A candidate's place in the order of selection.
    struct sort_key {
        score merit;
        value g;
        node_id arrival;
        [[no_unique_address]] only_if<Model::has_niche, std::uint32_t> niche;

        // As much as decides the order. Shards compare keys, and a score may be more than plain data.
        void save(auto& out) const { out(merit, g, arrival); }
        void load(auto& in) { in(merit, g, arrival); }
    };

    // The stretch of that order in which the threshold is expected. Without an end, it goes all the way.
    struct band {
        std::optional<sort_key> upper;
        std::optional<sort_key> lower;
    };

    // The user's score, or else the value so far plus the estimate.
    static bool higher(const score& a, const score& b) {
        if constexpr (Model::has_score) {
            return b < a;
        } else {
            return objective<score, Model::sense>::better(a, b);
        }
    }

    // Equal scores and equal fractional totals go to the better value, and equal whole totals to the deeper state.
    // The earlier arrival wins what is still tied.
    static constexpr auto ahead = [](const sort_key& a, const sort_key& b) {
        if (higher(a.merit, b.merit)) return true;
        if (higher(b.merit, a.merit)) return false;
        using by_value = objective<value, Model::has_score || Model::has_fractions ? Model::sense : maximise>;
        return by_value::better(a.g, b.g) || (!by_value::better(b.g, a.g) && b.arrival > a.arrival);
    };

    buffer<std::optional<sort_key>> last_kept;  // each niche with a quota has its own; the others share the last

    explicit admission_threshold(memory_budget& memory) : last_kept(memory) {}

    void clear() { last_kept.clear(); }

    [[nodiscard]] bool rejects(const sort_key& candidate) const {
        if (last_kept.empty()) return false;
        const auto& threshold = last_kept[std::min<std::size_t>(niche_of(candidate), last_kept.size() - 1)];
        return threshold && ahead(*threshold, candidate);
    }

    // Reorders the candidates.
    void set(const beam_size& size, std::span<sort_key> all) { set(size, all, nth_best); }

    // The same with another function in place of nth_best.
    template <std::invocable<std::size_t, std::span<sort_key>> Select>
    void set(const beam_size& size, std::span<sort_key> all, Select select) {
        last_kept.clear();
        last_kept.fill_to(size.quotas.size() + 1);
        last_kept.back() = select(size.width, all);
        if (last_kept.back()) share_out(size.quotas, 0, last_kept.size(), all, select);
    }

    // The last of the best `count`; nothing if there are no more than that.
    static std::optional<sort_key> nth_best(std::size_t count, std::span<sort_key> members) {
        if (members.size() <= count) return std::nullopt;
        const auto nth = members.begin() + static_cast<std::ptrdiff_t>(count - 1);
        std::nth_element(members.begin(), nth, members.end(), ahead);
        return *nth;
    }

private:
    static std::uint32_t niche_of([[maybe_unused]] const sort_key& each) {
        if constexpr (Model::has_niche) {
            return each.niche;
        } else {
            return 0;
        }
    }

    // Sets the thresholds of the niches from `first` up to `last`, whose members these are. It halves them, so that
    // thousands of niches do not cost a pass each.
    void share_out(std::span<const std::size_t> quotas, std::size_t first, std::size_t last,
                   std::span<sort_key> members, auto select) {
        if (last - first > 1) {
            const std::size_t middle = std::midpoint(first, last);
            const auto split = std::partition(members.begin(), members.end(),
                                              [&](const sort_key& each) { return niche_of(each) < middle; });
            share_out(quotas, first, middle, {members.begin(), split}, select);
            share_out(quotas, middle, last, {split, members.end()}, select);
        } else if (first < quotas.size()) {
            const auto& overall = last_kept.back();
            const auto own = quotas[first] > 0 ? select(quotas[first], members) : overall;
            last_kept[first] = own && ahead(*own, *overall) ? overall : own;
        }
    }
};

}  // namespace ramify::detail
