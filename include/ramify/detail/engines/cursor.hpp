// The one state of an in-place search, and what it takes to walk it back to its start.
#pragma once

#include <ramify/detail/containers/buffer.hpp>

#include <cstddef>
#include <optional>
#include <utility>

namespace ramify::detail {

template <class Model>
class cursor {
    using state = typename Model::state;

public:
    explicit cursor(memory_budget& memory) : applied_(memory) {}

    void begin_at(state start) {
        applied_.clear();
        here_.emplace(std::move(start));
    }

    state& here() { return *here_; }  // NOLINT(bugprone-unchecked-optional-access)
    [[nodiscard]] std::size_t depth() const { return applied_.size(); }

    void forward(const Model& model, const typename Model::move& how) {
        applied_.make_room();
        applied_.push(model.apply(here(), how));
    }

    void back(const Model& model) {
        model.undo(here(), std::move(applied_.back()));
        applied_.pop();
    }

private:
    std::optional<state> here_;
    buffer<typename Model::undo_token> applied_;
};

}  // namespace ramify::detail
