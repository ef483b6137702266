// anytime_beam in a checkpoint, in the middle of a pass if need be.
#pragma once

#include <ramify/detail/beam/engine.hpp>
#include <ramify/detail/checkpoint/archive.hpp>
#include <ramify/detail/checkpoint/fingerprint.hpp>
#include <ramify/detail/checkpoint/nodes.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ramify::detail {

template <class Context, bool InPlace>
struct stored<beam_trail<Context, InPlace>> {
    using part = beam_trail<Context, InPlace>;
    using step = typename part::step;
    using move = typename Context::model_type::move;

    static void pass(archive& file, part& trail, std::array<step, 2>& marks) {
        const std::size_t count = file.count(trail.size());
        if (file.loading()) trail.make_room(count);
        for (node_id id = 0; id < count; ++id) {
            if (file.loading()) trail.add({});
            pass_step(file, trail.steps_[id], id);
        }
        for (step& mark : marks) pass_step(file, mark, trail.size());
    }

    // In place, a line is its moves from the end back, each after a one; then a zero and its start.
    static void save_line(archive& file, const part& trail, const step& last) {
        if constexpr (InPlace) {
            const step* at = &last;
            for (; file.flag(static_cast<bool>(at->how)); at = &trail[at->from.parent]) file.save(*at->how);
            file.number(at->from.ordinal);
        } else {
            save_choices(file, last.from, [&](node_id id) { return trail[id].from; });
        }
    }

    static void load_line(archive& file, Context& search, auto make_visitor) {
        if constexpr (InPlace) {
            std::vector<move> moves;
            while (file.flag(false)) moves.push_back(file.load<move>());
            std::reverse(moves.begin(), moves.end());
            const std::uint64_t start = file.number(0);
            archive::require(start < file.start_count);
            auto visit = make_visitor(moves.size() + 1);
            play_moves(search, static_cast<std::uint32_t>(start), moves, visit);
        } else {
            play_saved_choices(file, search, make_visitor);
        }
    }

private:
    static void pass_step(archive& file, step& each, node_id parents) {
        each.from = file.link_to(each.from, parents);
        if constexpr (InPlace) {
            if (each.from.parent == no_node) {
                each.how = {};
            } else if (file.loading()) {
                each.how = file.load<move>();
            } else {
                file.save(*each.how);
            }
        }
    }
};

template <class Model>
struct stored<beam_bar<Model>> {
    static void pass(archive& file, beam_bar<Model>& bar, std::size_t classes) {
        if (!file.flag(!bar.last_kept_.empty())) return;
        bar.last_kept_.fill_to(classes);
        for (auto& threshold : bar.last_kept_) {
            if (!file.flag(threshold.has_value())) continue;
            if (!threshold) threshold.emplace();
            file(threshold->merit, threshold->g);
        }
    }
};

// A pool that threads have split is saved where it lies, since there may be no memory to join it in.
template <class Context, class Layers>
struct stored<beam_shards<Context, Layers>> {
    using part = beam_shards<Context, Layers>;

    static void rewind(part& shards) {
        for (const auto& each : shards.shards_) each->counted = 0;
    }

    // In order of arrival. There must be one left.
    static typename Layers::node& next(part& shards) {
        const auto arrival = [](const auto& shard) {
            return shard.counted < shard.piece.arrivals.size() ? shard.piece.arrivals[shard.counted] : no_node;
        };
        auto* first = shards.shards_[0].get();
        for (const auto& each : shards.shards_) {
            if (arrival(*each) < arrival(*first)) first = each.get();
        }
        return first->piece.nodes[static_cast<node_id>(first->counted++)];
    }
};

template <class Context, bool InPlace>
struct stored<beam_layers<Context, InPlace>> {
    using model = typename Context::model_type;
    using part = beam_layers<Context, InPlace>;
    using pool = typename part::pool;
    using item = typename part::item;
    using nodes = stored<typename pool::store>;
    using shards = beam_shards<Context, part>;

    static void pass(archive& file, part& layers, shards* split, bool with_layer) {
        file(layers.stage_, layers.added_);
        layers.crowded_ = file.flag(layers.crowded_);
        if (with_layer) pass_layer(file, layers);
        const auto& waiting = layers.stages_.waiting_;
        for (std::size_t i = 0, count = file.count(waiting.size()); i < count; ++i) {
            std::int64_t stage = file.loading() ? 0 : waiting[i].stage;
            file(stage);
            archive::require(i == 0 || stage < waiting[i - 1].stage);
            pass_pool(file, layers, layers.pool_for(stage),
                      split != nullptr && split->stage() == stage ? split : nullptr);
        }
        const bool remembers_stages = model::has_stage && layers.depth_limit == no_node && file.version >= 2;
        if (remembers_stages) file(layers.layers_in_stage_);
        if (!layers.layered() || remembers_stages)
            stored<typename part::history>::pass(file, layers.kept_, remembered{{file, layers}});
    }

private:
    struct own_items {
        archive& file;
        part& layers;
        static constexpr bool lazy = false;

        void save(const item& s) const {
            if constexpr (InPlace) {
                file.save(s.key);
                if (file.flag(static_cast<bool>(s.how))) file.save(*s.how);
            } else {
                file.save_state(layers.search_->model, s);
            }
        }

