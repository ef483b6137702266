// A stretch of a depth-first search that is still to be done: open states that all hang from one line, the next on top.
// It is plain data, so it can be cut in pieces and taken up by any thread.
#pragma once

#include <ramify/detail/depth_first/descent.hpp>
#include <ramify/detail/depth_first/revisits.hpp>
#include <ramify/detail/storage/buffer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace ramify::detail {

template <class Context>
struct branch {
    using model = typename Context::model_type;
    using value = typename model::value;

    struct postponed {
        [[no_unique_address]] only_if<!model::in_place, typename model::state> child;
        value g;
        typename model::prospect ahead;
        std::uint32_t depth;
        typename descent<Context>::choice taken;
        value best_to_here{};  // the best f from the bottom of the stack up to this entry
    };

    buffer<postponed> stack;
    buffer<typename descent<Context>::step> steps;        // the line, as choices
    buffer<typename revisits<Context>::path_entry> path;  // and as states

    explicit branch(meter& memory) : stack(memory), steps(memory), path(memory) {}

    [[nodiscard]] bool done() const { return stack.empty(); }
    [[nodiscard]] std::uint32_t depth() const { return stack.back().depth; }

    void swap(branch& other) noexcept {
        stack.swap(other.stack);
        steps.swap(other.steps);
        path.swap(other.path);
    }

    // Call when the stack has changed from `first` on.
    void note_best(std::size_t first) {
        for (std::size_t i = first; i < stack.size(); ++i) {
            const value& f = stack[i].ahead.f;
            const bool best = i == 0 || model::order::better(f, stack[i - 1].best_to_here);
            stack[i].best_to_here = best ? f : stack[i - 1].best_to_here;
        }
    }

    // Moves the top of another's stack here. If memory runs out, the other is unchanged.
    void take_from(branch& other, std::size_t count) {
        const std::size_t left = other.stack.size() - count;
        copy(other.steps, 0, other.depth(), steps);
        copy(other.path, 0, other.depth(), path);
        copy(other.stack, left, other.stack.size(), stack);
        other.stack.truncate(left);
        note_best(0);
    }

private:
    template <class T>
    static void copy(const buffer<T>& from, std::size_t first, std::size_t end, buffer<T>& to) {
        to.clear();
        for (std::size_t i = first; i < std::min(end, from.size()); ++i) to.push(from[i]);
    }
};

}  // namespace ramify::detail
