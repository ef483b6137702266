// The candidates for one layer of a beam. When there are about twice as many as can be kept, the rest are cut, and the
// worst survivor becomes a threshold that turns most newcomers away before they are hashed or copied.
#pragma once

#include <ramify/detail/beam_bar.hpp>
#include <ramify/detail/buffer.hpp>
#include <ramify/detail/node_store.hpp>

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

    explicit beam_pool(meter& memory) : nodes(memory), bar(memory) {}

    void start(Context& search, const Items& items, std::size_t expected, bool depth_matters) {
        search_ = &search;
        nodes.sparing = model::has_score || (model::has_stage && depth_matters);
        nodes.start(items, search.rules.duplicates(), search.rules.dominance(), expected);
        reach = {};
        bar.clear();
    }

    // There must be room. False if a rival replaces it.
    RAMIFY_INLINE bool add(node&& fresh, std::uint64_t place) {
        if (!nodes.add(std::move(fresh), place)) return false;
        reach.add(nodes[nodes.size() - 1].extra.f);
        return true;
    }

    // Drops what has no place in a layer of this size, noting in `lost` what it might have reached.
    void cut(const beam_size& size, buffer<standing>& scratch, typename model::best_value& lost) {
        const auto in_order = [](node_id id) { return id; };
        list(scratch, in_order);
        bar.set(size, {scratch.begin(), scratch.end()});
        keep(bar, lost, in_order, [](node_id /*unused*/) {});
    }

    // Lists the candidates that are alive, and that the bound does not cut.
    template <class ArrivalOf>
    void list(buffer<standing>& all, ArrivalOf arrival_of) {
        all.clear();
        all.make_room(nodes.size());
        for (node_id id = 0; id < nodes.size(); ++id) {
            node& each = nodes[id];
            if (each.dead) continue;
            if (search_->cuts(each.extra.f)) {
                each.dead = 1;
            } else {
                all.push(standing_of(each, arrival_of(id)));
            }
        }
    }

    // Keeps those that clear a bar, and calls kept(old id) for each.
    template <class ArrivalOf, class Kept>
    void keep(const beam_bar<model>& to_clear, typename model::best_value& lost, ArrivalOf arrival_of, Kept kept) {
        nodes.retain([&](const node& each, node_id id) {
            if (each.dead) return false;
            const bool cleared = !to_clear.rejects(standing_of(each, arrival_of(id)));
            cleared ? kept(id) : lost.add(each.extra.f);
            return cleared;
        });
    }

    // Makes the nodes findable again, with room for about `crowd`.
    void reindex(std::size_t crowd) {
        try {
            nodes.reindex(crowd + crowd / 3);
        } catch (const out_of_memory&) {
            nodes.unlink();
            throw;
        }
    }

private:
    static standing standing_of(const node& each, node_id arrival) {
        return {each.extra.merit, each.g, arrival, niche_of(each)};
    }

    static std::uint32_t niche_of([[maybe_unused]] const node& each) {
        if constexpr (model::has_niche) {
            return each.extra.niche;
        } else {
            return 0;
        }
    }

    Context* search_ = nullptr;
};

}  // namespace ramify::detail
