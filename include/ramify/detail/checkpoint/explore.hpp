// explore in a checkpoint.
#pragma once

#include <ramify/detail/checkpoint/archive.hpp>
#include <ramify/detail/checkpoint/fingerprint.hpp>
#include <ramify/detail/checkpoint/graph.hpp>
#include <ramify/detail/explore/flood.hpp>
#include <ramify/detail/explore/sweep.hpp>
#include <ramify/settings.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace ramify::detail {

template <class Context>
class explorer;

template <class Context>
struct stored<explorer<Context>> {
    using engine = explorer<Context>;

    static constexpr bool possible = can_save<typename Context::model_type>;

    static void describe(const explore_settings& settings, digest& sum) {
        sum(settings.keep, settings.radius >= unbounded ? infinity_bits : canonical_bits(settings.radius));
    }

    static bool has_table(const explore_settings& settings) { return settings.keep != keep::counts; }

    static void answer(archive& file, engine& explore, const explore_settings& settings) {
        auto& layers = explore.recalled_layers_;
        explore.keep_ = settings.keep;
        layers.clear();
        if (!file.loading()) explore.states_.count_layers(layers);
        layers.resize(file.count(layers.size()));
        for (std::size_t& each : layers) file(each);
    }

    static void work(archive& file, engine& explore) { stored<decltype(engine::states_)>::work(file, explore.states_); }
};

template <class Context>
struct stored<sweep<Context>> {
    using engine = sweep<Context>;

    static void work(archive& file, engine& states) {
        auto& nodes = states.graph_.nodes;
        stored<typename decltype(engine::graph_)::graph_type>::pass(file, states.graph_);
        file.up_to(states.queued_, nodes.size());
        states.layer_.fill_to(file.count(states.layer_.size()));
        for (node_id& id : states.layer_) {
            file(id);
            archive::require(id < nodes.size());
        }
        file.up_to(states.next_, states.layer_.size());
        if (!file.loading()) return;
        for (node_id id = 0; id < nodes.size(); ++id) {
            archive::require(nodes[id].extra <= id);  // its depth
            if (!engine::by_value || id >= states.queued_ || nodes[id].dead || nodes[id].closed) continue;
            states.open_.make_room();
            states.open_.push({nodes[id].g, nodes[id].g, id});
        }
    }
};

template <>
struct stored<rank_table> {
    // Each word that is not zero comes after its place plus one, and a zero ends the list.
    [[gnu::cold]] static void pass(archive& file, rank_table::bits set) {
        using word = std::remove_pointer_t<decltype(set.words)>;
        const std::size_t last = set.count / 64;
        for (std::size_t at = 0;; ++at) {
            while (!file.loading() && at <= last && set.words[at] == word{}) ++at;
            const std::uint64_t place = file.number(at <= last ? at + 1 : 0, last + 1);
            if (place == 0) return;
            at = static_cast<std::size_t>(place - 1);
            file.bytes(&set.words[at], sizeof(word));
            archive::require(at < last || static_cast<std::uint64_t>(set.words[at]) >> set.count % 64 == 0);
        }
    }
};

template <class Model>
struct stored<flood_table<Model>> {
    using table = flood_table<Model>;

    static void pass(archive& file, table& met, keep kept) {
        pass_kind(file, met, kept);
        file.up_to(met.dropped, kept == keep::counts && !met.by_id() ? std::numeric_limits<std::size_t>::max() / 2 : 0);
        pass_states(file, met);
        if (met.by_rank()) stored<rank_table>::pass(file, met.ranks.seen());
        if (met.by_word()) pass_keys(file, met.words_, met.dropped + met.states.size());
        if (file.loading()) met.make_room(0, uninterrupted);
    }

private:
    // The choice depends on the memory limit, so the file's is taken over.
    static void pass_kind(archive& file, table& met, [[maybe_unused]] keep kept) {
        const bool by_rank = file.flag(met.by_rank());
        const bool by_word = file.flag(met.by_word());
        if (!file.loading()) return;
        archive::require(!by_rank || (Model::has_rank && met.merging_ && !by_word));
        archive::require(!by_word || (table::small_keys && met.merging_ && kept == keep::counts));
        if constexpr (Model::has_rank) {
            if (by_rank && !met.ranks.start(met.model_->ranks(), kept)) throw out_of_memory{};
            if (by_rank) met.model_->watch_ranks();
        }
        met.by_rank_ = by_rank;
        met.by_word_ = by_word;
        met.states.clear();
        met.links.clear();
        met.index_.clear();
    }

    static void pass_states(archive& file, table& met) {
        const std::size_t count = file.count(met.states.size());
        for (node_id id = 0; id < count; ++id) {
            if (file.loading()) {
                met.make_room_for_states(1);
                met.states.push(file.load_state(*met.model_));
                if (met.paths_) met.links.push({});
            } else {
                file.save_state(*met.model_, met.states[id]);
            }
            if (met.paths_) met.links[id] = file.link_to(met.links[id], id);
        }
    }

    static void pass_keys(archive& file, word_set& keys, std::size_t met) {
        if (!file.loading()) return keys.each_key([&](std::uint64_t key) { file.number(key); });
        archive::require(met <= file.left());
        keys.start(met);
        while (met-- > 0) keys.insert(word_set::scramble(file.number(0)));
    }
};

template <class Context>
struct stored<flood<Context>> {
    using model = typename Context::model_type;
    using engine = flood<Context>;

    static void work(archive& file, engine& states) {
        stored<flood_table<model>>::pass(file, states.met_, states.settings_.keep);
        auto& ends = states.layer_ends_;
        ends.fill_to(file.count(ends.size()));
        std::size_t before = 0;
        for (std::size_t& end : ends) {
            end = before + static_cast<std::size_t>(file.number(end - before, states.size() - before));
            before = end;
        }
        archive::require(before >= states.met_.dropped);
        file.up_to(states.next_, states.layer_end());
        if constexpr (model::has_rank) {
            if (states.met_.by_rank()) pass_ranks(file, states);
        }
    }

private:
    static void pass_ranks(archive& file, engine& states) {
        rank_table& ranks = states.met_.ranks;
        states.through_bits_ = file.flag(states.through_bits_);
        if (states.through_bits_) {
            archive::require(model::has_unrank && states.settings_.keep != keep::paths);
            if (file.loading()) ranks.begin_pass();
            stored<rank_table>::pass(file, ranks.reached());
        }
        if (!file.loading() || states.settings_.keep == keep::counts) return;
        if (ranks.holds_depths() && states.depth() + 1 >= rank_table::deepest) ranks.hold_ids();
        for (node_id id = 0; id < states.id_count(); ++id) {
            const std::size_t rank = states.search_->model.checked_rank(states.state_of(id), ranks.seen().count);
            ranks.set(rank, id, states.value_at(id));
        }
        states.published_ = states.id_count();
    }
};

}  // namespace ramify::detail
