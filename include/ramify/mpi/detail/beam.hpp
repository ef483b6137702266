// anytime_beam on a shard. Each rank pools the candidates that it owns. The width is that of all ranks together: they
// agree on the worst candidate that is kept, and that threshold stops most later children from being sent at all.
#pragma once

#include <algorithm>
#include <optional>
#include <ramify/detail/engines/beam/passes.hpp>
#include <ramify/mpi/detail/rounds.hpp>
#include <ramify/mpi/detail/select.hpp>
#include <ramify/mpi/detail/tree_collector.hpp>

namespace ramify::detail::distributed {

template <class Context>
class widening_beam : public shard_engine<beam_engine<Context, true>> {
    using local = beam_engine<Context, true>;
    using base = shard_engine<local>;
    using model = typename Context::model_type;
    using value = typename model::value;
    using score = typename model::score_type;
    using pool = typename local::layers_type::pool;

public:
    using base::all, base::depth, base::in_layer, base::layers, base::next, base::own, base::search;

    std::size_t crowded_at = 0;  // candidates in one pool, if this rank has had more than its share
    std::size_t collect_at = 0;  // steps in the tree

    explicit widening_beam(memory_budget& memory) : base(memory) {}

    bool advance() {
        if (in_layer) {
            if (const auto stage = earliest_stage(crowd())) thin(layers.pool_for(*stage));
        } else if (!search().incumbent.keeps_ties && !this->could_win(all->open)) {
            return true;
        } else if (const auto stage = earliest_stage(0)) {
            begin_layer(layers.pool_for(*stage));
        } else {
            return finish_pass();
        }
        own.batch.clear();  // of the starts
        all->run(*this);
        in_layer = all->total.more;
        this->rounds.end = next;  // the ordinary rounds are not used, but a checkpoint has them
        return false;
    }

    // ---- As a ShardEngine ----

    [[nodiscard]] bool has_parent() const { return next < layers.layer.size(); }

    void expand_up_to(std::size_t count) {
        next = own.expand_batch(next, std::min(next + count, layers.layer.size()));
        for (const auto& child : own.batch) {
            const auto& fresh = child.fresh;
            all->send(search().model.owner_of_hash(child.code), fresh.state, to_global(all->ranks, fresh.from()),
                      fresh.g, fresh.extra.f, only_if<sends_merit, score>(fresh.extra.merit),
                      only_if<model::has_stage, std::uint32_t>(fresh.extra.depth));
        }
        own.batch.clear();
    }

    void receive(reader& in) {
        const model& hooks = search().model;
        auto s = load_state(hooks, in);
        const auto from = in.read<link>();
        const auto g = in.read<value>();
        const auto f = in.read<value>();
        const typename pool::details details{f, read_or<sends_merit, score>(in, f),
                                             read_or<model::has_stage, std::uint32_t>(in, depth),
                                             static_cast<std::uint32_t>(hooks.niche(s)), layers.depth_limit != no_node};
        const std::int64_t stage = hooks.stage(s);
        auto& added = own.batch.add(std::move(s), g, from, details, stage);
        added.code = hooks.hash(added.fresh.state);
        if (const pool* into = layers.stages.find(stage)) into->store.index.prefetch(added.code);
        if (own.batch.size() >= batch_size) store_received();
    }

    void store_received() {
        layers.make_room(own.batch);
        layers.store(own.batch);
        own.batch.clear();
    }

    [[nodiscard]] auto open_here() const { return local::open(); }
    [[nodiscard]] link link_at(node_id id) const { return layers.tree[id].from; }

