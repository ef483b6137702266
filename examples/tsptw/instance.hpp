// A travelling salesman problem with time windows, as a file states it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tsptw {

/// A time or a cost, counted in units of the file's last decimal place, so that every sum is exact.
using Time = std::int64_t;

constexpr std::size_t depot = 0;
constexpr std::size_t max_places = 256;
constexpr int max_digits = 12;  ///< of a `Time` in a file

struct Window {
    Time ready = 0;
    Time due = 0;
};

template <class T>
class Square {
public:
    explicit Square(std::size_t side = 0, const T& value = {}) : side_(side), cells_(side * side, value) {}

    T& operator()(std::size_t row, std::size_t column) { return cells_[row * side_ + column]; }
    const T& operator()(std::size_t row, std::size_t column) const { return cells_[row * side_ + column]; }

private:
    std::size_t side_;
    std::vector<T> cells_;
};

struct Instance {
    Square<Time> travel;          ///< (from, to)
    std::vector<Window> windows;  ///< one for each place, the depot's first
    int decimals = 0;

    std::size_t size() const { return windows.size(); }
};

}  // namespace tsptw
