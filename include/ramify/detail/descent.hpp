// The choices that led a depth-first search to where it is, and copies of them for the lines that it has marked.
#pragma once

#include <ramify/detail/buffer.hpp>
#include <ramify/detail/model.hpp>
#include <ramify/detail/replay.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Context>
class descent {
    using model = typename Context::model_type;
    using value = typename model::value;

public:
    // Which start or child was taken. In place, the move says it.
    struct choice {
        std::uint32_t ordinal = 0;
        [[no_unique_address]] only_if<model::in_place, maybe<typename model::move>> how{};
    };

    explicit descent(meter& memory) : steps_(memory), marked_{buffer<step>(memory), buffer<step>(memory)} {}

    void start() {
        for (buffer<step>& line : marked_) {
            line.clear();
            line.add();
        }
    }

    void reach(std::size_t depth) { steps_.fill_to(depth + 1); }

    [[gnu::noinline]] void set(std::size_t depth, choice taken) { steps_[depth] = {std::move(taken), ++stamps_}; }
    const choice& operator[](std::size_t depth) const { return steps_[depth].taken; }

    // Copies only what has changed since the last time, so that improving at each of a million steps stays linear.
    void mark(typename Context::mark which, std::size_t depth) {
        buffer<step>& line = marked_[which];
        line.fill_to(depth + 1);
        line.truncate(depth + 1);
        for (++depth; depth-- > 0 && line[depth].stamp != steps_[depth].stamp;) line[depth] = steps_[depth];
    }

    value trace(Context& search, typename Context::mark which, typename Context::line_type& line) {
        const buffer<step>& steps = marked_[which];
        if constexpr (model::in_place) {
            line.path.clear();
            line.moves.clear();
            auto here = search.model.start(steps[0].taken.ordinal);
            for (const step& each : steps) {
                if (each.taken.how) search.model.apply(here, line.moves.emplace_back(*each.taken.how));
                line.path.push_back(model::view(here));
            }
            return search.solution.value_or(value{});
        } else {
            ordinals_.clear();
            ordinals_.reserve(steps.size());
            for (const step& each : steps) ordinals_.push_back(each.taken.ordinal);
            return replay(search, ordinals_, line);
        }
    }

private:
    struct step {
        choice taken{};
        std::uint64_t stamp = 0;
    };

    buffer<step> steps_;
    std::array<buffer<step>, 2> marked_;
    std::vector<std::uint32_t> ordinals_;
    std::uint64_t stamps_ = 0;
};

}  // namespace ramify::detail
