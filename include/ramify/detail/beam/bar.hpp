// Which candidates a beam keeps: their order, and the last that has a place, overall and in each niche.
#pragma once

#include <ramify/detail/maybe.hpp>
#include <ramify/detail/objective.hpp>
#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/id_table.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>

namespace ramify::detail {

// After so many layers of one stage, a beam without a depth remembers the keys that it keeps in that stage.
inline constexpr std::size_t long_stage = 16;

// How many states a layer keeps: the best `width`, and then more until each niche has its quota.
struct beam_size {
    std::size_t width = 1;
    std::span<const std::size_t> quotas;

    [[nodiscard]] std::size_t most() const { return std::accumulate(quotas.begin(), quotas.end(), width); }
};

template <class Model>
class beam_bar {
    using value = typename Model::value;
    using score = typename Model::score_type;

public:
    // A candidate's place in the order of selection.
    struct standing {
        score merit;
        value g;
        node_id arrival;
        [[no_unique_address]] only_if<Model::has_niche, std::uint32_t> niche;
    };

    // The stretch of that order in which the bar is expected. Without an end, it goes all the way.
    struct band {
        std::optional<standing> upper;
        std::optional<standing> lower;
    };

    // The user's score, or else the value so far plus the estimate.
    static bool higher(const score& a, const score& b) {
        if constexpr (Model::has_score) {
            return b < a;
        } else {
            return Model::order::better(a, b);
        }
    }

    // Equal scores go to the better value, equal estimates of the total to the deeper state, and the rest to the
    // earlier.
    static constexpr auto ahead = [](const standing& a, const standing& b) {
        if (higher(a.merit, b.merit)) return true;
        if (higher(b.merit, a.merit)) return false;
        using by_value = objective<value, Model::has_score ? Model::sense : maximise>;
        return by_value::better(a.g, b.g) || (!by_value::better(b.g, a.g) && a.arrival < b.arrival);
    };

    explicit beam_bar(meter& memory) : last_kept_(memory) {}

    void clear() { last_kept_.clear(); }

    [[nodiscard]] bool rejects(const standing& candidate) const {
        if (last_kept_.empty()) return false;
        const auto& threshold = last_kept_[std::min<std::size_t>(niche_of(candidate), last_kept_.size() - 1)];
        return threshold && ahead(*threshold, candidate);
    }

    // Reorders the candidates.
    void set(const beam_size& size, std::span<standing> all) {
        last_kept_.clear();
        last_kept_.fill_to(size.quotas.size() + 1);
        last_kept_.back() = nth_best(size.width, all);
        if (last_kept_.back()) share_out(size.quotas, 0, last_kept_.size(), all);
    }

    // The last of the best `count`; nothing if there are no more than that.
    static std::optional<standing> nth_best(std::size_t count, std::span<standing> members) {
        if (members.size() <= count) return std::nullopt;
        const auto nth = members.begin() + static_cast<std::ptrdiff_t>(count - 1);
        std::nth_element(members.begin(), nth, members.end(), ahead);
        return *nth;
    }

private:
    template <class>
    friend struct stored;

    static std::uint32_t niche_of([[maybe_unused]] const standing& each) {
        if constexpr (Model::has_niche) {
            return each.niche;
        } else {
            return 0;
        }
    }

    // Sets the thresholds of the niches from `first` up to `last`, whose members these are. It halves them, so that
    // thousands of niches do not cost a pass each.
    void share_out(std::span<const std::size_t> quotas, std::size_t first, std::size_t last,
                   std::span<standing> members) {
        if (last - first > 1) {
            const std::size_t middle = std::midpoint(first, last);
            const auto split = std::partition(members.begin(), members.end(),
                                              [&](const standing& each) { return niche_of(each) < middle; });
            share_out(quotas, first, middle, {members.begin(), split});
            share_out(quotas, middle, last, {split, members.end()});
        } else if (first < quotas.size()) {
            const auto& overall = last_kept_.back();
            const auto own = quotas[first] > 0 ? nth_best(quotas[first], members) : overall;
            last_kept_[first] = own && ahead(*own, *overall) ? overall : own;
        }
    }

    buffer<std::optional<standing>> last_kept_;  // each niche with a quota has its own; the others share the last
};

}  // namespace ramify::detail
