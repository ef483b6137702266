// The pools of a beam that are waiting for their turn, one for each stage that has candidates. Pools are reused, and so
// are the map's nodes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <ramify/detail/containers/memory_budget.hpp>
#include <ramify/detail/platform/compiler.hpp>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Pool>
class beam_stages {
    using map = std::map<std::int64_t, Pool*>;

public:
    explicit beam_stages(memory_budget& memory) : memory_(&memory) {}

    // Puts the pools back in order, so that the same search finds the same room in them again.
    void clear() {
        while (!empty()) take_first();
        if (taken_) spare_.push_back(std::move(taken_));
        for (std::size_t i = 0; i < spare_.size(); ++i) spare_[i].mapped() = pools_[spare_.size() - 1 - i].get();
    }

    [[nodiscard]] bool empty() const { return waiting_.empty(); }
    [[nodiscard]] const map& waiting() const { return waiting_; }
    [[nodiscard]] std::int64_t first_stage() const { return first_stage_; }
    Pool& first() { return *first_; }

    // A stage's pool, or null.
    [[nodiscard]] RAMIFY_INLINE Pool* find(std::int64_t stage) const {
        return stage == first_stage_ ? first_ : find_later(stage);
    }

    // A stage's pool. A new one is passed to begin(pool).
    template <class Begin>
    Pool& pool_for(std::int64_t stage, Begin begin) {
        Pool* const known = find(stage);
        return known != nullptr ? *known : add(stage, begin);
    }

    // The first pool stops waiting. It keeps its contents until the next call.
    Pool& take_first() {
        if (taken_) spare_.push_back(std::move(taken_));
        taken_ = waiting_.extract(waiting_.begin());
        note_first();
        return *taken_.mapped();
    }

private:
    [[gnu::noinline]] Pool* find_later(std::int64_t stage) const {
        const auto found = waiting_.find(stage);
        return found == waiting_.end() ? nullptr : found->second;
    }

    template <class Begin>
    [[gnu::noinline]] Pool& add(std::int64_t stage, Begin begin) {
        if (spare_.empty()) {
            own_allocation([&] {
                if (spare_.capacity() <= pools_.size()) spare_.reserve(2 * pools_.size() + 2);
                pools_.push_back(std::make_unique<Pool>(*memory_));
                spare_.push_back(map{{0, pools_.back().get()}}.extract(0));
            });
        }
        Pool& added = *spare_.back().mapped();
        begin(added);
        spare_.back().key() = stage;
        waiting_.insert(std::move(spare_.back()));
        spare_.pop_back();
        note_first();
        return added;
    }

    void note_first() {
        first_stage_ = empty() ? 0 : waiting_.begin()->first;
        first_ = empty() ? nullptr : waiting_.begin()->second;
    }

    std::vector<std::unique_ptr<Pool>> pools_;
    map waiting_;
    typename map::node_type taken_;
    std::vector<typename map::node_type> spare_;
    std::int64_t first_stage_ = 0;
    Pool* first_ = nullptr;
    memory_budget* memory_;
};

}  // namespace ramify::detail
