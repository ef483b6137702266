// A beam on many threads: workers expand the parts of a round, and the pool that most children go to is split among
// them.
#pragma once

#include <cstddef>
#include <ramify/detail/engines/beam/passes.hpp>
#include <ramify/detail/run/spec.hpp>
#include <ramify/detail/threads/partitioned_pool.hpp>
#include <ramify/detail/threads/round_scheduler.hpp>

namespace ramify::detail {

// The engine calls this as its BeamExchange.
template <class Engine>
class parallel_beam final : public executor {
    using context_type = typename Engine::context_type;
    using layers_type = typename Engine::layers_type;
    using worker = typename Engine::worker;

public:
    parallel_beam(Engine& engine, const sharing_policy& policy)
        : engine_(&engine),
          layers_(&engine.layers),
          rounds_(engine.search(), policy),
          split_(engine.search(), engine.layers, rounds_.threads()) {}

    bool advance() override { return engine_->advance(*this); }

    void expand_some(std::size_t& next, std::size_t end) {
        if (split_.piece_count() != engine_->search().limits.threads()) make_whole();
        if (!rounds_.worth_sharing(end - next, split_.stage().has_value())) {
            make_whole();
            return engine_->expand_some(next, end);
        }
        at_work_ = rounds_.threads().size();
        const auto begin = [&](auto& part) {
            part.worker.attach(part.search, *layers_);
            part.worker.found = {.final_merit = engine_->own.found.final_merit};
        };
        const auto expand = [](auto& part) { part.next = part.worker.expand_batch(part.next, part.end); };
        rounds_.share(next, true, begin, expand, [&] { store(); });
    }

    // Cuts the split pool, if it is crowded and is not about to become the layer.
    void end_round(bool last) {
        const bool crowded = split_.stage() && split_.size() >= layers_->crowd() && !(last && holds_next_layer());
        if (crowded || split_.cutting()) split_.cut(engine_->own.found.lost, true);
    }

    // Joins the split pool, after cutting it to size if it is the next layer's.
    void end_layer() {
        if (!holds_next_layer()) return make_whole();
        if (!split_.whole().trimmed) split_.cut(engine_->own.found.lost, false);
        split_.whole().trimmed = true;
        split_.join();
    }

    void forget_positions() {
        rounds_.each_worker([](worker& other) { other.forget_position(); });
    }

    void begin_pass() {
        split_.abandon();
        at_work_ = 1;
    }

    [[nodiscard]] std::size_t at_work() const { return at_work_; }

private:
    void make_whole() {
        if (!split_.stage()) return;
        const interruptible_scope never(nullptr);
        auto& whole = split_.whole();
        split_.join();
        layers_->note_size(whole);
        whole.store.clear_index(0, layers_->crowd());
        whole.store.relink_all(0, whole.store.size());
    }

    [[nodiscard]] bool holds_next_layer() const {
        return split_.stage() && split_.stage() == layers_->stages.first_stage();
    }

    // All threads store the children of the split pool's stage. The calling thread stores those of other stages.
    void store() {
        for (const auto& part : rounds_.parts()) {
            if (!split_.stage() && !part->worker.batch.empty())
                split_.split(layers_type::stage_of(part->worker.batch[0]));
        }
        if (split_.stage() && split_.store(rounds_)) {
            for (const auto& part : rounds_.parts()) layers_->store(part->worker.batch, split_.stage());
        }
        for (const auto& part : rounds_.parts()) engine_->own.absorb(part->worker);
    }

    Engine* engine_;
    layers_type* layers_;
    round_scheduler<context_type, worker> rounds_;
    partitioned_pool<context_type, layers_type> split_;
    std::size_t at_work_ = 1;
};

}  // namespace ramify::detail
