// Plans the passes of a beam that must reach the end of its lines within a time limit.
//
// To fit the width to the time, it has to know how far that end is. So a narrow pass goes first, which also gives a
// solution to fall back on. A width that the user gave is kept for a sixteenth of the time, so that a search which is
// over by then does not depend on the clock.
//
//     given  --not over in time-->  narrow  --reached the end-->  fitted  --ended early-->  fitted ...
//                                   narrow  --died out or stalled-->  narrow, but 32 times as wide
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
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

    // Beyond the expected end, it takes itself to be half way.
    [[nodiscard]] double layers_left(const beam_position& now, double to_depth) const {
        const double left = end_.stages > 0 ? (end_.stages + 1 - now.stages) * now.layers / (now.stages + 1)
                                            : end_.layers + 1 - now.layers;
        return ends_at_depth_ ? to_depth
                              : std::min(to_depth, left > 0 ? std::max(left, now.layers / 32) : now.layers + 16);
    }

    // Call between layers. `progress` counts the times that the search has got nearer to a goal, and `given_fits` says
    // whether the user's width can reach the depth in time.
    bool gives_up(const limits& run, std::uint64_t progress, bool given_fits) {
        const double now = run.seconds();
        if (std::exchange(progress_, progress) != progress) last_progress_ = now;
        if (kind_ == pass::narrow) return now - last_progress_ > run.time_limit() / 32;
        if (kind_ != pass::given || now < run.time_limit() / 16 || given_fits || most_ == 1) return false;
        if (ends_at_depth_) kind_ = pass::fitted;
        return !ends_at_depth_;
    }

    // Call when a pass has ended or was given up. Returns whether there is to be another.
    bool plan_next(const limits& run, const beam_position& reached, bool given_up, bool solved) {
        const double now = run.seconds();
        const double took = now - began_;
        began_ = last_progress_ = now;
        if (!given_up) end_ = reached;
        if (kind_ == pass::given && given_up) {
            kind_ = pass::narrow;
            width_ = 1;
            return true;
        }
        if (kind_ == pass::narrow) {
            const bool tries_wider = given_up || (!solved && growth * took < run.time_limit() / 16);
            if (!given_up && width_ == most_) return false;
            width_ *= growth;
            if (!tries_wider || width_ >= std::min(usual_width, most_)) begin_fitted();
            return true;
        }
        const bool pays = fits_width() && !ends_at_depth_ && run.deadline() - now > 2 * took && width_ < most_ &&
                          width_ >= 2 * last_fitted_;
        last_fitted_ = width_;
        begin_fitted();
        return pays;
    }

private:
    enum class pass { fixed, given, narrow, fitted };
    static constexpr std::size_t growth = 32;

    void begin_fitted() {
        kind_ = pass::fitted;
        width_ = 1;
    }

    pass kind_ = pass::fixed;
    std::size_t most_ = widest;
    std::size_t width_ = 1;        // of this pass; if fitted, the greatest so far
    std::size_t last_fitted_ = 0;  // that of the pass before
    bool ends_at_depth_ = false;
    beam_position end_;  // of the last pass that came to its end
    std::uint64_t progress_ = 0;
    double began_ = 0;  // seconds
    double last_progress_ = 0;
};

}  // namespace ramify::detail
