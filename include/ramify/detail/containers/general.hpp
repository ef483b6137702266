// The containers for work outside the inner loops: Boost's, or the standard ones where there is no Boost.
// To serve both, never keep a reference across an insertion, and never let a result depend on the order of iteration.
#pragma once

#include <ramify/detail/platform/requirements.hpp>

#if !defined(RAMIFY_NO_BOOST) && __has_include(<boost/unordered/unordered_flat_map.hpp>)

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

namespace ramify::detail {

template <class Key, class Mapped>
using hash_map = boost::unordered_flat_map<Key, Mapped>;
template <class Key>
using hash_set = boost::unordered_flat_set<Key>;
template <class T, std::size_t Inline>
using small_vector = boost::container::small_vector<T, Inline>;

}  // namespace ramify::detail

#else

#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace ramify::detail {

template <class Key, class Mapped>
using hash_map = std::unordered_map<Key, Mapped>;
template <class Key>
using hash_set = std::unordered_set<Key>;
template <class T, std::size_t Inline>
using small_vector = std::vector<T>;

}  // namespace ramify::detail

#endif
