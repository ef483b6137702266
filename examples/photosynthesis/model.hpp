// Each day, trees on a board collect sun. A player spends it to seed, grow and complete trees, which earns points, and
// then waits for the next day. This is one player's coming days as a problem for `ramify::beam`.
#pragma once

#include <ramify/problem.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

#include "photosynthesis/position.hpp"
#include "photosynthesis/prunings.hpp"

namespace photosynthesis {

/// A line of play so far. Each edge is worth its change in the score, so the best solution is the best-scored line.
class Line {
public:
    using value_type = Value;
    using move_type = Action;
    static constexpr auto sense = ramify::maximise;

    /// Starts from what player 0 has.
    Line(const Outlook& outlook, const Game& game)
        : position_(Position::of(outlook, game)), asleep_(game.players[0].asleep) {}

    void successors(const Outlook& outlook, auto&& emit) const {
        if (terminal(outlook)) return;
        Line now = *this;
        const bool new_day = phase_ == 0;
        if (new_day && outlook.settings.fitted_value) now.rescore(outlook);  // waiting left the value as it was
        const auto offer = [&](Action action, int price) {
            if (!emit.wants(action)) return;
            const Line next = now.after(outlook, action, price);
            emit(next, next.score_ - score_, action);
        };
        offer(Action{}, 0);
        if (!asleep_) position_.for_each_affordable(outlook, offer);
    }

    [[nodiscard]] bool terminal(const Outlook& outlook) const { return position_.day == outlook.end; }
    [[nodiscard]] Value score() const { return score_; }
    [[nodiscard]] int stage(const Outlook& outlook) const { return outlook.settings.stages ? position_.day : 0; }
    [[nodiscard]] std::size_t niche() const { return grew_ ? 1 : 0; }

    /// Of lines that differ only in points, nutrients or the opponent's sun, the one with the best score stays.
    /// A cell has at most one tree, so two sets of cells are enough to tell seeds, small and medium trees apart.
    [[nodiscard]] auto key() const {
        const auto& [seeds, small, medium, large] = position_.trees.of_size;
        return std::array{seeds | medium, small | medium, large, position_.dormant,
                          static_cast<Cells>(position_.sun) << 8U | static_cast<Cells>(position_.day)};
    }

    static auto prunings() { return recipe_prunings<Line>(); }
    [[nodiscard]] const Position& position() const { return position_; }
    [[nodiscard]] int phase() const { return phase_; }

private:
    [[nodiscard]] Line after(const Outlook& outlook, Action action, int price) const {
        Line next = *this;
        if (action.verb == Verb::wait) {
            next.position_.sleep(outlook);
            next.phase_ = 0;
            next.grew_ = next.asleep_ = false;
            if (outlook.settings.fitted_value) return next;  // the fitted value already assumed this wait
        } else {
            next.position_.act(outlook, action, price);
            next.phase_ = position_.phase_of(action);
            next.grew_ = grew_ || action.verb == Verb::grow;
        }
        next.rescore(outlook);
        return next;
    }

    /// The score is the sum of the changes in value along the line, each discounted by `trust` for its day.
    void rescore(const Outlook& outlook) {
        const Value value =
            outlook.settings.fitted_value ? position_.fitted_value(outlook) : position_.recipe_value(outlook);
        score_ += scaled(value - value_, outlook[position_.day].trust);
        value_ = value;
    }

    Position position_;
    Value value_ = 0;
    Value score_ = 0;
    std::uint8_t phase_ = 0;  // of today's last action
    bool grew_ = false;       // today
    bool asleep_ = false;
};

}  // namespace photosynthesis
