// The layer store of bfs for a model with resource(). The children of a layer are only filed by key, and when the
// layer ends, the Pareto front of each key becomes the next layer.
//
// Most such models never return to a key in a later layer, so old labels would prune nothing. Once a key does return,
// labels are remembered from then on, which also ends any cycle.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ramify/detail/containers/word_set.hpp>
#include <ramify/detail/store/layers/label_layers.hpp>
#include <ramify/detail/store/layers/pareto_filter.hpp>
#include <ramify/detail/store/node_store.hpp>
#include <utility>

namespace ramify::detail {

template <class Context>
class front_layers : public label_layers<Context> {
    using base = label_layers<Context>;
    using base::least_to_collect, base::search_;
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;

public:
    using base::layer, base::candidates;
    using typename base::child;

    word_set old_keys;  // the hashes of the keys of earlier layers, until one returns
    std::size_t old_key_count = 0;
    bool keys_return = false;
    node_store<model, nothing<>, false> old_labels;  // since then

    explicit front_layers(memory_budget& memory)
        : base(memory),
          old_keys(memory),
          old_labels(memory),
          keys_(memory),
          index_(memory),
          filter_(memory),
          spare_(memory) {}

    void start(Context& search) {
        this->clear(search);
        old_key_count = 0;
        keys_return = false;

        old_keys.start(0);
        old_labels.start(search.model, search);
        collect_at_ = least_to_collect;
        forget_candidates();
    }

    template <bool Alone, class Work>
    void with_insert(Context& /*search*/, buffer<child>& batch, Work work) const {
        work([&batch](state&& s, const value& g, link from, const value& f)
                 RAMIFY_INLINE { batch.add(std::move(s), g, f, from); });
    }

    void insert(buffer<child>& batch) {
        if (candidates.size() >= thin_out_at_) thin_out();
        require_ids(candidates.size() + batch.size());
        candidates.make_room(batch.size());
        keys_.make_room(batch.size());
        index_.make_room(keys_.size(), batch.size(), [&](node_id group) { return std::optional(keys_[group].hash); });
        filter_.forget();
        for (child& each : batch) {
            const std::uint32_t group = group_of(each.state);
            candidates.push(std::move(each)).group = group;
        }
    }

    bool refill() {
        const std::size_t count = find_fronts();
        this->make_room_for_layer(count);
        if (!keys_return) old_keys.make_room(old_key_count + keys_.size());
        for (std::size_t group = 0; group < keys_.size() && !keys_return; ++group) {
            keys_return = !old_keys.insert(word_set::scramble(keys_[group].hash));
            old_key_count += !keys_return;
        }
        if (keys_return) make_room_to_remember(count);
        for (std::size_t group = 0; group < keys_.size(); ++group) add_front(filter_.front(group));
        forget_candidates();
        return !layer.empty();
    }

    [[nodiscard]] double seconds_to_free() const { return base::seconds_to_free() + old_labels.seconds_to_free(); }

private:
    struct key_entry {
        std::uint64_t hash;
        std::uint32_t candidate;  // one that has the key
    };

    [[nodiscard]] dominance_test<model> test() const { return dominance_test<model>::of(search_->model, *search_); }

    // For the candidate that is about to be added.
    RAMIFY_INLINE std::uint32_t group_of(const state& s) {
        const model& hooks = search_->model;
        const std::uint64_t hash = hooks.hash(s);
        id_table::slot& slot =
            index_.find(hash, [&](node_id group) { return hooks.alike(candidates[keys_[group].candidate].state, s); });
        if (slot == 0) {
            slot = index_.entry(hash, static_cast<node_id>(keys_.size()));
            keys_.add(hash, static_cast<std::uint32_t>(candidates.size()));
        }
        return index_.id_in(slot);
    }

    void forget_candidates() {
        candidates.clear();
        index_.clear(keys_.size());
        keys_.clear();
        filter_.forget();
        thin_out_at_ = std::max(least_to_collect, 6 * layer.size());
    }

    // Returns how many candidates are on them.
    std::size_t find_fronts() {
        filter_.run(candidates, keys_.size(), test());
        std::size_t count = 0;
        for (std::size_t group = 0; group < keys_.size(); ++group) count += filter_.front(group).size();
        return count;
    }

    // Drops the dominated candidates before the layer ends, when there are very many. The outcome is the same.
    [[gnu::noinline]] void thin_out() {
        spare_.clear();
        spare_.make_room(find_fronts());
        for (std::size_t group = 0; group < keys_.size(); ++group) {
            keys_[group].candidate = static_cast<std::uint32_t>(spare_.size());
            for (const auto& each : filter_.front(group)) spare_.push(std::move(candidates[each.label]));
        }
        candidates.swap(spare_);
        spare_.clear();
        filter_.forget();
        thin_out_at_ = std::max(thin_out_at_, 3 * candidates.size());
    }

    // Drops the old labels that have been replaced, whenever their number has doubled.
    void make_room_to_remember(std::size_t count) {
        if (const node_id before = old_labels.size(); before >= collect_at_) {
            const auto* const kept =
                std::remove_if(old_labels.begin(), old_labels.end(), [](const auto& each) { return each.dead != 0; });
            old_labels.nodes.truncate(static_cast<std::size_t>(kept - old_labels.begin()));
            collect_at_ = std::max(least_to_collect, 3 * std::size_t{old_labels.size()});
            if (old_labels.size() < before) old_labels.reindex(before);
        }
        old_labels.make_room(count);
    }

    // The filter compares exactly, so that its outcome does not depend on when it runs. Rounding is allowed for here.
    void add_front(std::span<const typename pareto_filter<model>::point> front) {
        const std::size_t first = layer.size();
        for (const auto& each : front) {
            child& label = candidates[each.label];
            if constexpr (model::has_resource && epsilon_of<value> > 0) {
                if (layer.size() > first && !model::order::improves(label.g, layer.back().g) &&
                    test().counts_hit(false))
                    continue;
            }
            if (keys_return && !old_labels.add({state(label.state), label.g, {}, {}}, keys_[label.group].hash))
                continue;
            this->add_to_layer(label);
        }
    }

    buffer<key_entry> keys_;  // of the candidates
    id_table index_;          // of those
    pareto_filter<model> filter_;
    buffer<child> spare_;
    std::size_t thin_out_at_ = 0;  // candidates
    std::size_t collect_at_ = 0;   // old labels
};

}  // namespace ramify::detail
