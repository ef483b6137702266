// The calling forms of detail/driver.hpp, on a communicator. A driver's `Spec` is the ordinary one with another
// `engine`, a `result`, `solves`, and describe(digest&, settings).
#pragma once

#include <ramify/detail/driver.hpp>
#include <ramify/detail/model/saving.hpp>
#include <ramify/mpi/detail/runtime.hpp>
#include <ramify/mpi/detail/session.hpp>
#include <ramify/mpi/world.hpp>

#include <concepts>
#include <optional>
#include <string_view>
#include <utility>

namespace ramify::detail::distributed {

template <class Spec, class Problem, bool Assert>
constexpr std::string_view refusal_for() {
    if constexpr (!refusal_of<Spec, Problem, false>().empty()) {
        return refusal_of<Spec, Problem, Assert>();
    } else {
        using model = detail::model<Problem>;
        RAMIFY_REQUIRE(can_save<model>, "the state cannot be sent to another rank: give it save(out) and load(in)");
        RAMIFY_REQUIRE(Readable<typename model::value> && (!Spec::scores || Readable<typename model::score_type>),
                       "a value or a score cannot be sent to another rank: give its type save(out) and load(in)");
        return {};
    }
}

// What the specs of bfs and anytime_beam share.
struct solver {
    static constexpr bool solves = true;
    template <class Problem, class Session>
    using result = typename Problem::result_type;
};

template <class Spec>
class driver {
public:
    using settings = typename Spec::settings;
    static constexpr std::string_view name = Spec::name;

    // Why this driver cannot serve the problem, or nothing if it can.
    template <class Problem>
    static constexpr std::string_view refusal() {
        return refusal_for<Spec, problem_t<Problem>, false>();
    }

    // The same driver on these ranks, instead of all.
    [[nodiscard]] driver on(MPI_Comm ranks) const {
        driver bound;
        bound.comm_ = ranks;
        return bound;
    }

    template <std::move_constructible Problem, Callback<settings> F = no_callback>
    auto operator()(Problem problem, const settings& own, const options& chosen, F on_better = {}) const {
        using made = problem_t<Problem>;
        if constexpr (!refusal_for<Spec, made, true>().empty()) {
            return typename made::result_type{};
        } else {
            using run = session<Spec, made>;
            return run::solve(runtime::started().channel_on(comm_.value_or(MPI_COMM_WORLD)),
                              ramify::problem(std::move(problem)), own, chosen, as_callback<run>(on_better));
        }
    }

    template <std::move_constructible Problem, Callback<settings> F = no_callback>
    auto operator()(Problem problem, const options& chosen, F on_better = {}) const {
        return (*this)(std::move(problem), settings{}, chosen, std::move(on_better));
    }

    // `volatile` only makes this the second choice, so that a bare {} means the options.
    template <std::move_constructible Problem, Callback<settings> F = no_callback>
    auto operator()(Problem problem, const settings& own, F on_better = {}) const volatile {
        return const_cast<const driver&>(*this)(std::move(problem), own, options{}, std::move(on_better));
    }

    template <std::move_constructible Problem, Callback<settings> F = no_callback>
    auto operator()(Problem problem, F on_better = {}) const {
        return (*this)(std::move(problem), settings{}, options{}, std::move(on_better));
    }

private:
    std::optional<MPI_Comm> comm_;  // MPI_COMM_WORLD is no constant in every MPI
};

}  // namespace ramify::detail::distributed
