// anytime_beam in a checkpoint, in the middle of a pass if need be.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ramify/detail/checkpoint/checkpointer.hpp>
#include <ramify/detail/checkpoint/nodes.hpp>
#include <ramify/detail/engines/beam/passes.hpp>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Context>
class beam_layers_format {
    using model = typename Context::model_type;
    using layers_type = beam_layers<Context>;
    using pool = typename layers_type::pool;
    using item = typename layers_type::item;

public:
    static void pass_tree(archive& file, layers_type& layers, Context& search) {
        auto& steps = layers.tree.steps;
        const std::size_t count = file.count(steps.size());
        require_ids(count);
        steps.fill_to(count);
        for (node_id id = 0; id < count; ++id) pass_step(file, steps[id], id);
        for (auto& last : search.incumbent.ends) pass_step(file, last, layers.tree.size());
    }

    static void pass(archive& file, layers_type& layers, Context& search, bool with_layer) {
        const candidate parts{{&file, &search.model}, &layers};
        file(layers.stage, layers.added);
        file.flag(false);  // unused: whether a pool is crowded, which follows from its size
        if (with_layer) {
            pass_pool(file, file.loading() ? layers.pool_for(layers.stage) : *layers.current, parts);
            if (file.loading()) layers.take_first_pool();
            archive::require(layers.layer.size() <= layers.tree.size());
        }
        pass_waiting(file, layers, parts);
        const bool remembers_stages = model::has_stage && layers.depth_limit == no_node && file.version >= 2;
        if (remembers_stages) file(layers.layers_in_stage);
        if (!layers.layered() || remembers_stages)
            pass_nodes(file, layers.remembered.recent, remembered{&file, &search.model});
    }

private:
    struct remembered {
        archive* file;
        const model* hooks;

        void save(const item& s) const {
            if constexpr (model::beam_in_place) {
                file->save(s.key);
                if (file->flag(static_cast<bool>(s.how))) file->save(*s.how);
            } else {
                file->save_state(*hooks, s);
            }
        }

        [[nodiscard]] item load() const {
            if constexpr (model::beam_in_place) {
                item s{file->template load<typename model::stored_key>(), {}};
                if (file->flag(false)) s.how = file->template load<typename model::move>();
                return s;
            } else {
                return file->load_state(*hooks);
            }
        }

        static void rest(const auto& /*node*/, node_id /*id*/) {}
    };

    struct candidate : remembered {
        layers_type* layers;

        void rest(typename pool::node& each, node_id /*id*/) const {
            pass_link(*this->file, each, layers->tree.size());
            auto& details = each.extra;
            (*this->file)(details.f, details.merit, details.depth, details.niche, details.depth_matters);
            if constexpr (!model::valued) archive::require(static_cast<node_id>(each.g) < most_ids);
            if constexpr (model::beam_in_place)
                archive::require(static_cast<bool>(each.state.how) == (each.parent != no_node));
        }
    };

    static void pass_step(archive& file, typename layers_type::step& each, node_id parents) {
        each.from = file.link_to(each.from, parents);
        if constexpr (model::beam_in_place) {
            if (each.from.parent == no_node) {
                each.how = {};
            } else if (file.loading()) {
                each.how = file.load<typename model::move>();
            } else {
                file.save(*each.how);
            }
        }
    }

    // The latest stage comes first.
    static void pass_waiting(archive& file, layers_type& layers, const candidate& parts) {
        const auto& waiting = layers.stages.waiting();
        auto saved = waiting.rbegin();
        for (std::size_t i = 0, count = file.count(waiting.size()); i < count; ++i) {
            std::int64_t stage = file.loading() ? 0 : (saved++)->first;
            file(stage);
            if (file.loading()) archive::require(i == 0 || stage < layers.stages.first_stage());
            pass_pool(file, layers.pool_for(stage), parts);
            if (file.loading()) layers.note_size(layers.stages.first());
        }
    }

    [[gnu::cold, gnu::noinline]] static void pass_pool(archive& file, pool& whole, const candidate& parts) {
        whole.pieces.empty() ? pass_nodes(file, whole.store, parts) : save_pieces(file, whole.pieces, parts);
        file(whole.best_admitted);
        // A pool that was saved while split may not have been told the best of each piece.
        for (const auto& node : whole.store) whole.best_admitted.add(node.extra.f);
        auto& last_kept = whole.threshold.last_kept;
        if (!file.flag(!last_kept.empty())) return;
        last_kept.fill_to(parts.layers->size.quotas.size() + 1);
        for (auto& each : last_kept) {
            if (!file.flag(each.has_value())) continue;
            if (!each) each.emplace();
            file(each->merit, each->g);
        }
    }

