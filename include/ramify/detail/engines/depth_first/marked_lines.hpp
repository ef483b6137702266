// Copies of the choices that led a depth-first search to its best solution and to its most promising state.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/reservation.hpp>
#include <ramify/detail/model/replay.hpp>
#include <span>
#include <vector>

namespace ramify::detail {

// Which start or child was taken. In place, the move says it.
template <class Model>
struct choice {
    std::uint32_t ordinal = 0;
    [[no_unique_address]] only_if<Model::in_place, maybe<typename Model::move>> how{};
};

template <class Model>
struct stamped_choice {
    choice<Model> taken{};
    std::uint64_t stamp = 0;  // equal stamps mean equal lines up to here
};

template <class Context>
class marked_lines {
    using model = typename Context::model_type;
    using line = buffer<stamped_choice<model>>;

public:
    explicit marked_lines(memory_budget& memory) : marked_{line(memory), line(memory)}, for_result_(memory) {}

    // Both lines become the first start.
    void clear() {
        for (line& each : marked_) {
            each.clear();
            each.add();
        }
    }

    // A line may be as long as memory allows, and writing it out would then break every limit. So a long solution has
    // its memory set aside, and of the way to the closest state only the beginning is kept.
    // Only what has changed is copied, so that improving at each of a million steps stays linear.
    [[gnu::noinline]] void mark(line_kind kind, const line& steps, std::size_t length) {
        if (kind == closest_line) length = std::min(length, long_line);
        if (length > long_line) for_result_.at_least(length * bytes_a_step);
        line& copy = marked_[kind];
        copy.fill_to(length);
        copy.truncate(length);
        while (length-- > 0 && copy[length].stamp != steps[length].stamp) copy[length] = steps[length];
    }

    // It cannot fail. The other is left with a line of no meaning.
    void take(line_kind kind, marked_lines& other) { marked_[kind].swap(other.marked_[kind]); }

    [[nodiscard]] std::size_t length(line_kind kind) const { return marked_[kind].size(); }

    void play(Context& search, line_kind kind, line_visitor<Context>& visit) {
        play(search, {marked_[kind].begin(), marked_[kind].end()}, visit);
    }

    void play(Context& search, std::span<const stamped_choice<model>> steps, line_visitor<Context>& visit) {
        scratch_.clear();
        scratch_.reserve(steps.size());
        if constexpr (model::in_place) {
            for (const auto& each : steps.subspan(1)) scratch_.push_back(*each.taken.how);
            play_moves(search, steps[0].taken.ordinal, scratch_, visit);
        } else {
            for (const auto& each : steps) scratch_.push_back(each.taken.ordinal);
            play_choices(search, scratch_, visit);
        }
    }

private:
    static constexpr std::size_t bytes_a_step =
        sizeof(typename model::user_state) + sizeof(typename model::move) + sizeof(std::uint32_t);
    static constexpr std::size_t long_line = std::max<std::size_t>(1000, (1 << 20) / bytes_a_step);

    std::array<line, 2> marked_;
    reservation for_result_;
    std::vector<std::conditional_t<model::in_place, typename model::move, std::uint32_t>> scratch_;
};

}  // namespace ramify::detail
