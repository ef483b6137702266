// A problem under inspection, with its states reduced to numbers. All that is built on this is compiled once for each
// type of value, not for each model. `specimen` implements it.
#pragma once

#include <ramify/result.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace ramify::detail {

using state_id = std::uint32_t;
using rule_set = std::uint64_t;  // a bit for each pruning, in the order of stats::prunings

inline constexpr std::uint32_t absent = 0xFFFFFFFF;

// A way to a state, which can be played again.
struct route {
    struct step {
        std::uint32_t ordinal;  // among the edges before any rule has cut one
        rule_set rules;         // those that were on, since a rewrite changes the child
    };

    std::uint32_t start = 0;
    std::vector<step> steps{};

    [[nodiscard]] route first(std::size_t count) const {
        return {start, {steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(count)}};
    }
};

// A hook that contradicts another, near one state.
struct flaw {
    std::string_view hook;
    std::string_view what;
    std::vector<std::uint32_t> ordinals{};  // the edges from that state that show it
};

struct subject_facts {
    bool maximising = false;
    bool valued = false;
    bool has_goal = false;
    bool has_bound = false;
    bool has_dominance = false;
    bool for_beams = false;  // it has a score() or a stage()
    std::optional<std::size_t> ranks{};
    std::uint32_t starts = 0;
    std::size_t state_bytes = 0;
    std::vector<stats::pruning> prunings{};
    rule_set rewrites = 0;

    [[nodiscard]] rule_set duplicates() const { return rule_set{1} << (prunings.size() - 3); }
    [[nodiscard]] rule_set bound() const { return duplicates() << 1; }
    [[nodiscard]] rule_set dominance() const { return has_dominance ? duplicates() << 2 : 0; }
    [[nodiscard]] rule_set merging() const { return duplicates() | dominance(); }
    [[nodiscard]] rule_set own_rules() const { return duplicates() - 1; }
};

template <class V>
class subject {
public:
    struct child {
        state_id state;  // valid until the next expand(), unless kept
        V edge;
        std::uint32_t ordinal;
    };
    struct cut {
        std::uint32_t ordinal;
        std::uint32_t pruning;
    };
    struct expansion {
        std::vector<child> children;
        std::vector<cut> cuts;
        std::size_t edges = 0;
        bool whole = true;                // false, and without children, if there were too many to hold
        std::uint32_t negative = absent;  // the ordinal of a negative edge that no bound() allows for
    };

    subject_facts facts;
    bool reads_so_far = false;  // as far as has been seen

    subject() = default;
    subject(const subject&) = delete;
    subject& operator=(const subject&) = delete;
    virtual ~subject() = default;

    // The kept states are a stack.
    virtual state_id start(std::uint32_t index) = 0;
    virtual state_id keep(state_id child) = 0;
    [[nodiscard]] virtual std::size_t kept() const = 0;
    virtual void keep_only(std::size_t count) = 0;

    // Children remember how they were reached only under a skip_move or force_move. Otherwise they are like starts.
    virtual void expand(state_id s, const V& g, rule_set rules, expansion& out) = 0;

    [[nodiscard]] virtual bool goal(state_id s) const = 0;
    [[nodiscard]] virtual std::optional<V> bound(state_id s) const = 0;  // empty at a dead end
    [[nodiscard]] virtual V estimate(state_id s, const V& bound) const = 0;
    [[nodiscard]] virtual std::size_t rank(state_id s) const = 0;

    [[nodiscard]] virtual std::uint64_t key_hash(state_id s) const = 0;
    [[nodiscard]] virtual bool same_key(state_id a, state_id b) const = 0;
    [[nodiscard]] virtual bool dominates(state_id a, state_id b) const = 0;

    // Two states are the very same if their prints are equal and same_state() agrees.
    [[nodiscard]] virtual std::uint64_t print(state_id s) const = 0;
    [[nodiscard]] virtual bool same_state(state_id a, state_id b) const = 0;

    // For a state that stores its key and has an ==: the print of its other fields, and that ==.
    [[nodiscard]] virtual std::optional<std::uint64_t> print_without_key(state_id s) const = 0;
    [[nodiscard]] virtual bool equal(state_id a, state_id b) const = 0;

    // Compares the hooks with each other at one state, and adds the edges that it made to `work`.
    virtual std::optional<flaw> check_hooks(state_id s, const V& g, std::uint64_t luck, std::uint64_t& work) = 0;
};

}  // namespace ramify::detail
