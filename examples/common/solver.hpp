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
#include <tuple>
#include <type_traits>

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
    /// Under --audit or --ablate it does that instead, and the result is empty.
    template <class Problem>
    ramify::result_for<Problem> solve(const Problem& problem, const auto&... on_better) const {
        if (!inspecting()) return run(problem, options(), on_better...);
        inspect(problem, [&](const Problem& same, const ramify::options& limits) {
            search_.reset();  // each run is to show its own memory
            return run(same, limits);
        });
        return {};
    }

    /// Returns `use(driver)`. Given a `Problem`, a driver that cannot serve it is refused, and not compiled.
    template <class Problem = void, class Use>
    auto with_driver(const Use& use) const {
        using First = std::tuple_element_t<0, std::tuple<Drivers...>>;
        return dispatch<std::invoke_result_t<const Use&, First>, Problem>(use);
    }

private:
    template <class Problem>
    ramify::result_for<Problem> run(const Problem& problem, const ramify::options& limits,
                                    const auto&... on_better) const {
        const auto search = [&](auto driver) { return search_for(driver, problem).run(limits, on_better...); };
        return dispatch<ramify::result_for<Problem>, Problem>(search);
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

    template <class Result, class Problem, class Use>
    Result dispatch(const Use& use) const {
        constexpr std::array calls{&call<Result, Problem, Drivers, Use>...};
        return calls[driver_index()](use);
    }

    template <class Result, class Problem, class Chosen, class Use>
    static Result call(const Use& use) {
        if constexpr (std::is_void_v<Problem>) {
            return use(Chosen{});
        } else if constexpr (constexpr std::string_view reason = Chosen::template refusal<Problem>(); reason.empty()) {
            return use(Chosen{});
        } else {
            throw InputError("--driver " + std::string(Chosen::name) + " cannot solve this: " + std::string(reason));
        }
    }

    mutable std::any search_;
};

}  // namespace common
