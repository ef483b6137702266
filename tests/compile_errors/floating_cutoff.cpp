// error: the cutoff is a floating number, but value_type is an integer
#include <ramify/problem.hpp>

const auto mistaken = ramify::problem(0).cutoff(2.5);
