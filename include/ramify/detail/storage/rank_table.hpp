// What explore knows of each rank: a bit for whether it was reached and, if values are kept, a byte for its depth.
// For paths, or depths that a byte cannot hold, there is the state's id instead of the byte.
#pragma once

#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/id_table.hpp>
#include <ramify/settings.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace ramify::detail {

class rank_table {
    // Types of their own, so that the compiler knows that writing them changes nothing else.
    enum class word : std::uint64_t {};
    enum class byte : std::uint8_t {};

public:
    static constexpr int deepest = 255;
    static constexpr std::size_t stretch = 1 << 13;  // ranks that collect() goes through in one call

    // A view, so that a loop can keep it in registers.
    struct bits {
        word* words;
        std::size_t count;

        [[nodiscard]] bool test(std::size_t rank) const {
            return (static_cast<std::uint64_t>(words[rank / 64]) >> rank % 64 & 1) != 0;
        }
        void set(std::size_t rank) const { static_cast<void>(insert(rank)); }

        void set_atomically(std::size_t rank) const {
            auto* target = reinterpret_cast<std::uint64_t*>(&words[rank / 64]);
            const std::uint64_t bit = std::uint64_t{1} << rank % 64;
            if ((__atomic_load_n(target, __ATOMIC_RELAXED) & bit) == 0)
                __atomic_fetch_or(target, bit, __ATOMIC_RELAXED);
        }

        // Whether the rank is new.
        [[nodiscard]] bool insert(std::size_t rank) const {
            const auto before = static_cast<std::uint64_t>(words[rank / 64]);
            const std::uint64_t after = before | std::uint64_t{1} << rank % 64;
            words[rank / 64] = word{after};
            return before != after;
        }
    };

    explicit rank_table(meter& memory)
        : seen_(memory), reached_(memory), depths_(memory), ids_(memory), memory_(&memory) {}

    // False if there are too many ranks for arrays.
    bool start(std::size_t count, keep kept) {
        const std::size_t eighths = kept == keep::counts ? 1 : kept == keep::values ? 9 : 33;
        if (count / 8 > most_bytes / eighths) return false;
        if (count / 8 * eighths > memory_->limit_for(count / 8 * eighths) / 2) return false;
        count_ = count;
        reached_.clear();
        seen_.assign_zeros(count / 64 + 1);
        depths_.assign_zeros(kept == keep::values ? count : 0);
        ids_.assign_zeros(kept == keep::paths ? count : 0);
        return true;
    }

    bits seen() { return {seen_.begin(), count_}; }

    void prefetch(std::size_t rank) const { detail::prefetch(&seen_[rank / 64]); }

    // ---- A pass: ranks are marked as reached, known or not, and then the new ones are collected ----

    [[nodiscard]] bool worth_a_pass(std::size_t layer_size) const { return layer_size > count_ / 512; }

    void begin_pass() {
        if (reached_.empty()) reached_.assign_zeros(seen_.size());
        collected_ = 0;
    }
    bits reached() { return {reached_.begin(), count_}; }

    // Calls visit(rank) for the new ranks of the next stretch. False if that was the last.
    template <class Visit>
    bool collect(Visit visit) {
        const std::size_t end = std::min(collected_ + stretch / 64, seen_.size());
        for (std::size_t at = std::exchange(collected_, end); at < end; ++at) {
            const auto known = static_cast<std::uint64_t>(seen_[at]);
            std::uint64_t fresh = static_cast<std::uint64_t>(reached_[at]) & ~known;
            seen_[at] = word{known | fresh};
            for (; fresh != 0; fresh &= fresh - 1) visit(64 * at + static_cast<unsigned>(std::countr_zero(fresh)));
        }
        return end < seen_.size();
    }

    // ---- Depths and ids ----

    [[nodiscard]] bool holds_depths() const { return !depths_.empty(); }
    void hold_ids() {
        ids_.assign_zeros(count_);
        depths_.clear();
    }

    void set(std::size_t rank, node_id id, int depth) {
        if (holds_depths()) {
            depths_[rank] = static_cast<byte>(depth + 1);
        } else {
            ids_[rank] = id + 1;
        }
    }

    [[nodiscard]] std::optional<int> depth(std::size_t rank) const {
        const int stored = rank < count_ ? static_cast<int>(depths_[rank]) : 0;
        return stored == 0 ? std::nullopt : std::optional(stored - 1);
    }
    [[nodiscard]] node_id id(std::size_t rank) const { return rank < count_ ? ids_[rank] - 1 : no_node; }

private:
    static constexpr std::uint64_t most_bytes = std::uint64_t{8} << 30;

    buffer<word> seen_;
    buffer<word> reached_;
    buffer<byte> depths_;  // 1 + the depth, or 0
    buffer<node_id> ids_;  // 1 + the id, or 0
    std::size_t count_ = 0;
    std::size_t collected_ = 0;  // words
    meter* memory_;
};

}  // namespace ramify::detail
