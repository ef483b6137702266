// Finds which of many labels are not dominated, where a label has a key, a resource and a value. It sorts instead of
// searching:
//
//   1. The labels are grouped by key, in the order in which they came.
//   2. A group falls into runs in which the resource shrinks and the value improves. They are few, because the children
//      of a sorted layer come nearly sorted.
//   3. Runs are merged in pairs, and each merge drops what it finds dominated, until one is left: the Pareto front.
//
// With several resources, a group is sorted so that no label comes before one that dominates it, and is then swept.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/model/resource.hpp>
#include <ramify/detail/model/traits.hpp>
#include <ramify/detail/store/pareto_set.hpp>
#include <span>
#include <utility>

namespace ramify::detail {

template <class Model>
class pareto_filter {
public:
    struct point {
        typename Model::resource_type resource;
        typename Model::value g;
        std::uint32_t label;
    };

    explicit pareto_filter(memory_budget& memory)
        : points_(memory), scratch_(memory), groups_(memory), run_ends_(memory), staircase_(memory) {}

    // Call when the labels have changed.
    void forget() { filtered_ = not_grouped; }

    // Each label has a `state`, a `g` and a `group` below `group_count`. If it is interrupted, call it again.
    void run(const auto& labels, std::size_t group_count, const dominance_test<Model>& test) {
        if (filtered_ == not_grouped) sort_into_groups(labels, group_count, *test.items);
        for (std::size_t done = 0; filtered_ < groups_.size();) {
            done += groups_[filtered_].end - groups_[filtered_].first;
            if constexpr (Model::has_resource) {
                filter(groups_[filtered_], test);
            } else {
                sort_and_sweep(groups_[filtered_], test);
            }
            ++filtered_;
            if (done > 16384) done = 0, allow_interruption();
        }
    }

    // The survivors of a group, with the most resource first. Of equal labels, the first survives.
    [[nodiscard]] std::span<const point> front(std::size_t group) const {
        return {points_.begin() + groups_[group].first, points_.begin() + groups_[group].end};
    }

private:
    static constexpr std::size_t not_grouped = ~std::size_t{0};

    struct range {
        std::uint32_t first;
        std::uint32_t end;
    };

    void sort_into_groups(const auto& labels, std::size_t group_count, const Model& model) {
        groups_.assign_zeros(group_count);
        points_.fill_to(labels.size());
        for (const auto& each : labels) ++groups_[each.group].first;
        std::uint32_t total = 0;
        for (range& each : groups_) {
            each.end = total;
            total += std::exchange(each.first, total);
        }
        for (std::uint32_t i = 0; i < labels.size(); ++i) {
            points_[groups_[labels[i].group].end++] = {model.resource(labels[i].state), labels[i].g, i};
        }
        filtered_ = 0;
    }

    void filter(range& group, const dominance_test<Model>& test) {
        const std::uint32_t count = group.end - group.first;
        if (count < 2 || !test.merging()) return;
        point* const home = points_.begin() + group.first;
        scratch_.fill_to(count);
        run_ends_.fill_to(count);
        std::size_t runs = 0;
        for (std::uint32_t i = 1; i < count; ++i) {
            run_ends_[runs] = i;
            runs += !((home[i].resource < home[i - 1].resource) & Model::order::better(home[i].g, home[i - 1].g));
        }
        run_ends_[runs++] = count;

        point* from = home;
        for (point* to = scratch_.begin(); runs > 1; runs = (runs + 1) / 2, std::swap(from, to)) {
            point* out = to;
            for (std::size_t run = 0, first = 0; run < runs; run += 2) {
                const std::uint32_t middle = run_ends_[run];
                const std::uint32_t end = run_ends_[std::min(run + 1, runs - 1)];
                out = merge({from + first, from + middle}, {from + middle, from + end}, out, test);
                run_ends_[run / 2] = static_cast<std::uint32_t>(out - to);
                first = end;
            }
        }
        if (from != home) std::copy_n(from, run_ends_[0], home);
        group.end = group.first + run_ends_[0];
    }