    // A split pool is saved where it lies, in order of arrival, since there may be no memory to join it in.
    static void save_pieces(archive& file, std::span<pool* const> pieces, const candidate& parts) {
        std::vector<node_id> saved(pieces.size());
        const auto arrival = [&](std::size_t i) {
            return saved[i] < pieces[i]->store.size() ? pieces[i]->arrivals[saved[i]] : no_node;
        };
        std::size_t count = 0;
        for (const pool* piece : pieces) count += piece->store.size();
        for (file.count(count); count > 0; --count) {
            std::size_t first = 0;
            for (std::size_t i = 1; i < pieces.size(); ++i) first = arrival(i) < arrival(first) ? i : first;
            auto& node = pieces[first]->store[saved[first]++];
            parts.save(node.state);
            pass_node_after_state(file, node, 0, parts);
        }
    }
};

template <class Context>
struct engine_format<beam_engine<Context, true>> {
    using model = typename Context::model_type;
    using engine = beam_engine<Context, true>;
    using score = typename model::score_type;
    using move = typename model::move;

    static constexpr bool possible =
        Readable<score> && std::default_initializable<score> &&
        (model::beam_in_place ? Readable<typename model::stored_key> && Readable<move> : can_save<model>);

    static void describe(const beam_settings& settings, digest& sum) {
        sum(model::beam_in_place, model::has_preview, std::uint64_t{settings.width}, std::uint64_t{settings.depth});
        for (const std::uint64_t quota : settings.quotas) sum(quota);
    }

    // In place, a line is its moves from the end back, each after a one; then a zero and its start.
    static void save_line(archive& file, const engine& beam, const Context& search, line_kind kind) {
        const auto& tree = beam.layers.tree;
        const auto* at = &search.incumbent.ends[kind];
        if constexpr (model::beam_in_place) {
            for (; file.flag(static_cast<bool>(at->how)); at = &tree[at->from.parent]) file.save(*at->how);
            file.number(at->from.ordinal);
        } else {
            save_choices(file, at->from, [&](node_id id) { return tree[id].from; });
        }
    }

    static void load_line(archive& file, Context& search, auto make_visitor) {
        if constexpr (model::beam_in_place) {
            std::vector<move> moves;
            while (file.flag(false)) moves.push_back(file.load<move>());
            std::reverse(moves.begin(), moves.end());
            const std::uint64_t start = file.number(0);
            archive::require(start < file.start_count);
            auto visit = make_visitor(moves.size() + 1);
            play_moves(search, static_cast<std::uint32_t>(start), moves, visit);
        } else {
            linked_format<Context>::load_line(file, search, make_visitor);
        }
    }

    static void work(archive& file, engine& beam, Context& search) {
        auto& layers = beam.layers;
        file.up_to(layers.size.width, no_node);
        archive::require(layers.size.width > 0);
        file(beam.proven);
        pass_findings(file, beam.own.found, search.incumbent.solution.has_value());
        beam_layers_format<Context>::pass_tree(file, layers, search);
        beam.in_pass = file.flag(beam.in_pass);
        if (!beam.in_pass) return;
        if (file.loading()) layers.start(search);
        file(beam.stages_begun);
        // Once a layer is done with, the tree behind it may have been collected.
        const bool with_layer = file.flag(beam.rounds.under_way || beam.next < layers.layer.size());
        beam_layers_format<Context>::pass(file, layers, search, with_layer);
        file(beam.rounds.yield, beam.rounds.first_yield);
        archive::require(beam.rounds.yield > 0 && beam.rounds.first_yield > 0);
        if (with_layer) pass_round(file, beam);
    }

private:
    static void pass_findings(archive& file, typename engine::worker::findings& found, bool solved) {
        file(found.lost, found.too_deep, found.final_merit);
        archive::require(solved || !found.final_merit);
        if (!file.flag(found.closest.has_value())) return found.closest.reset();
        if (!found.closest) found.closest.emplace();
        file(found.closest->reached.first, found.closest->reached.second, found.closest->merit);
    }

    static void pass_round(archive& file, engine& beam) {
        beam_rounds& round = beam.rounds;
        round.under_way = file.flag(round.under_way);
        file.up_to(round.end, beam.layers.layer.size());
        file.up_to(beam.next, round.end);
        file.up_to(round.begin, beam.next);
        archive::require(round.under_way ? round.begin < round.end : beam.next == round.end);
    }
};

}  // namespace ramify::detail
