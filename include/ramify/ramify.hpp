// The whole library, but for MPI.
#pragma once

#include <ramify/error.hpp>
#include <ramify/inspect/ablate.hpp>
#include <ramify/inspect/audit.hpp>
#include <ramify/inspect/draw.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>
#include <ramify/pruning.hpp>
#include <ramify/result.hpp>
#include <ramify/search/all_paths.hpp>
#include <ramify/search/anytime_beam.hpp>
#include <ramify/search/astar.hpp>
#include <ramify/search/beam.hpp>
#include <ramify/search/bfs.hpp>
#include <ramify/search/bidirectional.hpp>
#include <ramify/search/branch_and_bound.hpp>
#include <ramify/search/dijkstra.hpp>
#include <ramify/search/explore.hpp>
#include <ramify/search/ida_star.hpp>
#include <ramify/search/k_best.hpp>
#include <ramify/search/search.hpp>
#include <ramify/settings.hpp>
#include <ramify/state.hpp>
#include <ramify/value.hpp>
#include <ramify/version.hpp>
