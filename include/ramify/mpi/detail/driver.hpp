// The ordinary calling forms, on a communicator.
#pragma once

#include <memory>
#include <optional>
#include <ramify/detail/run/driver.hpp>
#include <ramify/mpi/detail/session.hpp>
#include <ramify/mpi/world.hpp>
#include <ramify/settings.hpp>
#include <string_view>
#include <utility>

namespace ramify::detail::distributed {

// A driver's spec derives from this, and replaces the ordinary engine by a ShardEngine.
template <std::derived_from<driver_spec> Ordinary>
struct shard_spec : Ordinary {
    static constexpr bool indexed = true;  // see `shard`

    // What all ranks return, and how it is made from the results that they have written.
    template <class Problem, class Session>
    using result = typename Problem::result_type;
    static auto join(auto& session) { return session.run.result; }

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        using model = detail::model<typename Facts::problem_type>;
        constexpr bool scores = std::same_as<typename Ordinary::settings, beam_settings>;
        RAMIFY_REQUIRE(can_save<model>, "the state cannot be sent to another rank: give it save(out) and load(in)");
        RAMIFY_REQUIRE(Readable<typename model::value> && (!scores || Readable<typename model::score_type>),
                       "a value or a score cannot be sent to another rank: give its type save(out) and load(in)");
        return Ordinary::template refusal<Facts, Assert>();
    }
};

template <class Spec>
struct communicator_runner {
    std::optional<MPI_Comm> comm;  // MPI_COMM_WORLD is no constant in every MPI

    template <bool HasOptions, class Problem, class F>
    auto solve(Problem problem, const typename Spec::settings& own, const options& chosen, F& on_better) const {
        using made = problem_t<Problem>;
        if constexpr (!refusal_of<Spec, made, true>().empty()) {
            return typename made::result_type{};
        } else {
            using run = session<Spec, made>;
            const auto ranks = runtime::started().channel_on(comm.value_or(MPI_COMM_WORLD));
            const typename run::callback call_back = as_callback<run>(on_better);
            std::shared_ptr<run> search;
            ranks->surely([&] {
                search = std::make_shared<run>(ranks, ramify::problem(std::move(problem)), own);
                search->prepare(chosen, call_back);
            });
            return search->solve(chosen, call_back);
        }
    }
};

template <class Spec>
struct driver : detail::driver<Spec, communicator_runner<Spec>> {
    using detail::driver<Spec, communicator_runner<Spec>>::driver;

    // The same driver on these ranks, instead of all.
    [[nodiscard]] driver on(MPI_Comm ranks) const { return driver(communicator_runner<Spec>{ranks}); }
};

}  // namespace ramify::detail::distributed
