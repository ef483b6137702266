// How a benchmark is reported. One with a label is a row of a table, its counters are the columns, and its
// aims decide whether the row says "met". report.py does the rest.
#pragma once

#include <benchmark/benchmark.h>

#include <string>

namespace bench {

/// Gives the benchmark a row. `work` says in a few plain words what is measured.
inline void row(benchmark::State& state, const std::string& work) { state.SetLabel(work); }

/// The counter of this name should be at most `aim`.
inline void at_most(benchmark::State& state, const std::string& counter, double aim) {
    state.counters[counter + "<="] = aim;
}

/// The counter of this name should be at least `aim`.
inline void at_least(benchmark::State& state, const std::string& counter, double aim) {
    state.counters[counter + ">="] = aim;
}

/// For a benchmark that lacks its data or a program. The page keeps its last figures, which a failure would replace.
inline void needs(benchmark::State& state, const std::string& what) { state.SkipWithError(("needs " + what).c_str()); }

#ifdef __clang__
inline constexpr const char* compiler = "clang " __clang_version__;
#else
inline constexpr const char* compiler = "g++ " __VERSION__;
#endif

inline const bool compiler_is_noted = (benchmark::AddCustomContext("compiler", compiler), true);

}  // namespace bench
