// What the table of explore knows of each rank: a byte for its depth or, for paths and for depths that a byte cannot
// hold, the id of its state.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/id_table.hpp>
#include <ramify/settings.hpp>

namespace ramify::detail {

class rank_lookup {
public:
    static constexpr int deepest = 255;

    node_id entered = 0;  // the states before this one are in it

    explicit rank_lookup(memory_budget& memory) : depths_(memory), ids_(memory) {}

    static std::size_t bits_per_rank(keep kept) { return kept == keep::counts ? 0 : kept == keep::values ? 8 : 32; }

    // With no ranks, it is not in use.
    void start(std::size_t ranks, keep kept) {
        entered = 0;
        depths_.assign_zeros(kept == keep::values ? ranks : 0);
        ids_.assign_zeros(kept == keep::paths ? ranks : 0);
    }

    [[nodiscard]] bool in_use() const { return holds_depths() || !ids_.empty(); }
    [[nodiscard]] bool holds_depths() const { return !depths_.empty(); }

    // All states must then be entered again.
    void hold_ids() {
        ids_.assign_zeros(depths_.size());
        depths_.clear();
        entered = 0;
    }

    // Enters the next state.
    void enter(std::size_t rank, int depth) {
        ++entered;
        if (holds_depths()) {
            depths_[rank] = static_cast<byte>(depth + 1);
        } else {
            ids_[rank] = entered;
        }
    }

    [[nodiscard]] std::optional<int> depth(std::size_t rank) const {
        const int stored = rank < depths_.size() ? static_cast<int>(depths_[rank]) : 0;
        return stored == 0 ? std::nullopt : std::optional(stored - 1);
    }
    [[nodiscard]] node_id id(std::size_t rank) const { return rank < ids_.size() ? ids_[rank] - 1 : no_node; }

private:
    // A type of its own, so that the compiler knows that writing one changes nothing else.
    enum class byte : std::uint8_t {};

    buffer<byte> depths_;  // 1 + the depth, or 0
    buffer<node_id> ids_;  // 1 + the id, or 0
};

}  // namespace ramify::detail
