// The terminal while a search runs: a line of progress, and Ctrl-C.
#pragma once

#include <ramify/options.hpp>

namespace common {

/// Makes a search with these options stop at Ctrl-C or SIGTERM, and show its progress if standard error is a terminal
/// and the program has been searching for over a second. A later Ctrl-C, if the first had no effect, ends the program.
/// Values are shown as multiples of `unit`.
void monitor(ramify::options& options, double unit = 1);

/// Whether Ctrl-C has been pressed, or SIGTERM has come.
bool interrupted();

/// Takes the line of progress away, if there is one, so that something else can be printed.
void clear_progress();

/// Whether standard output is a terminal whose user has not turned colours off.
bool use_colour();

}  // namespace common
