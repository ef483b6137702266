// The pools of a beam that are waiting for their turn, one for each stage that has candidates. Pools are reused.
#pragma once

#include <ramify/detail/storage/buffer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ramify::detail {

template <class Pool>
class beam_stages {
public:
    explicit beam_stages(meter& memory) : pools_(memory), waiting_(memory), spare_(memory), memory_(&memory) {}

    // Puts the pools back in order, so that the same search finds the same room in them again.
    void clear() {
        waiting_.clear();
        spare_.clear();
        for (auto index = static_cast<std::uint32_t>(pools_.size()); index-- > 0;) spare_.push(index);
    }

    [[nodiscard]] bool empty() const { return waiting_.empty(); }
    Pool& operator[](std::uint32_t index) { return pools_[index]; }

    // A stage's pool, or null.
    [[nodiscard]] const Pool* find(std::int64_t stage) const {
        if (!waiting_.empty() && waiting_.back().stage == stage) return &pools_[waiting_.back().pool];
        const entry* at = waiting_.begin() + place_of(stage);
        return at != waiting_.end() && at->stage == stage ? &pools_[at->pool] : nullptr;
    }

    // The index of a stage's pool. A new one is passed to begin(pool).
    template <class Begin>
    std::uint32_t pool_for(std::int64_t stage, Begin begin) {
        if (!waiting_.empty() && waiting_.back().stage == stage) return waiting_.back().pool;
        return find_or_add(stage, begin);
    }

    [[nodiscard]] std::int64_t first_stage() const { return waiting_.back().stage; }
    Pool& first() { return pools_[waiting_.back().pool]; }

    // The first pool stops waiting. It keeps its contents until it is released.
    std::uint32_t take_first() {
        const std::uint32_t index = waiting_.back().pool;
        waiting_.pop();
        return index;
    }
    void release(std::uint32_t index) { spare_.push(index); }

    template <class Visit>
    void each(Visit visit) {
        for (const entry& waiting : waiting_) visit(pools_[waiting.pool]);
    }

private:
    template <class>
    friend struct stored;

    struct entry {
        std::int64_t stage;
        std::uint32_t pool;
    };

    [[nodiscard]] std::ptrdiff_t place_of(std::int64_t stage) const {
        return std::partition_point(waiting_.begin(), waiting_.end(), [&](const entry& e) { return e.stage > stage; }) -
               waiting_.begin();
    }

    template <class Begin>
    [[gnu::noinline]] std::uint32_t find_or_add(std::int64_t stage, Begin begin) {
        waiting_.make_room();
        entry* at = waiting_.begin() + place_of(stage);
        if (at != waiting_.end() && at->stage == stage) return at->pool;
        if (spare_.empty()) {
            spare_.make_room(pools_.size() + 1);
            pools_.add(*memory_);
            spare_.push(static_cast<std::uint32_t>(pools_.size() - 1));
        }
        waiting_.push({stage, spare_.back()});
        spare_.pop();
        std::rotate(at, waiting_.end() - 1, waiting_.end());
        begin(pools_[at->pool]);
        return at->pool;
    }

    buffer<Pool> pools_;
    buffer<entry> waiting_;  // the latest stage first
    buffer<std::uint32_t> spare_;
    meter* memory_;
};

}  // namespace ramify::detail
