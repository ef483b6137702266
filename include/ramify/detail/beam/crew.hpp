// A beam on many threads: scouts expand the parts of a round, and shards hold the pool that most children go to.
#pragma once

#include <ramify/detail/beam/shards.hpp>
#include <ramify/detail/threads/crew.hpp>
#include <ramify/detail/threads/helpers.hpp>

#include <cstddef>

namespace ramify::detail {

class beam_helpers : public layer_helpers {
public:
    // Cuts the pool that they hold, if it is crowded and is not about to become the layer. False if interrupted.
    virtual bool end_round(bool last) = 0;

    // Gives that pool back; if it is the next layer's, cut to size. False if interrupted.
    virtual bool end_layer() = 0;

    // Ids in the trail have changed.
    virtual void forget_positions() = 0;

    virtual void begin_pass() = 0;

    // How many have worked on this pass.
    [[nodiscard]] virtual std::size_t at_work() const = 0;
};

template <class Context, class Layers, class Scout>
class beam_crew final : public beam_helpers {
public:
    beam_crew(Layers& layers, Scout& leader)
        : layers_(&layers),
          leader_(&leader),
          crew_(leader.search()),
          shards_(leader.search(), layers, crew_.threads()) {}

    bool willing(std::size_t parents) override {
        if (shards_.count() != leader_->search().budget.threads()) make_whole();
        if (crew_.worth_sharing(parents, shards_.stage().has_value())) return true;
        make_whole();
        return false;
    }

    bool expand(std::size_t& next) override {
        at_work_ = crew_.threads().size();
        const auto begin = [&](auto& part) {
            part.scout.attach(part.search, *layers_);
            part.scout.found = {.final_merit = leader_->found.final_merit};
        };
        const auto run = [](auto& part) { part.next = part.scout.expand_batch(part.next, part.end); };
        const auto take = [&](const auto& part, auto mark) {
            if (layers_->follows_context(mark)) leader_->found.marks[mark] = part.scout.found.marks[mark];
        };
        return crew_.share(next, true, begin, run, [&] { return store(); }, take);
    }

    bool end_round(bool last) override {
        const bool crowded = shards_.stage() && shards_.size() >= layers_->crowd() && !(last && holds_next_layer());
        return !(crowded || shards_.cutting()) || shards_.cut(leader_->found.lost, true);
    }

    bool end_layer() override {
        if (!holds_next_layer()) {
            make_whole();
            return true;
        }
        auto& whole = shards_.whole();
        whole.trimmed = whole.trimmed || shards_.cut(leader_->found.lost, false);
        return whole.trimmed && shards_.join(leader_->search().budget.chore_interruption());
    }

    void forget_positions() override {
        crew_.each_scout([](Scout& other) { other.forget_position(); });
    }

    void begin_pass() override {
        shards_.abandon();
        at_work_ = 1;
    }

    [[nodiscard]] std::size_t at_work() const override { return at_work_; }

    beam_shards<Context, Layers>& shards() { return shards_; }

private:
    void make_whole() {
        if (!shards_.stage()) return;
        auto& whole = shards_.whole();
        shards_.join(uninterrupted);
        layers_->note_size(whole);
        whole.nodes.clear_index(layers_->crowd());
        whole.nodes.relink_all(0, whole.nodes.size());
    }

    [[nodiscard]] bool holds_next_layer() const { return shards_.stage() && shards_.stage() == layers_->next_stage(); }

    // All threads store the children of one stage, and this one those of any other.
    bool store() {
        for (const auto& part : crew_.parts()) {
            if (!shards_.stage() && !part->scout.batch.empty()) shards_.split(Layers::stage_of(part->scout.batch[0]));
        }
        if (shards_.stage() && !shards_.make_room(crew_)) return false;
        if (shards_.stage() && shards_.store(crew_)) {
            for (const auto& part : crew_.parts()) layers_->store(part->scout.batch, shards_.stage());
        }
        for (const auto& part : crew_.parts()) leader_->absorb(part->scout.found);
        return true;
    }

    Layers* layers_;
    Scout* leader_;
    crew<Context, Scout> crew_;
    beam_shards<Context, Layers> shards_;
    std::size_t at_work_ = 1;
};

}  // namespace ramify::detail
