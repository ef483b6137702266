// Applies the user's options to an audit or a drawing: the time and node limits, cancellation and progress reports.
#pragma once

#include <ramify/detail/run/limits.hpp>
#include <ramify/options.hpp>

namespace ramify::detail {

class audit_limits {
public:
    // `chosen` must outlive this object.
    explicit audit_limits(const options& chosen) : options_(chosen) {
        limits_.begin(chosen);
        timer_.schedule(limits_, chosen);
    }

    [[nodiscard]] const options& chosen() const { return options_; }
    void count_expansion() { ++limits_.expanded; }
    [[nodiscard]] stopped reason() const { return limits_.reason().value_or(stopped::finished); }

    // Whether a limit has been reached. It also reports progress when that is due.
    bool reached(std::uint64_t generated) {
        if (!limits_.reason() && limits_.due() && !limits_.reason()) {
            if (timer_.due(limits_, options_)) options_.progress({limits_.expanded, generated, 0, limits_.seconds()});
            limits_.resume();
            timer_.schedule(limits_, options_);
        }
        return limits_.reason().has_value();
    }

private:
    const options& options_;
    limits limits_;
    progress_timer timer_;
};

}  // namespace ramify::detail
