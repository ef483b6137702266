// The choices that led a depth-first search to where it is, and copies of them for the lines that it has marked.
#pragma once

#include <ramify/detail/model/model.hpp>
#include <ramify/detail/replay.hpp>
#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/id_table.hpp>
#include <ramify/detail/storage/reservation.hpp>

#include <algorithm>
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

public:
    // Which start or child was taken. In place, the move says it.
    struct choice {
        std::uint32_t ordinal = 0;
        [[no_unique_address]] only_if<model::in_place, maybe<typename model::move>> how{};
    };

    struct step {
        choice taken{};
        std::uint64_t stamp = 0;  // equal stamps mean equal lines up to here
    };

    descent(meter& memory, buffer<step>& steps)
        : steps_(steps), marked_{buffer<step>(memory), buffer<step>(memory)}, for_result_(memory) {}

    // Lines pass between descents, so each has a number that sets its stamps apart.
    void start(std::size_t number) {
        stamps_ = std::uint64_t{number} << 52;
        for (buffer<step>& line : marked_) {
            line.clear();
            line.add();
        }
    }

    void reach(std::size_t depth) {
        if (depth >= id_table::most_ids) throw out_of_memory{};
        steps_.fill_to(depth + 1);
    }

    [[gnu::noinline]] void set(std::size_t depth, choice taken) { steps_[depth] = {std::move(taken), ++stamps_}; }
    const choice& operator[](std::size_t depth) const { return steps_[depth].taken; }

    void mark(typename Context::mark which, std::size_t depth) { mark(which, steps_, depth + 1); }

    void take_mark(typename Context::mark which, const descent& other) {
        mark(which, other.marked_[which], other.marked_[which].size());
    }

    [[nodiscard]] std::size_t length(typename Context::mark which) const { return marked_[which].size(); }

    void play(Context& search, typename Context::mark which, line_visitor<Context>& visit) {
        play(search, {marked_[which].begin(), marked_[which].end()}, visit);
    }

    void play(Context& search, std::span<const step> steps, line_visitor<Context>& visit) {
        scratch_.clear();
        scratch_.reserve(steps.size());
        if constexpr (model::in_place) {
            for (const step& each : steps.subspan(1)) scratch_.push_back(*each.taken.how);
            play_moves(search, steps[0].taken.ordinal, scratch_, visit);
        } else {
            for (const step& each : steps) scratch_.push_back(each.taken.ordinal);
            play_choices(search, scratch_, visit);
        }
    }

private:
    static constexpr std::size_t bytes_a_step =
        sizeof(typename model::user_state) + sizeof(typename model::move) + sizeof(std::uint32_t);
    static constexpr std::size_t long_line = std::max<std::size_t>(1000, (1 << 20) / bytes_a_step);

    // A line may be as long as memory allows, and writing it out would then break every limit. So a long solution has
    // its memory set aside, and of the way to the closest state only the beginning is kept.
    void mark(typename Context::mark which, const buffer<step>& line, std::size_t length) {
        if (which == Context::closest) length = std::min(length, long_line);
        if (length > long_line) for_result_.at_least(length * bytes_a_step);
        copy(line, length, marked_[which]);
    }

    // Copies only what has changed since the last time, so that improving at each of a million steps stays linear.
    static void copy(const buffer<step>& from, std::size_t length, buffer<step>& to) {
        to.fill_to(length);
        to.truncate(length);
        while (length-- > 0 && to[length].stamp != from[length].stamp) to[length] = from[length];
    }

    buffer<step>& steps_;  // NOLINT(cppcoreguidelines-avoid-const-or-ref-data-members)
    std::array<buffer<step>, 2> marked_;
    reservation for_result_;
    std::vector<std::conditional_t<model::in_place, typename model::move, std::uint32_t>> scratch_;
    std::uint64_t stamps_ = 0;
};

}  // namespace ramify::detail
