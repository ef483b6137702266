// A part of a depth-first search that is still to be done: open states that all hang from one line, the next on top.
// It is plain data, so it can be cut in pieces that are searched apart.
//
//     depth 0    start            `steps` and `path` have an entry for each depth
//     depth 1    a   [b c]
//     depth 2    d   [e]          `stack` is  c b e g f
//     depth 3        [f g]
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/engines/depth_first/marked_lines.hpp>
#include <ramify/detail/engines/depth_first/revisits.hpp>

namespace ramify::detail {

template <class Context>
class branch {
    using model = typename Context::model_type;
    using value = typename model::value;

public:
    // In place, the state is made again when its turn comes.
    struct open_state {
        [[no_unique_address]] only_if<!model::in_place, typename model::state> state;
        value g;
        typename model::evaluation eval;
        std::uint32_t depth;
        choice<model> taken;
    };

    buffer<open_state> stack;
    buffer<stamped_choice<model>> steps;                  // the line, as choices
    buffer<typename revisits<Context>::path_entry> path;  // and as states

    explicit branch(memory_budget& memory) : stack(memory), steps(memory), path(memory), best_below_(memory) {}

    [[nodiscard]] bool done() const { return stack.empty(); }
    [[nodiscard]] std::uint32_t depth() const { return stack.back().depth; }

    void clear() {
        stack.clear();
        best_below_.clear();
    }

    open_state pop() {
        open_state top = std::move(stack.back());
        stack.pop();
        if (best_below_.size() > stack.size()) best_below_.pop();
        return top;
    }

    // The best value so far plus bound on the stack. It looks only at what has been pushed since the last call, unless
    // there is no memory to remember that.
    typename model::best_value best_open() {
        typename model::best_value best;
        if (!best_below_.empty()) best.add(best_below_.back());
        try {
            best_below_.make_room(stack.size() - best_below_.size());
        } catch (const out_of_memory&) {  // NOLINT(bugprone-empty-catch)
        }
        for (std::size_t i = best_below_.size(); i < stack.size(); ++i) {
            best.add(stack[i].eval.f);
            if (i < best_below_.capacity()) best_below_.push(*best);
        }
        return best;
    }

    void swap(branch& other) noexcept {
        stack.swap(other.stack);
        steps.swap(other.steps);
        path.swap(other.path);
        best_below_.swap(other.best_below_);
    }

    // Moves the top of another's stack here. If memory runs out, the other is unchanged.
    void take_from(branch& other, std::size_t count) {
        clear();
        copy(other.steps, 0, other.depth(), steps);
        copy(other.path, 0, other.depth(), path);
        copy(other.stack, other.stack.size() - count, other.stack.size(), stack);
        while (count-- > 0) other.pop();
    }

private:
    template <class T>
    static void copy(const buffer<T>& from, std::size_t first, std::size_t end, buffer<T>& to) {
        to.clear();
        to.make_room(end - first);
        for (std::size_t i = first; i < std::min(end, from.size()); ++i) to.push(from[i]);
    }

    buffer<value> best_below_;  // for the lowest entries of the stack: the best f up to each
};

// Branches that are waiting, in the order in which they are to be searched. Finished ones are kept for their memory.
template <class Context>
class branch_list {
public:
    explicit branch_list(memory_budget& memory) : branches_(memory), memory_(&memory) {}

    [[nodiscard]] std::size_t size() const { return count_; }
    branch<Context>& operator[](std::size_t index) { return branches_[index]; }
    void clear() { count_ = 0; }

    // An empty one.
    branch<Context>& insert_at(std::size_t index) {
        if (count_ == branches_.size()) branches_.add(*memory_);
        for (std::size_t i = count_++; i > index; --i) branches_[i].swap(branches_[i - 1]);
        branches_[index].clear();
        return branches_[index];
    }

    void drop_finished() {
        std::size_t kept = 0;
        for (std::size_t i = 0; i < count_; ++i) {
            if (!branches_[i].done()) branches_[kept++].swap(branches_[i]);
        }
        count_ = kept;
    }

private:
    buffer<branch<Context>> branches_;
    std::size_t count_ = 0;
    memory_budget* memory_;
};

}  // namespace ramify::detail
