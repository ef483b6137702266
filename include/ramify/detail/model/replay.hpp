// Drivers do not store paths or moves. They store which child was taken at each step, and play those choices again.
//
// Each way of playing a line calls visit(state, value so far, move) for every state on it, for as long as that returns
// true. The move is a pointer, which is null at the start.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ramify/detail/containers/id_table.hpp>
#include <ramify/detail/model/objective.hpp>
#include <ramify/detail/reflect/hash.hpp>
#include <span>
#include <vector>

namespace ramify::detail {

inline constexpr const char* impure = "successors must emit the same children, in the same order, at every call";

// How a node was reached: as which child of its parent or, without a parent, as which start.
struct link {
    node_id parent = no_node;
    std::uint32_t ordinal = 0;
};

// A link, and the move itself where states are changed in place, since there is then no ordinal.
template <class Move, bool InPlace>
struct step {
    link from;
    [[no_unique_address]] only_if<InPlace, maybe<Move>> how{};
};

// The two lines that a search keeps track of: to its best solution, and to its most promising state.
enum line_kind { best_line, closest_line };

// How many states are on the line that ends in `last`. link_of(id) tells how each node was reached.
template <class LinkOf>
std::size_t length_of(link last, LinkOf link_of) {
    std::size_t length = 1;
    for (; last.parent != no_node; last = link_of(last.parent)) ++length;
    return length;
}

// Fills `choices` with that line's ordinals, the start first.
template <class LinkOf>
std::span<const std::uint32_t> choices_of(link last, LinkOf link_of, std::vector<std::uint32_t>& choices) {
    choices.resize(length_of(last, link_of));
    for (std::size_t at = choices.size() - 1; at > 0; --at, last = link_of(last.parent)) choices[at] = last.ordinal;
    choices.front() = last.ordinal;
    return choices;
}

template <class Context>
class line_visitor {
    using model = typename Context::model_type;

public:
    // Set to false if the line's values could not be worked out, so that those that were passed mean nothing.
    bool values_known = true;

    virtual bool operator()(const typename model::state& s, const typename model::value& g,
                            const typename model::move* how) = 0;

protected:
    line_visitor() = default;
    line_visitor(const line_visitor&) = default;
    line_visitor& operator=(const line_visitor&) = default;
    ~line_visitor() = default;
};

// Plays a line of ordinals, under the rules that found it.
template <class Context>
void play_choices(Context& search, std::span<const std::uint32_t> choices, line_visitor<Context>& visit) {
    using state = typename Context::state;
    const auto counts = search.rules.counts;
    state here = search.model.start(choices.front());
    typename Context::value g{};
    bool going = visit(here, g, nullptr);
    for (std::size_t step = 1; going && step < choices.size(); ++step) {
        std::optional<state> next;
        const auto so_far = g;
        search.rules.children(here, so_far, [&](state&& child, const auto& total, const auto& how, auto ordinal) {
            if (ordinal != choices[step]) return;
            g = total;
            going = visit(next.emplace(std::move(child)), g, &how);
        });
        if (!next) fail(impure);
        here = std::move(*next);
    }
    search.rules.counts = counts;
}

// The value of a move's edge. Empty if the move cannot be told from the others.
template <class Model>
std::optional<typename Model::value> value_of_move([[maybe_unused]] const Model& model,
                                                   [[maybe_unused]] const typename Model::state& s,
                                                   [[maybe_unused]] const typename Model::value& g,
                                                   [[maybe_unused]] const typename Model::move& taken) {
    std::optional<typename Model::value> found;
    if constexpr (comparable<typename Model::move>()) {
        std::size_t matches = 0;
        const auto is_taken = [&](const auto& how) { return same_key(how, taken); };
        model.moves(s, g, is_taken, [&](const auto& how, const auto& edge, auto /*make*/) {
            if (!is_taken(how)) return;
            found = edge;
            ++matches;
        });
        if (matches == 0) fail("moves must emit the same moves at every call, and undo must restore the state");
        if (matches > 1) found.reset();
    }
    return found;
}

// Plays a line of moves on one state, in place.
template <class Context, class Moves>
void play_moves(Context& search, std::uint32_t start, const Moves& moves, line_visitor<Context>& visit) {
    using model = typename Context::model_type;
    auto here = search.model.start(start);
    typename model::value g{};
    if (!visit(here, g, nullptr)) return;
    for (const typename model::move& how : moves) {
        const auto edge = visit.values_known ? value_of_move(search.model, here, g, how) : std::nullopt;
        visit.values_known = edge.has_value();
        if (edge) g = model::add(g, *edge);
        search.model.apply(here, how);
        if (!visit(here, g, &how)) return;
    }
}

// Writes the line that it is shown into a ramify::line.
template <class Context>
class line_writer : public line_visitor<Context> {
    using model = typename Context::model_type;

public:
    typename model::value total{};

    // `length` counts the states. If `ends_only`, the path gets only the first and the last of them.
    line_writer(typename Context::line_type& line, std::size_t length, bool ends_only = false)
        : line_(&line), left_(length), ends_only_(ends_only) {
        line.path.clear();
        line.moves.clear();
        line.path.reserve(ends_only ? 2 : length);
        if (model::has_moves) line.moves.reserve(length - 1);
    }
    line_writer(const line_writer&) = delete;
    line_writer& operator=(const line_writer&) = delete;
    virtual ~line_writer() = default;

    bool operator()(const typename model::state& s, const typename model::value& g,
                    const typename model::move* how) override {
        total = g;
        if (--left_ == 0 || how == nullptr || !ends_only_) line_->path.push_back(model::view(s));
        if (model::has_moves && how != nullptr) line_->moves.push_back(*how);
        return true;
    }

protected:
    [[nodiscard]] bool at_end() const { return left_ == 0; }

private:
    typename Context::line_type* line_;
    std::size_t left_;
    bool ends_only_;
};

// Replaces `line` by the one that `choices` describe.
template <class Context>
void replay(Context& search, std::span<const std::uint32_t> choices, typename Context::line_type& line) {
    line_writer<Context> writer(line, choices.size());
    play_choices(search, choices, writer);
}

}  // namespace ramify::detail
