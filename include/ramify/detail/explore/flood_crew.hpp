// A flood on many threads. Each sifts its own children against the table, so that few are handed over.
#pragma once

#include <ramify/detail/explore/flood.hpp>
#include <ramify/detail/threads/crew.hpp>
#include <ramify/detail/threads/handover.hpp>
#include <ramify/detail/threads/helpers.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ramify::detail {

template <class Context>
class flood_crew final : public layer_helpers {
    using engine = flood<Context>;
    using scout = typename engine::scout;

public:
    explicit flood_crew(engine& leader)
        : flood_(&leader), crew_(*leader.search_), mail_(crew_.threads(), leader.search_->memory) {}

    // Threads that set bits take cache lines from each other, which only slower expansions make up for.
    bool willing(std::size_t parents) override {
        return crew_.worth_sharing(parents) &&
               (!flood_->through_bits_ || share_eagerly || crew_.seconds_per_parent() > 200e-9);
    }

    bool expand(std::size_t& next) override {
        const typename engine::table::shared into{&flood_->met_, &mail_, &flood_->search_->budget};
        if (!into.make_room(0)) return false;  // finishes a table that was left half built
        const auto idle = [](const auto&... /*unused*/) {};
        const auto store = [&] { return flood_->through_bits_ || mail_.store(crew_, into); };
        const bool done =
            crew_.share(next, flood_->met_.by_rank(), idle, [&](auto& part) { expand_some(part); }, store, idle);
        flood_->publish();
        return done;
    }

private:
    void expand_some(typename crew<Context, scout>::part& part) {
        std::size_t reached = engine::allowed_end(part.search, part.next, part.end);
        if (flood_->through_bits_) {
            flood_->template expand_to_bits<true>(part.search, part.next, reached);
        } else {
            scout& own = part.scout;
            reached = flood_->expand_batch(part.search, own, part.next, reached);
            const auto left = flood_->met_.sift(own.made, own.sifted);
            for (const std::uint32_t index : left) own.batch.push(std::move(own.made[index]));
            part.search.rules.duplicates().hits += own.made.size() - left.size();
        }
        part.search.budget.expanded += reached - std::exchange(part.next, reached);
    }

    engine* flood_;
    crew<Context, scout> crew_;
    handover mail_;
};

}  // namespace ramify::detail
