// explore for edges that are all worth 1, as in detail/explore/flood.hpp: the array of states is the queue. When only
// counts are kept, nothing but the state travels, and under rank() or with small keys only the newest layers are kept.
#pragma once

#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/id_table.hpp>
#include <ramify/detail/storage/node_store.hpp>
#include <ramify/detail/storage/word_set.hpp>
#include <ramify/mpi/detail/crew.hpp>
#include <ramify/mpi/detail/dealt_bits.hpp>
#include <ramify/mpi/detail/lines.hpp>
#include <ramify/settings.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail::distributed {

template <class Context>
class flood {
    using model = typename Context::model_type;
    using state = typename model::state;
    static constexpr bool small_keys = WordKey<typename model::stored_key>;

public:
    explicit flood(crew<Context>& all)
        : crew_(all),
          search_(all.search),
          states_(search_.memory),
          links_(search_.memory),
          senders_(search_.memory),
          batch_(search_.memory),
          layer_ends_(search_.memory),
          bits_(search_.memory, all.ranks),
          words_(search_.memory),
          index_(search_.memory) {}

    void run(const explore_settings& settings) {
        choose_table(settings);
        if (settings.radius < 0) return;
        crew_.take_starts(*this, [&](std::uint32_t i) { send(search_.model.start(i), {no_node, i}); });
        while (depth() + 2 <= settings.radius && take_layer()) {
        }
    }

    [[nodiscard]] std::vector<std::uint64_t> layers() const {
        std::vector<std::uint64_t> counts;
        std::uint64_t before = 0;
        for (const std::uint64_t end : layer_ends_) counts.push_back(end - std::exchange(before, end));
        counts.push_back(size() - before);
        return counts;
    }

    // ---- For the crew ----

    static typename model::best_value open() { return {}; }

    RAMIFY_INLINE void receive(letter& from) {
        state s = from.take_state(search_.model);
        const link way = paths_ ? from.take<link>() : link{};
        const std::uint64_t place = place_of(s);
        batch_.add(std::move(s), place, way, from.sender());
        if (batch_.size() >= batch_size) store();
    }

    void store() {
        make_room(batch_.size(), crew_.interruption());
        const std::uint64_t before = size();
        if (table_ == table::ids && index_.large()) {
            for (const waiting& each : batch_) prefetch(states_.begin() + index_.likely_id(each.place));
        }
        for (waiting& each : batch_) {
            if (!claim(each)) continue;
            if (model::has_unrank && bits_.keeping()) {
                ++dropped_;
                continue;
            }
            states_.push(std::move(each.s));
            if (!paths_) continue;
            links_.push(each.from);
            senders_.push(each.sender);
        }
        search_.rules.duplicates().hits += batch_.size() - (size() - before);
        batch_.clear();
    }

    // ---- This rank's part of the table ----

    [[nodiscard]] node_id id_count() const { return static_cast<node_id>(states_.size()); }
    static bool listed(node_id /*unused*/) { return true; }
    [[nodiscard]] const state& state_of(node_id id) const { return states_[id]; }
    [[nodiscard]] far_link link_of(node_id id) const { return {links_[id].parent, links_[id].ordinal, senders_[id]}; }

    [[nodiscard]] int value_at(node_id id) const {
        return static_cast<int>(std::upper_bound(layer_ends_.begin(), layer_ends_.end(), id) - layer_ends_.begin());
    }

    node_id find(const state& s) {
        if (states_.empty()) return no_node;
        make_room(0, uninterrupted);
        const id_table::slot slot = slot_for(s, search_.model.hash(s));
        return slot == 0 ? no_node : index_.id_in(slot);
    }

private:
    enum class table { none, bits, words, ids };

    struct waiting {
        state s;
        std::uint64_t place;  // in whichever table is used
        link from;
        rank_id sender;
    };

    [[nodiscard]] std::uint64_t size() const { return dropped_ + states_.size(); }
    [[nodiscard]] int depth() const { return static_cast<int>(layer_ends_.size()) - 1; }

    // All ranks choose alike, since the choice decides who owns a state.
    void choose_table(const explore_settings& settings) {
        const std::size_t parts = crew_.ranks.size();
        const bool counting = settings.keep == keep::counts;
        paths_ = settings.keep == keep::paths;
        table_ = !search_.rules.duplicates().on ? table::none : counting && small_keys ? table::words : table::ids;
        if constexpr (model::has_rank) {
            rank_count_ = search_.model.ranks();
            const std::uint64_t affordable = std::min<std::uint64_t>(std::uint64_t{8} << 30, crew_.least_memory / 4);
            if (counting && table_ != table::none && rank_count_ / parts / 8 <= affordable) table_ = table::bits;
        }
        forgets_ = counting && table_ != table::ids;
        const std::size_t expected = std::min(
            {settings.reserve / parts, search_.memory.limit / 4 / (sizeof(state) + 8), id_table::most_ids / 4});
        index_.clear(expected);
        if (table_ == table::words) words_.start(expected);
        if (table_ == table::bits) bits_.start(rank_count_);
        if constexpr (model::has_rank) search_.model.watch_ranks();
    }

