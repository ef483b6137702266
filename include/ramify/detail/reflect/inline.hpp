#pragma once

// Private to the library. For the thin layers between a model's `emit` and a driver's loop, which compilers otherwise
// leave as calls once the hooks inside them have grown. It goes before a member function, or after a lambda's
// parameters.
// (`flatten` on the driver would be shorter, but it copies every large hook to every `emit`, and takes minutes.)
#ifdef __OPTIMIZE__
#define RAMIFY_INLINE __attribute__((always_inline))
#else
#define RAMIFY_INLINE
#endif

// For a function that is compiled as one piece with all that it calls. GCC does not do that for a clone of it.
#ifdef __clang__
#define RAMIFY_FLATTEN [[gnu::flatten, gnu::noinline]]
#else
#define RAMIFY_FLATTEN [[gnu::flatten, gnu::noinline, gnu::noclone]]
#endif

namespace ramify::detail {

template <class Work>
RAMIFY_FLATTEN auto flattened(Work work) {
    return work();
}

// Calls work(), which is compiled as one piece with all that it calls if `Wanted`.
template <bool Wanted, class Work>
auto flattened_if(Work work) {
    if constexpr (Wanted) {
        return flattened(work);
    } else {
        return work();
    }
}

}  // namespace ramify::detail
