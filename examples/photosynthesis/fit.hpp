// Finds the weights of the fitted value by self-play.
#pragma once

#include <ostream>

#include "photosynthesis/features.hpp"

namespace photosynthesis {

/// Starts from nothing but the recipe. Each round plays `games` quick games, with the weights of the round before,
/// and fits new ones to the latest games. The same arguments give the same weights.
Weights fit(int rounds, int games, std::ostream& log);

/// Writes the text of weights.hpp.
void write_weights(std::ostream& out, const Weights& weights);

}  // namespace photosynthesis