    // False if no rank had a state left.
    bool take_layer() {
        if (forgets_ && first_ > 0) {
            std::move(states_.begin() + first_, states_.end(), states_.begin());
            states_.truncate(states_.size() - first_);
            dropped_ += std::exchange(first_, 0);
        }
        const std::size_t first = std::exchange(first_, states_.size());
        const std::size_t count = size() - (layer_ends_.empty() ? 0 : layer_ends_.back());
        [[maybe_unused]] const bool in_bits = bits_.keeping();
        layer_ends_.push(size());
        if (model::has_unrank && table_ == table::bits) bits_.begin_layer(count);
        return crew_.take_layer(*this, count, [&](std::size_t i) {
            if constexpr (model::has_unrank) {
                if (in_bits) return expand(search_.model.unrank(bits_.take()), no_node);
            }
            expand(states_[first + i], static_cast<node_id>(first + i));
        });
    }

    [[gnu::flatten]] void expand(const state& s, node_id id) {
        ++search_.budget.expanded;
        search_.rules.children(s, depth(), [&](state&& child, int, const auto&, auto ordinal) RAMIFY_INLINE {
            send(child, {id, ordinal});
        });
    }

    RAMIFY_INLINE void send(const state& s, link from) {
        paths_ ? crew_.send(owner(s), s, from) : crew_.send(owner(s), s);
    }

    [[nodiscard]] RAMIFY_INLINE rank_id owner(const state& s) const {
        if constexpr (model::has_rank) {
            if (table_ == table::bits) return bits_.owner(search_.model.checked_rank(s, rank_count_));
        }
        return crew_.owner(s);
    }

    // Starts to fetch the part of the table where the state belongs.
    RAMIFY_INLINE std::uint64_t place_of(const state& s) {
        if constexpr (model::has_rank) {
            if (table_ == table::bits) return fetched(bits_, bits_.bit_for(search_.model.checked_rank(s, rank_count_)));
        }
        if constexpr (small_keys) {
            if (table_ == table::words)
                return fetched(words_, word_set::scramble<typename model::stored_key>(search_.model.key(s)));
        }
        return fetched(index_, search_.model.hash(s));
    }

    static std::uint64_t fetched(const auto& in, std::uint64_t place) {
        in.prefetch(place);
        return place;
    }

    // Ids have 32 bits, but a search that forgets its states has no use for them.
    template <class Interrupted>
    void make_room(std::size_t more, Interrupted interrupted) {
        if (!forgets_ && states_.size() + more >= id_table::most_ids) throw out_of_memory{};
        states_.make_room(more);
        if (paths_) {
            links_.make_room(more);
            senders_.make_room(more);
        }
        const auto hash_of = [&](node_id id) { return std::optional(search_.model.hash(states_[id])); };
        if (table_ == table::words) words_.make_room(size() + more, interrupted);
        if (table_ == table::ids) index_.make_room(states_.size(), more, hash_of, interrupted);
    }

    id_table::slot& slot_for(const state& s, std::uint64_t hash) {
        return index_.find(hash, [&](node_id id) { return search_.model.alike(states_[id], s); });
    }

    // Enters a state that is about to be stored. False if it is known already.
    RAMIFY_INLINE bool claim(const waiting& next) {
        if (small_keys && table_ == table::words) return words_.insert(next.place);
        if (model::has_rank && table_ == table::bits) return bits_.insert(next.place);
        if (table_ == table::none) return true;
        id_table::slot& slot = slot_for(next.s, next.place);
        if (slot != 0) return false;
        slot = index_.entry(next.place, id_count());
        return true;
    }

    crew<Context>& crew_;
    Context& search_;
    buffer<state> states_;
    buffer<link> links_;
    buffer<rank_id> senders_;  // beside the links, where they would be padded
    buffer<waiting> batch_;
    buffer<std::uint64_t> layer_ends_;  // of the layers that have been begun, counting dropped states
    dealt_bits bits_;
    word_set words_;
    id_table index_;
    std::size_t rank_count_ = 0;
    std::size_t first_ = 0;      // of the next layer, in states_
    std::uint64_t dropped_ = 0;  // states that are counted, but not in states_
    table table_ = table::ids;
    bool paths_ = false;
    bool forgets_ = false;  // no state is needed after its layer
};

}  // namespace ramify::detail::distributed