    // Returns the end of what it has written. Neither the order nor what is dropped can be predicted, so it computes
    // both without branches.
    static point* merge(std::span<const point> early, std::span<const point> late, point* out,
                        const dominance_test<Model>& test) {
        const point *a = early.data(), *const a_end = a + early.size();
        const point *b = late.data(), *const b_end = b + late.size();
        const auto take_next = [&]() RAMIFY_INLINE -> const point& {
            const bool late_first =
                (a->resource < b->resource) | (!(b->resource < a->resource) & Model::order::better(b->g, a->g));
            const point* const next = late_first ? b : a;
            a += !late_first;
            b += late_first;
            return *next;
        };
        const bool dominance = test.dominance->on;
        std::uint64_t duplicates = 0;
        point* const first = out;
        *out = late.empty() ? *a++ : take_next();
        const auto keep_unless_dominated = [&](const point& next) RAMIFY_INLINE {
            const bool duplicate = !(next.resource < out->resource);
            const bool dominated = duplicate | (dominance & !Model::order::better(next.g, out->g));
            duplicates += duplicate;
            out[1] = next;
            out += !dominated;
        };
        while (a != a_end && b != b_end) keep_unless_dominated(take_next());
        while (a != a_end) keep_unless_dominated(*a++);
        while (b != b_end) keep_unless_dominated(*b++);

        if (!test.duplicates->on) duplicates = 0;
        test.duplicates->hits += duplicates;
        test.dominance->hits += early.size() + late.size() - static_cast<std::size_t>(out + 1 - first) - duplicates;
        return out + 1;
    }

    void sort_and_sweep(range& group, const dominance_test<Model>& test) {
        if (!test.merging()) return;
        point* const first = points_.begin() + group.first;
        point* const end = points_.begin() + group.end;
        staircase_.clear();
        staircase_.make_room(group.end - group.first);
        std::sort(first, end, [](const point& a, const point& b) {
            if (b.resource < a.resource || a.resource < b.resource) return b.resource < a.resource;
            return Model::order::better(a.g, b.g) || (!Model::order::better(b.g, a.g) && a.label < b.label);
        });
        point* kept = first;
        for (point* next = first; next != end; ++next) {
            if (kept != first && !(next->resource < kept[-1].resource)) {
                test.counts_hit(true);
            } else if (test.dominance->on && is_dominated({first, kept}, *next)) {
                test.counts_hit(false);
            } else {
                *kept++ = *next;
            }
        }
        group.end = group.first + static_cast<std::uint32_t>(kept - first);
    }

    // No earlier label has less of the first resource. So of two resources only the second is left to compare, and the
    // best value for each amount of it is kept in a staircase: the amounts rise, and the values get worse.
    bool is_dominated([[maybe_unused]] std::span<const point> earlier, const point& next) {
        const auto as_good = [&](const point& other) { return !Model::order::better(next.g, other.g); };
        if constexpr (is_pair_of_amounts<typename Model::resource_type>()) {
            const auto amount = [](const point& each) -> const auto& { return std::get<1>(each.resource); };
            point* above = std::partition_point(staircase_.begin(), staircase_.end(),
                                                [&](const point& step) { return amount(step) < amount(next); });
            if (above != staircase_.end() && as_good(*above)) return true;
            point* const below = std::partition_point(
                staircase_.begin(), above, [&](const point& step) { return Model::order::better(step.g, next.g); });
            above += above != staircase_.end() && !(amount(next) < amount(*above));
            if (below == above) {
                staircase_.push(next);
                std::move_backward(below, staircase_.end() - 1, staircase_.end());
            } else if (above - below > 1) {
                std::move(above, staircase_.end(), below + 1);
                staircase_.truncate(staircase_.size() - static_cast<std::size_t>(above - below - 1));
            }
            *below = next;
            return false;
        } else {
            return std::any_of(earlier.rbegin(), earlier.rend(), [&](const point& other) {
                return as_good(other) && no_less(other.resource, next.resource);
            });
        }
    }

    template <class T>
    static consteval bool is_pair_of_amounts() {
        if constexpr (std::tuple_size_v<T> == 2)
            return !Components<std::tuple_element_t<0, T>> && !Components<std::tuple_element_t<1, T>>;
        return false;
    }

    buffer<point> points_;
    buffer<point> scratch_;
    buffer<range> groups_;  // of the points
    buffer<std::uint32_t> run_ends_;
    buffer<point> staircase_;
    std::size_t filtered_ = not_grouped;  // groups
};

}  // namespace ramify::detail
