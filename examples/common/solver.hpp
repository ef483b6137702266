// Runs a problem with the driver named on the command line.
#pragma once

#include <any>
#include <array>
#include <concepts>
#include <memory>
#include <ramify/problem.hpp>
#include <ramify/search/search.hpp>
#include <string>
#include <string_view>

#include "common/runner.hpp"

namespace common {

template <class T>
concept Driver = std::default_initializable<T> && std::convertible_to<decltype(T::name), std::string_view>;

/// Only the drivers listed are compiled into the program. The first is the default.
template <Driver... Drivers>
class Solver : public Runner {
public:
    explicit Solver(Command& command, Drivers... /*drivers*/) : Runner(command, {std::string(Drivers::name)...}) {}

    /// Searches under the user's limits. `on_better`, if given, is called with each better solution.
    /// Under --audit, --ablate or --suggest it does that instead, and the result is empty.
    template <class Problem>
    ramify::result_for<Problem> solve(const Problem& problem, const auto&... on_better) const {
        const auto search_under = [&](const Problem& same, const ramify::options& limits, const auto&... callback) {
            return search(same, limits, callback...);
        };
        return search_or_inspect(problem, search_under, on_better...);
    }

    /// The same for a problem whose one goal is `target`. Only `bidirectional` is given the target, since `goal()` is
    /// quicker.
    template <class Problem>
    ramify::result_for<Problem> solve_to(const auto& target, const Problem& problem) const {
        return search_or_inspect(problem,
                                 [&](const Problem& same, const ramify::options& limits, const auto&... callback) {
                                     return with_driver([&]<class Chosen>(Chosen driver) {
                                         if constexpr (Chosen::name == "bidirectional") {
                                             return run(driver, same.targets({target}), limits, callback...);
                                         } else {
                                             return run(driver, same, limits, callback...);
                                         }
                                     });
                                 });
    }

    /// Runs the chosen driver under these limits, whatever the other flags say.
    template <class Problem>
    ramify::result_for<Problem> search(const Problem& problem, const ramify::options& limits,
                                       const auto&... on_better) const {
        return with_driver([&](auto driver) { return run(driver, problem, limits, on_better...); });
    }

private:
    template <class Problem>
    ramify::result_for<Problem> search_or_inspect(const Problem& problem, const auto& search_under,
                                                  const auto&... on_better) const {
        if (!inspecting()) return search_under(problem, options(), on_better...);
        inspect(problem, search_under);
        return {};
    }

    template <class Use>
    auto with_driver(const Use& use) const {
        constexpr std::array calls{&call<Drivers, Use>...};
        return calls[driver_index()](use);
    }

    template <class Chosen, class Use>
    static auto call(const Use& use) {
        return use(Chosen{});
    }

    /// A driver that cannot serve the problem is refused, and not compiled.
    template <class Chosen, class Problem>
    ramify::result_for<Problem> run(Chosen driver, const Problem& problem, const ramify::options& limits,
                                    const auto&... on_better) const {
        if constexpr (constexpr std::string_view reason = Chosen::template refusal<Problem>(); reason.empty()) {
            if (inspecting()) search_.reset();  // each run is to show its own memory
            return search_for(driver, problem).run(limits, on_better...);
        } else {
            throw InputError("--driver " + std::string(Chosen::name) + " cannot solve this: " + std::string(reason));
        }
    }

    /// One search serves every problem of a type, so that its memory is neither allocated nor cleared again.
    template <class Chosen, class Problem>
    auto& search_for(Chosen driver, const Problem& problem) const {
        typename Chosen::settings settings;
        if constexpr (requires { settings.width; }) settings.width = width();
        using Search = std::shared_ptr<decltype(ramify::search(driver, problem))>;
        if (const Search* last = std::any_cast<Search>(&search_)) {
            (*last)->reset(problem);
            return **last;
        }
        return *search_.emplace<Search>(
            std::make_shared<typename Search::element_type>(ramify::search(driver, problem, settings)));
    }

    mutable std::any search_;
};

}  // namespace common
