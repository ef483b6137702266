// A graph that grows a layer at a time, on one thread or many.
#pragma once

#include <ramify/detail/storage/graph.hpp>
#include <ramify/detail/threads/crew.hpp>
#include <ramify/detail/threads/helpers.hpp>
#include <ramify/detail/threads/shared_store.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace ramify::detail {

// Its engine expands a parent by expand(intake&, index). That must not depend on which nodes are dead, since that
// depends on where the batches were cut.
template <class Context, class Extra>
class layered_graph : public graph<Context, Extra> {
public:
    using graph_type = graph<Context, Extra>;
    using scout = intake<Context, Extra>;

    using graph_type::graph_type;

    void start(Context& own) {
        dismiss();
        graph_type::start(own);
    }

    template <class Expand>
    void hire(Expand expand) {
        if (!helpers_) helpers_ = make_own<graph_crew<Expand>>(*this, expand);
    }
    void dismiss() { helpers_.reset(); }

    // Expands some or all from `next` up to `end`, and stores the children. False if interrupted.
    template <class Expand>
    bool expand_some(std::size_t& next, std::size_t end, Expand expand) {
        if (helpers_ && helpers_->willing(end - next)) return helpers_->expand(next);
        this->begin_batch();
        const std::size_t reached = expand_batch(*this, next, end, expand);
        if (!this->store_batch()) return false;
        next = reached;
        return true;
    }

private:
    template <class Expand>
    [[gnu::noinline]] static std::size_t expand_batch(scout& own, std::size_t index, std::size_t end, Expand& expand) {
        Context& search = own.search();
        const std::size_t full = own.batch.size() + batch_size;
        const std::uint64_t solutions = search.solutions_found;
        do {
            expand(own, index);
        } while (++index < end && own.batch.size() < full && search.solutions_found == solutions &&
                 !search.budget.due());
        return index;
    }

    template <class Expand>
    class graph_crew final : public layer_helpers {
    public:
        graph_crew(graph_type& shared, Expand each)
            : graph_(&shared), expand_(each), crew_(shared.search()), mail_(crew_.threads(), shared.search().memory) {}

        bool willing(std::size_t parents) override { return crew_.worth_sharing(parents); }

        bool expand(std::size_t& next) override {
            auto& stored = graph_->nodes;
            const shared_store into(stored, mail_, graph_->search().budget);
            if (!into.make_room(0)) return false;  // finishes an index that was left half built
            const auto begin = [&](auto& part) { part.scout.attach(part.search, stored, false); };
            const auto run = [&](auto& part) { part.next = expand_batch(part.scout, part.next, part.end, expand_); };
            const auto take = [&](const auto& part, auto mark) { graph_->marks[mark] = part.scout.marks[mark]; };
            return crew_.share(next, stored.direct(), begin, run, [&] { return mail_.store(crew_, into); }, take);
        }

    private:
        graph_type* graph_;
        Expand expand_;
        crew<Context, scout> crew_;
        handover mail_;
    };

    std::unique_ptr<layer_helpers> helpers_;
};

}  // namespace ramify::detail
