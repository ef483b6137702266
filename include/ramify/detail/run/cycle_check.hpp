// Notices a cycle that improves the value, round which a search would go for ever.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <ramify/detail/model/replay.hpp>

namespace ramify::detail {

inline constexpr const char* improving_cycle = "a cycle improves the value, so no path is the best";

// Throws if a line comes back to a state with a better value. As in Brent's method, each state is compared with one
// earlier one, which moves up whenever the length doubles.
template <class Context>
class cycle_check final : public line_visitor<Context> {
    using model = typename Context::model_type;
    using value = typename model::value;

public:
    // Without a bound that allows for it, a negative edge is an error by itself.
    static constexpr bool needed = model::valued && (model::maximising || model::has_bound);

    explicit cycle_check(Context& search) : search_(&search) {}

    bool operator()(const typename model::state& s, const value& g, const typename model::move* /*how*/) override {
        const model& hooks = search_->model;
        largest_ = std::max(largest_, magnitude(g));
        if (earlier_ && this->values_known && model::order::improves(g, earlier_g_, noise_of<value> * largest_) &&
            hooks.alike(s, *earlier_) && hooks.dominates(s, *earlier_) && hooks.stage(s) == hooks.stage(*earlier_)) {
            fail(improving_cycle);
        }
        if (std::has_single_bit(++length_)) {
            earlier_ = s;
            earlier_g_ = g;
            largest_ = magnitude(g);
        }
        return !search_->limits.reached();
    }

private:
    Context* search_;
    std::optional<typename model::state> earlier_;
    value earlier_g_{};
    double largest_ = 0;  // of the values since then, which tells how far rounding may have moved them
    std::size_t length_ = 0;
};

}  // namespace ramify::detail
