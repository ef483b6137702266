// How the bot searches. Every piece can be switched off, so that the arena can measure what it is worth.
#pragma once

#include <cstddef>

#include "photosynthesis/weights.hpp"

namespace photosynthesis {

/// By default, the recipe.
struct Settings {
    std::size_t width = 150;  // 0: as wide as the time or node limit allows
    std::size_t quota = 50;   // of lines that have grown a tree that day
    int horizon = days;       // the most days to look ahead
    bool stages = true;
    bool claim_seed = true;

    // The prunings.
    bool action_order = true;
    bool no_small_seeder = true;
    bool one_seed = true;

    // The recipe's score.
    bool sun_rate = true;  // off: 0.33 points on every day
    bool future_sun = true;
    bool crowding = true;
    bool tree_value = true;
    float size_factor = 0.85F;  // for each further tree of the same size

    // What is assumed of the opponent.
    bool nutrient_decay = true;
    int eager_share = 4;  // in twelfths: how likely they are to grow every tree

    // What the tuned bot adds to the recipe.
    bool fitted_value = false;
    bool forecast = false;  // plan the opponent's days too
    float trust = 1;        // the discount factor for each day that a gain lies ahead
    const Weights* weights = &fitted_weights;
};

constexpr Settings recipe;

constexpr Settings tuned{.width = 0,
                         .quota = 0,
                         .horizon = 8,
                         .nutrient_decay = false,
                         .eager_share = 2,
                         .fitted_value = true,
                         .forecast = true,
                         .trust = 0.8F};

}  // namespace photosynthesis
