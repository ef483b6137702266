// The candidates for one layer of a beam. When there are about twice as many as can be kept, the rest are cut, and the
// worst survivor becomes a threshold that turns most newcomers away before they are hashed or copied.
#pragma once

#include <ramify/detail/beam/bar.hpp>
#include <ramify/detail/chore.hpp>
#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/node_store.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ramify::detail {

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

    using standing = typename beam_bar<model>::standing;

    static bool higher(const score& a, const score& b) { return beam_bar<model>::higher(a, b); }

    store nodes;
    beam_bar<model> bar;
    typename model::best_value reach;  // the best f that was let in

    buffer<node_id> arrivals;  // in a piece of a pool: for each node, its place in the order of the whole
    bool trimmed = false;      // cut for the last time

    // What the steps of a cut find: see cut.hpp.
    buffer<standing> listed;
    std::size_t above = 0;
    typename model::best_value lost;

    explicit beam_pool(meter& memory) : nodes(memory), bar(memory), arrivals(memory), listed(memory) {}

    void start(Context& search, const Items& items, std::size_t expected, bool depth_matters) {
        search_ = &search;
        nodes.sparing = model::has_score || (model::has_stage && depth_matters);
        nodes.start(items, search.rules.duplicates(), search.rules.dominance(), expected);
        reach = {};
        bar.clear();
        arrivals.clear();
        trimmed = false;
    }

    // There must be room. False if a rival replaces it.
    RAMIFY_INLINE bool add(node&& fresh, std::uint64_t place) {
        if (!nodes.add(std::move(fresh), place)) return false;
        reach.add(nodes.end()[-1].extra.f);
        return true;
    }

    // ---- The steps of a cut. Each is false if it was interrupted. ----

    void sample(std::size_t stride, buffer<standing>& into) const {
        for (std::size_t at = stride / 2; at < nodes.size(); at += stride) {
            const auto id = static_cast<node_id>(at);
            if (!nodes[id].dead && search_->could_win(nodes[id].extra.f)) into.push(standing_of(nodes[id], id));
        }
    }

    void begin_step() {
        chore_.begin(nodes.size());
        listed.clear();
        above = kept_ = 0;
        lost = {};
        cleared_ = false;
    }

    // Of the live candidates that the bound does not cut, lists those in the band and counts those above it.
    bool list(const typename beam_bar<model>::band& near) {
        return run([&](node_id first, node_id end) {
            listed.make_room(end - first);
            for (node_id id = first; id < end; ++id) {
                node& each = nodes[id];
                if (!each.dead && search_->cuts(each.extra.f)) each.dead = 1;
                if (each.dead) continue;
                const standing own = standing_of(each, id);
                const bool high = near.upper && beam_bar<model>::ahead(own, *near.upper);
                const bool low = near.lower && beam_bar<model>::ahead(*near.lower, own);
                above += high;
                if (!(high | low)) listed.push(own);
            }
        });
    }

    bool keep(const beam_bar<model>& to_clear) {
        const bool done = run([&](node_id first, node_id end) {
            node_id to = kept_;
            nodes.retain(first, end, kept_, [&](const node& each, node_id id) {
                if (each.dead) return false;
                const bool stays = !to_clear.rejects(standing_of(each, id));
                if (!stays) lost.add(each.extra.f);
                if (!arrivals.empty()) arrivals[std::exchange(to, to + stays)] = arrivals[id];
                return stays;
            });
        });
        if (done) nodes.truncate(kept_);
        if (done && !arrivals.empty()) arrivals.truncate(kept_);
        return done;
    }

    // Makes the nodes findable again, with room for about `crowd`.
    bool reindex(std::size_t crowd) {
        if (!cleared_) nodes.clear_index(crowd + crowd / 3);
        cleared_ = true;
        return run([&](node_id first, node_id end) { nodes.relink_all(first, end); });
    }

private:
    template <class Work>
    bool run(Work work) {
        const auto slice = [&](std::size_t first, std::size_t end) {
            work(static_cast<node_id>(first), static_cast<node_id>(end));
        };
        return chore_.run(slice, search_->budget.chore_interruption());
    }

    [[nodiscard]] standing standing_of(const node& each, node_id id) const {
        return {each.extra.merit, each.g, arrivals.empty() ? id : arrivals[id], niche_of(each)};
    }

    static std::uint32_t niche_of([[maybe_unused]] const node& each) {
        if constexpr (model::has_niche) {
            return each.extra.niche;
        } else {
            return 0;
        }
    }

    Context* search_ = nullptr;
    chore chore_;
    node_id kept_ = 0;
    bool cleared_ = false;
};

}  // namespace ramify::detail
