// The type-erased model: a problem whose states are known only by number. The audit and draw are written against this
// interface, so they are compiled once for each value type and not once for each model.
#pragma once

#include <ramify/result.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace ramify::detail {

using state_id = std::uint32_t;

inline constexpr std::uint32_t absent = 0xFFFFFFFF;  // no node, edge or pruning

// A bit for each pruning, in the order of stats::prunings. For a model with n rules:
//
//     bit   0 ... n-1   n            n+1     n+2
//           its rules   duplicates   bound   dominance
using pruning_set = std::uint64_t;

// A path stored without its states: which start, and which edge at each step. Replaying it rebuilds them.
struct ordinal_path {
    struct step {
        std::uint32_t ordinal;     // the index among all of the state's edges, pruned or not
        pruning_set prunings = 0;  // those that were on, since a rewrite changes the child
    };

    std::uint32_t start = 0;
    std::vector<step> steps{};

    [[nodiscard]] ordinal_path prefix(std::size_t length) const {
        return {start, {steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(length)}};
    }
};
using ordinal_paths = std::vector<ordinal_path>;

// A hook that contradicts another at one state.
struct hook_mismatch {
    std::string_view hook;
    std::string_view what;
    std::vector<ordinal_path::step> steps{};  // the moves from that state that show it
};

// The model's compile-time traits as plain data, and its table of prunings.
struct model_info {
    bool maximising, valued, has_goal, has_bound, has_dominance, has_score_or_stage;
    std::optional<std::size_t> ranks{};
    std::uint32_t starts;
    std::size_t state_bytes;
    std::vector<stats::pruning> prunings;
    pruning_set rewrites;

    [[nodiscard]] pruning_set duplicates() const { return pruning_set{1} << (prunings.size() - 3); }
    [[nodiscard]] pruning_set bound() const { return duplicates() << 1; }
    [[nodiscard]] pruning_set dominance() const { return has_dominance ? duplicates() << 2 : 0; }
    [[nodiscard]] pruning_set merging() const { return duplicates() | dominance(); }
    [[nodiscard]] pruning_set rules() const { return duplicates() - 1; }
};

// A state, and the value of the path that reached it.
template <class V>
struct reached_state {
    state_id state;
    V g;
};

// The result of expanding one state.
template <class V>
struct erased_expansion {
    struct child {
        state_id state;  // valid until the next expansion, unless it is stored
        V edge;
        std::uint32_t ordinal;
    };
    struct pruned_edge {
        std::uint32_t ordinal, pruning;
    };

    std::vector<child> children;
    std::vector<pruned_edge> pruned;
    std::size_t edges = 0;
    bool complete = true;                  // if false, the state could not be expanded and `children` is empty
    std::uint32_t negative_edge = absent;  // the ordinal of one, if the model minimises without a bound()
};

template <class V>
class erased_model {
public:
    // Stored states form a stack. A scope frees those that were stored during its lifetime.
    class scope {
    public:
        explicit scope(erased_model& model) : model_(model), stored_(model.stored()) {}
        scope(const scope&) = delete;
        ~scope() { model_.truncate(stored_); }

    private:
        erased_model& model_;
        std::size_t stored_;
    };

    model_info info{};
    bool reads_so_far = false;  // some expansion has called emit.so_far()

    virtual ~erased_model() = default;

    virtual state_id store_start(std::uint32_t index) = 0;
    virtual state_id store(state_id child) = 0;
    virtual void expand(const reached_state<V>& from, pruning_set prunings, erased_expansion<V>& out) = 0;

    [[nodiscard]] virtual bool goal(state_id s) const = 0;
    [[nodiscard]] virtual std::optional<V> bound(state_id s) const = 0;  // empty at a dead end
    [[nodiscard]] virtual V estimate(state_id s, const V& bound) const = 0;
    [[nodiscard]] virtual std::size_t rank(state_id s) const = 0;
    [[nodiscard]] virtual std::uint64_t key_hash(state_id s) const = 0;
    [[nodiscard]] virtual bool same_key(state_id a, state_id b) const = 0;
    [[nodiscard]] virtual bool dominates(state_id a, state_id b) const = 0;

    // The key may be wrong, so the audit merges only identical states: those with equal hashes of all their contents,
    // for which identical() then holds.
    [[nodiscard]] virtual std::uint64_t state_hash(state_id s) const = 0;
    [[nodiscard]] virtual bool identical(state_id a, state_id b) const = 0;

    // Only for a state that keeps its key in a field and has an ==: the hash of its other fields, and that ==.
    [[nodiscard]] virtual std::optional<std::uint64_t> hash_without_key(state_id s) const = 0;
    [[nodiscard]] virtual bool equal(state_id a, state_id b) const = 0;

    // Compares the hooks with each other at one state, and adds the number of edges that this generates to `work`.
    virtual std::optional<hook_mismatch> check_hooks(const reached_state<V>& at, std::uint64_t seed,
                                                     std::uint64_t& work) = 0;

private:
    [[nodiscard]] virtual std::size_t stored() const = 0;
    virtual void truncate(std::size_t count) = 0;
};

}  // namespace ramify::detail