        [[nodiscard]] item load() const {
            if constexpr (InPlace) {
                item s{file.template load<typename model::stored_key>(), {}};
                if (file.flag(false)) s.how = file.template load<typename model::move>();
                return s;
            } else {
                return file.load_state(layers.search_->model);
            }
        }
    };

    struct remembered : own_items {
        static void rest(const auto& /*node*/, node_id /*id*/) {}
    };

    struct candidate : own_items {
        void rest(typename pool::node& each, node_id /*id*/) const {
            nodes::pass_link(this->file, each, this->layers.trail.size());
            auto& details = each.extra;
            this->file(details.f, details.merit, details.depth, details.niche, details.depth_matters);
            if constexpr (!model::valued) archive::require(static_cast<node_id>(each.g) < id_table::most_ids);
            if constexpr (InPlace) archive::require(static_cast<bool>(each.state.how) == (each.parent != no_node));
        }
    };

    static void pass_layer(archive& file, part& layers) {
        if (file.loading()) {
            layers.pool_for(layers.stage_);
            layers.current_ = layers.stages_.take_first();
        }
        pool& current = layers.stages_[layers.current_];
        pass_pool(file, layers, current, nullptr);
        archive::require(current.nodes.size() <= layers.trail.size());
        layers.first_id_ = layers.trail.size() - current.nodes.size();  // its steps are the last
        layers.layer_ = {current.nodes.begin(), current.nodes.end()};
    }

    [[gnu::cold, gnu::noinline]] static void pass_pool(archive& file, part& layers, pool& each, shards* split) {
        if (split != nullptr) stored<shards>::rewind(*split);
        const auto node_at = [&](node_id id) -> auto& {
            return split != nullptr ? stored<shards>::next(*split) : each.nodes[id];
        };
        nodes::pass(file, each.nodes, candidate{{file, layers}}, split != nullptr ? split->size() : each.nodes.size(),
                    node_at);
        file(each.reach);
        for (const auto& node : each.nodes) each.reach.add(node.extra.f);  // threads may not have reported it yet
        stored<beam_bar<model>>::pass(file, each.bar, layers.size.quotas.size() + 1);
    }
};

template <class Context>
struct stored<beam_engine<Context, true>> {
    using model = typename Context::model_type;
    using engine = beam_engine<Context, true>;
    using score = typename model::score_type;
    using trail = stored<typename engine::layers::trail_type>;

    static constexpr bool possible =
        Readable<score> && std::default_initializable<score> &&
        (beam_in_place<model> ? Readable<typename model::stored_key> && Readable<typename model::move>
                              : can_save<model>);

    static void describe(const beam_settings& settings, digest& sum) {
        sum(beam_in_place<model>, model::has_preview, std::uint64_t{settings.width}, std::uint64_t{settings.depth});
        for (const std::uint64_t quota : settings.quotas) sum(quota);
    }

    static void save_line(archive& file, const engine& beam, auto mark) {
        trail::save_line(file, beam.layers_.trail, beam.own_.found.marks[mark]);
    }
    static void load_line(archive& file, Context& search, auto make) { trail::load_line(file, search, make); }

    static void work(archive& file, engine& beam) {
        auto& layers = beam.layers_;
        file.up_to(layers.size.width, no_node);
        archive::require(layers.size.width > 0);
        file(beam.proven_);
        pass_findings(file, beam.own_.found, beam.search_->solution.has_value());
        trail::pass(file, layers.trail, beam.own_.found.marks);
        beam.in_pass_ = file.flag(beam.in_pass_);
        if (!beam.in_pass_) return;
        if (file.loading()) layers.start(*beam.search_);
        layers.fit_pools();
        file(beam.stages_begun_);
        // Once a layer is done with, the trail behind it may have been collected.
        const bool with_layer = file.flag(beam.in_round_ || beam.next_ < layers.layer().size());
        stored<typename engine::layers>::pass(file, layers, beam.shards(), with_layer);
        file(beam.rounds_.yield_, beam.rounds_.first_yield_);
        archive::require(beam.rounds_.yield_ > 0 && beam.rounds_.first_yield_ > 0);
        if (with_layer) pass_round(file, beam);
    }

private:
    static void pass_findings(archive& file, typename engine::scout::findings& found, bool solved) {
        file(found.lost, found.too_deep, found.final_merit);
        archive::require(solved || !found.final_merit);
        if (!file.flag(found.closest.has_value())) return found.closest.reset();
        if (!found.closest) found.closest.emplace();
        file(found.closest->reached.first, found.closest->reached.second, found.closest->merit);
    }

    static void pass_round(archive& file, engine& beam) {
        beam_rounds& rounds = beam.rounds_;
        beam.in_round_ = file.flag(beam.in_round_);
        file.up_to(rounds.end_, beam.layers_.layer().size());
        file.up_to(beam.next_, rounds.end_);
        file.up_to(rounds.begin_, beam.next_);
        archive::require(beam.in_round_ ? rounds.begin_ < rounds.end_ : beam.next_ == rounds.end_);
    }
};

}  // namespace ramify::detail
