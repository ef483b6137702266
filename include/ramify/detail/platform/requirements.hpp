// What the library needs of a compiler. Every header comes here first.
#pragma once

// A missing file is the one error after which a compiler says nothing more.
#if __cplusplus <= 201703L && (!defined(_MSVC_LANG) || _MSVC_LANG <= 201703L)
#include <ramify needs C++20, so compile with -std=c++20>
#elif !defined(__cpp_exceptions)
#include <ramify needs exceptions, so compile without -fno-exceptions>
#endif

#include <version>

// libstdc++ has removed these two macros of windows.h by now.
#if defined(min) && defined(max)
#include <ramify cannot work with the macros min and max, so define NOMINMAX before windows.h>
#endif

#if !defined(__GNUC__) && !defined(RAMIFY_PORTABLE)
#define RAMIFY_PORTABLE
#endif

namespace ramify::detail {

// Emscripten aborts at any throw, unless it is asked not to.
#if defined(__EMSCRIPTEN__) && !defined(__WASM_EXCEPTIONS__)
inline constexpr bool catches_exceptions = false;
#else
inline constexpr bool catches_exceptions = true;
#endif

// Qt defines `emit` as nothing, which silently removes a model's calls of a parameter with that name.
#ifdef emit
inline constexpr bool emit_is_a_macro = true;
#else
inline constexpr bool emit_is_a_macro = false;
#endif

}  // namespace ramify::detail
