// The candidates for one layer of a beam. When there are about twice as many as can be kept, the rest are cut, and the
// worst survivor becomes a threshold that turns most newcomers away before they are hashed or copied.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/engines/beam/resumable_loop.hpp>
#include <ramify/detail/engines/beam/threshold.hpp>
#include <ramify/detail/store/node_store.hpp>
#include <span>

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
    using store_type = node_store<Items, details, false>;
    using node = typename store_type::node;

    using sort_key = typename admission_threshold<model>::sort_key;

    static bool higher(const score& a, const score& b) { return admission_threshold<model>::higher(a, b); }

    store_type store;
    admission_threshold<model> threshold;
    typename model::best_value best_admitted;  // value so far plus bound
    bool crowded = false;                      // it is listed as one that needs cutting
    bool trimmed = false;                      // cut for the last time

    // A pool may be split: then it holds no nodes, and its pieces have for each of theirs its place in the whole.
    std::span<beam_pool* const> pieces;
    buffer<node_id> arrivals;

    // What the steps of a cut find: see cut.hpp.
    buffer<sort_key> listed;
    std::size_t above = 0;
    typename model::best_value lost;

    explicit beam_pool(memory_budget& memory) : store(memory), threshold(memory), arrivals(memory), listed(memory) {}

    void start(Context& search, const Items& items, std::size_t expected, bool depth_matters) {
        search_ = &search;
        store.sparing = model::has_score || (model::has_stage && depth_matters);
        store.start(items, search, expected);
        best_admitted = {};
        threshold.clear();
        pieces = {};
        arrivals.clear();
        crowded = trimmed = false;
    }

    void begin_small() {
        store.nodes.begin_small();
        threshold.last_kept.begin_small();
        listed.begin_small();
    }

    // There must be room. False if another candidate replaces it.
    RAMIFY_INLINE bool add(node&& fresh, std::uint64_t code) {
        if (!store.add(std::move(fresh), code)) return false;
        best_admitted.add(store.end()[-1].extra.f);
        return true;
    }

    // ---- The steps of a cut. Each can be interrupted. ----

    void sample(std::size_t stride, buffer<sort_key>& into) const {
        for (std::size_t at = stride / 2; at < store.size(); at += stride) {
            const auto id = static_cast<node_id>(at);
            if (!store[id].dead && (!model::limited || search_->incumbent.primal.may_be_beaten_from(store[id].extra.f)))
                into.push(sort_key_of(store[id], id));
        }
    }

    void begin_step() {
        loop_.begin(store.size());
        listed.clear();
        above = kept_ = 0;
        lost = {};
        cleared_ = false;
    }

    // Of the live candidates that the bound does not cut, lists those in the band and counts those above it.
    void list(const typename admission_threshold<model>::band& band) {
        run([&](node_id first, node_id end) {
            listed.make_room(end - first);
            for (node_id id = first; id < end; ++id) {
                node& each = store[id];
                if (!each.dead && search_->incumbent.prunes(each.extra.f)) each.dead = 1;
                if (each.dead) continue;
                const sort_key own = sort_key_of(each, id);
                const bool high = band.upper && admission_threshold<model>::ahead(own, *band.upper);
                const bool low = band.lower && admission_threshold<model>::ahead(*band.lower, own);
                above += high;
                if (!(high | low)) listed.push(own);
            }
        });
    }

    // Keeps, in order, the live candidates that the threshold admits. They cannot be found again before reindex().
    void keep(const admission_threshold<model>& to_pass) {
        run([&](node_id first, node_id end) {
            node_id to = kept_;
            for (node_id id = first; id < end; ++id) {
                const bool live = !store[id].dead;
                const bool stays = live && !to_pass.rejects(sort_key_of(store[id], id));
                if (live & !stays) lost.add(store[id].extra.f);
                if (!arrivals.empty()) arrivals[to] = arrivals[id];
                // Copying a small node is cheaper than a branch that cannot be predicted.
                if ((std::is_trivially_copyable_v<node> && sizeof(node) <= 64) || (stays && to != id))
                    store[to] = std::move(store[id]);
                to += stays;
            }
            kept_ = to;
        });
        store.nodes.truncate(kept_);
        if (!arrivals.empty()) arrivals.truncate(kept_);
    }

    // Makes the nodes findable again, with room for about `crowd`.
    void reindex(std::size_t crowd) {
        if (!cleared_) store.clear_index(0, crowd + crowd / 3);
        cleared_ = true;
        run([&](node_id first, node_id end) { store.relink_all(first, end); });
    }

private:
    template <class Work>
    void run(Work work) {
        loop_.run(
            [&](std::size_t first, std::size_t end) { work(static_cast<node_id>(first), static_cast<node_id>(end)); });
    }

    [[nodiscard]] sort_key sort_key_of(const node& each, node_id id) const {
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
    resumable_loop loop_;
    node_id kept_ = 0;
    bool cleared_ = false;
};

}  // namespace ramify::detail
