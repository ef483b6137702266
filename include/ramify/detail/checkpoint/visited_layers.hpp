// The layers of a search with edges of value 1 in a checkpoint.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <ramify/detail/checkpoint/archive.hpp>
#include <ramify/detail/store/layers/visited_layers.hpp>

namespace ramify::detail {

// Each word that is not zero comes after its place plus one, and a zero ends the list. Returns how many bits are set.
[[gnu::cold]] inline std::size_t pass_bits(archive& file, bit_set& bits, std::size_t bit_count) {
    const std::size_t last = bit_count / 64;
    std::size_t set = 0;
    for (std::size_t at = 0;; ++at) {
        while (!file.loading() && at <= last && bits.word_at(at) == 0) ++at;
        const std::uint64_t place = file.number(at <= last ? at + 1 : 0, last + 1);
        if (place == 0) return set;
        archive::require(place > at);
        at = static_cast<std::size_t>(place - 1);
        std::uint64_t word = bits.word_at(at);
        file.bytes(&word, sizeof word);
        archive::require(at < last || word >> bit_count % 64 == 0);
        bits.set_word(at, word);
        set += static_cast<unsigned>(std::popcount(word));
    }
}

// The keys of a set that holds `count` of them. The count itself is not passed.
inline void pass_words(archive& file, word_set& keys, std::size_t count) {
    if (!file.loading()) return keys.each_key([&](std::uint64_t key) { file.number(key); });
    archive::require(count <= file.left());
    keys.start(count);
    while (count-- > 0) keys.insert(word_set::scramble(file.number(0)));
}

template <class Context, bool Explores>
class visited_layers_format {
    using model = typename Context::model_type;
    using layers_type = visited_layers<Context, Explores>;

public:
    [[gnu::cold]] static void pass(archive& file, layers_type& layers, Context& search, keep kept) {
        auto& visited = layers.visited;
        pass_kind(file, layers, search, kept);
        file.up_to(visited.dropped,
                   kept == keep::counts && !visited.by_id() ? std::numeric_limits<std::size_t>::max() / 2 : 0);
        pass_states(file, visited, search.model);
        if (visited.by_rank()) pass_bits(file, visited.bits, visited.rank_count());
        if (visited.by_word()) pass_words(file, visited.words, visited.dropped + visited.states.size());
        if (layers_type::may_be_wide && visited.by_rank() && kept == keep::counts && file.version >= 2 &&
            file.flag(layers.unlisted_count > 0)) {
            if (file.loading()) layers.prepare_bits();
            layers.unlisted_count = pass_bits(file, layers.unlisted, visited.rank_count());
        }
        pass_layer_ends(file, layers);
        if (visited.by_rank() && Explores) layers.wide = file.flag(layers.wide);
        if (layers.wide) {
            archive::require(layers_type::may_be_wide && kept != keep::paths);
            if (file.loading()) layers.prepare_bits();
            pass_bits(file, layers.reached, visited.rank_count());
        }
        if (!file.loading()) return;
        visited.make_room(0);
        layers.update_lookup();
    }

private:
    // The kind of visited set depends on the memory limit, so loading takes the file's kind instead of choosing anew.
    static void pass_kind(archive& file, layers_type& layers, Context& search, keep kept) {
        const bool by_rank = file.flag(layers.visited.by_rank());
        const bool by_word = file.flag(layers.visited.by_word());
        if (!file.loading()) return;
        const visited_by kind =
            visited_set<model>::choose(search.rules.duplicates().on, model::has_rank && by_rank, kept);
        archive::require(by_rank == (kind == visited_by::rank) && by_word == (kind == visited_by::word));
        if (by_rank && !layers.ranks_fit()) throw out_of_memory{};
        layers.clear(kind);
    }

    static void pass_states(archive& file, visited_set<model>& visited, const model& hooks) {
        const std::size_t count = file.count(visited.states.size());
        for (node_id id = 0; id < count; ++id) {
            if (file.loading()) {
                visited.make_room_for_states(1);
                visited.states.push(file.load_state(hooks));
                if (visited.keeps_paths()) visited.links.push({});
            } else {
                file.save_state(hooks, visited.states[id]);
            }
            if (visited.keeps_paths()) visited.links[id] = file.link_to(visited.links[id], id);
        }
    }

    static void pass_layer_ends(archive& file, layers_type& layers) {
        layers.layer_ends.fill_to(file.count(layers.layer_ends.size()));
        std::size_t before = 0;
        for (std::size_t& end : layers.layer_ends) {
            end = before + static_cast<std::size_t>(file.number(end - before, layers.size() - before));
            before = end;
        }
        archive::require(before >= layers.visited.dropped);
        if (file.loading()) layers.find_end();
        file.up_to(layers.next, layers.end);
    }
};

}  // namespace ramify::detail
