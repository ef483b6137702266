// The states given to .targets(...).
#pragma once

#include <cstdint>
#include <memory>
#include <ramify/detail/containers/hash_chains.hpp>
#include <vector>

namespace ramify::detail {

template <class State>
class target_set {
public:
    std::vector<State> states;

    // So few are compared one by one. That is quicker than hashing, and leaves it all to the user's ==.
    [[nodiscard]] bool few() const { return states.size() <= 4; }

    // Call once the states are in.
    template <class HashOf>
    void index(HashOf hash_of) {
        if (few()) return;
        index_ = std::make_unique<own_index>();
        index_->chains.reset(states.size());
        for (const State& each : states) index_->chains.push(hash_of(each));
    }

    // Whether matches(target) holds for one with this hash. There must be more than a few.
    template <class Matches>
    bool any(std::uint64_t hash, Matches matches) const {
        return index_->chains.any(hash, [&](std::uint32_t at) { return matches(states[at]); });
    }

private:
    // The targets belong to the problem, so they are not counted against a search's memory limit.
    struct own_index {
        memory_budget memory;
        hash_chains chains{memory};
    };

    std::unique_ptr<own_index> index_;
};

}  // namespace ramify::detail
