// Plans the passes of a beam that must reach the end of its lines within a time limit.
//
// To fit the width to the time, it has to know how far that end is. So a narrow pass goes first, which also gives a
// solution to fall back on. A width that the user gave is tried before that, so that a search which is soon over does
// not depend on the clock.
//
//     given  --too slow-->  narrow  --reached the end-->  fitted  --ended early-->  fitted ...
//                           narrow  --died out or stalled-->  narrow, but 32 times as wide
#pragma once

#include <algorithm>
#include <cstddef>
#include <ramify/detail/run/limits.hpp>

namespace ramify::detail {

// How far a pass has come.
struct beam_position {
    double layers = 0;
    double stages = 0;  // from that of the first layer
};

class pass_planner {
public:
    static constexpr std::size_t usual_width = 1000;
    static constexpr std::size_t widest = std::size_t{1} << 29;

    pass_planner() = default;  // for a beam that keeps its width

    // `given` is the user's width, or 0. If `ends_at_depth`, no narrow pass is needed.
    pass_planner(std::size_t given, bool ends_at_depth)
        : kind_(given > 0       ? pass::given
                : ends_at_depth ? pass::fitted
                                : pass::narrow),
          most_(given > 0 ? given : widest),
          width_(given > 0 ? given : 1),
          ends_at_depth_(ends_at_depth) {}

    [[nodiscard]] bool fits_width() const { return kind_ == pass::fitted; }
    [[nodiscard]] std::size_t first_width() const { return std::min(fits_width() ? usual_width : width_, most_); }

    // Takes the width that would fill the time, and returns the one to use.
    std::size_t limit(std::size_t fitted) {
        fitted = std::min({fitted, most_, end_.layers > 0 || ends_at_depth_ ? widest : usual_width});
        width_ = std::max(width_, fitted);
        return fitted;
    }

    // A little time is always kept for more layers than expected. Where no end is known, or it has been passed, the
    // guess is that most of the way is still ahead.
    [[nodiscard]] double layers_left(const beam_position& now, double to_depth) const {
        const double expected = end_.stages > 0 ? (end_.stages + 1 - now.stages) * now.layers / (now.stages + 1)
                                                : end_.layers + 1 - now.layers;
        const double guess = expected > 0 ? std::max(expected, now.layers / 32) : 4 * now.layers + 16;
        return ends_at_depth_ ? to_depth : std::min(to_depth, guess);
    }

    // Call when a layer has a better score than any before it in the pass.
    void note_progress(double now) { last_progress_ = now; }

    // Ask before a layer, which is expected to be over at this time. `reaches_depth` says that the width can reach the
    // depth within the time limit.
    [[nodiscard]] bool should_give_up(const limits& run, double layer_end, bool reaches_depth) const {
        const double trial = trial_share * run.time_limit();
        if (kind_ == pass::narrow) return layer_end - last_progress_ > trial / 2 || layer_end - began_ > 4 * trial;
        return kind_ == pass::given && layer_end > trial && !reaches_depth && most_ > 1;
    }

    // Call when a pass has ended or was given up. Returns whether there is to be another.
    bool plan_next(const limits& run, const beam_position& reached, bool given_up, bool solved) {
        const double now = run.seconds();
        const double took = now - began_;
        began_ = last_progress_ = now;
        if (!given_up) end_ = reached;
        if (kind_ == pass::given && given_up) return begin(ends_at_depth_ ? pass::fitted : pass::narrow, 1);
        if (kind_ == pass::narrow) {
            if (!given_up && width_ == most_) return false;
            const bool needs_wider = given_up || (!solved && growth * took < trial_share * run.time_limit());
            const bool stays_narrow = needs_wider && growth * width_ < std::min(usual_width, most_);
            return stays_narrow ? begin(pass::narrow, growth * width_) : begin(pass::fitted, 1);
        }
        // Another fitted pass pays only if it can be much wider, as when the narrow one had overrated the depth.
        const bool has_grown = width_ >= 2 * std::exchange(last_fitted_, width_);
        const bool can_grow = width_ < most_ && run.deadline() - now > 2 * took;
        return fits_width() && !ends_at_depth_ && has_grown && can_grow && begin(pass::fitted, 1);
    }

private:
    enum class pass { fixed, given, narrow, fitted };
    static constexpr std::size_t growth = 32;
    static constexpr double trial_share = 1.0 / 16;  // of the time limit, for a pass that may be given up

    bool begin(pass kind, std::size_t width) {
        kind_ = kind;
        width_ = width;
        return true;
    }

    pass kind_ = pass::fixed;
    std::size_t most_ = widest;
    std::size_t width_ = 1;        // of this pass; if fitted, the greatest so far
    std::size_t last_fitted_ = 0;  // that of the pass before
    bool ends_at_depth_ = false;
    beam_position end_;  // of the last pass that came to its end
    double began_ = 0;   // seconds
    double last_progress_ = 0;
};

}  // namespace ramify::detail
