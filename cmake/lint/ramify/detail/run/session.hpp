// Stands in for the library's session when clang-tidy looks at a caller. It has the same interface and no engine
// behind it, which makes that several times as quick.
#pragma once

#include <functional>
#include <memory>
#include <ramify/detail/run/search_state.hpp>

namespace ramify::detail {

template <class Spec, class Problem>
class session {
public:
    using result_type = typename search_state<Spec, Problem>::result_type;
    using callback = std::function<void(const result_type&)>;

    static constexpr bool solves = search_state<Spec, Problem>::solves;

    session(Problem /*problem*/, typename Spec::settings /*settings*/) {}

    void reset(Problem /*problem*/) {}
    [[nodiscard]] const Problem* problem() const { return problem_; }
    typename Spec::settings& settings() { return settings_; }

    template <bool HasOptions = true>
    result_type& run(const options& /*chosen*/, const callback& /*on_better*/, bool /*last*/ = false) {
        return result_;
    }

    result_type take_result() { return std::move(result_); }
    static result_type take_result(std::unique_ptr<session> self) { return self->take_result(); }

private:
    const Problem* problem_ = nullptr;
    typename Spec::settings settings_;
    result_type result_;
};

}  // namespace ramify::detail