    // As within one rank, scores decide between equal solutions, and progress and scores between closest lines.
    void share_line(line_kind kind) {
        auto& best = search().incumbent;
        auto& found = own.found;
        if (kind == best_line && !model::has_goal) {
            auto mine = found.final_merit ? std::optional(std::pair(*best.solution, *found.final_merit)) : std::nullopt;
            adopt_best(all->ranks, mine, best.ends[kind].from, [](const auto& a, const auto& b) {
                return local::worker::outranks(a.first, a.second, b.first, b.second);
            });
            if (!mine) return;
            best.record(mine->first);
            found.final_merit = mine->second;
        } else if (kind == closest_line && !best.finds_closest) {
            adopt_best(all->ranks, found.closest, best.ends[kind].from, [](const auto& a, const auto& b) {
                return a.reached != b.reached ? a.reached > b.reached : pool::higher(a.merit, b.merit);
            });
        } else {
            all->share_by_value(kind);
        }
    }

private:
    static constexpr bool sends_merit = model::has_score || model::has_estimate;  // otherwise it is f
    static constexpr std::size_t least_to_collect = 1 << 12;

    [[nodiscard]] std::size_t crowd() const { return std::max(crowded_at, layers.crowd() / all->ranks.size() + 16); }

    // On all ranks: the earliest stage for which some rank has a pool of at least this size.
    [[nodiscard]] std::optional<std::int64_t> earliest_stage(std::size_t size) const {
        const auto& waiting = layers.stages.waiting();
        const auto first =
            std::ranges::find_if(waiting, [&](const auto& each) { return each.second->store.size() >= size; });
        auto stage = first == waiting.end() ? std::nullopt : std::optional(first->first);
        for (const auto& each : gather(all->ranks, stage)) stage = !stage || (each && each < stage) ? each : stage;
        return stage;
    }

    // On all ranks: keeps the best of a stage's candidates. In their order of arrival, the ranks take turns.
    void cut(pool& part) {
        const std::size_t ranks = all->ranks.size();
        if (part.store.size() * ranks >= no_node) throw out_of_memory{};
        for (std::size_t id = 0; id < part.store.size(); ++id)
            part.arrivals.push(static_cast<node_id>(id * ranks + all->ranks.rank()));
        part.begin_step();
        part.list({});
        part.threshold.set(layers.size, {part.listed.begin(), part.listed.end()}, [&](std::size_t count, auto members) {
            return nth_best(all->ranks, count, members, admission_threshold<model>::ahead);
        });
        part.begin_step();
        part.keep(part.threshold);
        part.arrivals.clear();
        own.found.lost.add(part.lost);
    }

    void thin(pool& part) {
        cut(part);
        crowded_at = std::max(crowded_at, std::size_t{part.store.size()} * 3 / 2);
        part.begin_step();
        part.reindex(crowd());
    }

    void begin_layer(pool& first) {
        cut(first);
        first.trimmed = true;
        if (on_any_rank(all->ranks, layers.tree.size() >= std::max(collect_at, least_to_collect))) collect_tree();
        this->next_layer(*this);
        all->note_new_lines(false);
        crowded_at = 0;
        ++depth;
        if (layers.depth_limit != no_node) return;
        check_for_cycle(all->ranks, search(), depth, layers.layer.empty() ? 0 : layers.tree.size(),
                        [&](node_id id) { return link_at(id); });
    }

    // A deep tree takes many rounds, so it may grow more before the next time.
    void collect_tree() {
        const auto each_root = [&](auto visit) {
            for (auto& last : search().incumbent.ends) last.from.parent = visit(last.from);
            for (const auto& waiting : layers.stages.waiting()) {
                for (auto& each : waiting.second->store) each.parent = visit(each.from());
            }
        };
        const std::size_t levels = collect_garbage(all->ranks, all->out, search().memory, layers.tree.steps, each_root);
        collect_at = layers.tree.size() + std::max<std::size_t>(layers.tree.size(), 64 * levels);
    }

    // True if the width has cut nothing that could win. Otherwise it begins a pass of twice the width.
    bool finish_pass() {
        all->agree(*this, false, open_here());
        if (!on_any_rank(all->ranks, this->could_win(own.found.lost)) || !this->could_win(all->open)) return true;
        layers.size.width = std::min<std::size_t>(2 * layers.size.width, no_node);
        depth = 0;
        this->start_pass();
        return false;
    }
};

}  // namespace ramify::detail::distributed
