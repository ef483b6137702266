// A graph that grows a layer at a time, on one thread or many.
#pragma once

#include <ramify/detail/crew.hpp>
#include <ramify/detail/graph.hpp>
#include <ramify/detail/shared_store.hpp>

#include <cstddef>
#include <cstdint>

namespace ramify::detail {

template <class Context, class Extra>
class layered_graph : public graph<Context, Extra> {
public:
    using graph_type = graph<Context, Extra>;
    using scout = intake<Context, Extra>;

    explicit layered_graph(meter& memory) : graph<Context, Extra>(memory), mail_(crew_.threads(), memory) {}

    void start(Context& own) {
        graph<Context, Extra>::start(own);
        crew_.start(own);
    }

    void dismiss_threads() { crew_.threads().dismiss(); }

    // Calls expand(scout, index) from `next` on, for some or all before `end`, and stores the children. It must not
    // depend on which nodes are dead, since that would depend on where the calls were cut. False if interrupted.
    template <class Expand>
    bool expand_some(std::size_t& next, std::size_t end, Expand expand) {
        if (crew_.worth_sharing(end - next)) return share(next, expand);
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
    [[gnu::noinline]] bool share(std::size_t& next, Expand& expand) {
        const shared_store into(this->nodes, mail_, this->search().budget);
        if (!into.make_room(0)) return false;  // finishes an index that was left half built
        const auto begin = [&](auto& part) { part.scout.attach(part.search, this->nodes, false); };
        const auto run = [&](auto& part) { part.next = expand_batch(part.scout, part.next, part.end, expand); };
        return crew_.share(
            next, this->nodes.direct(), begin, run, [&] { return mail_.store(crew_, into); },
            [&](const auto& part, auto mark) { this->marks[mark] = part.scout.marks[mark]; });
    }

    crew<Context, scout> crew_;
    handover mail_;
};

}  // namespace ramify::detail
