// The drivers that share one search among the processes of an MPI program.
#pragma once

#include <ramify/mpi/anytime_beam.hpp>
#include <ramify/mpi/bfs.hpp>
#include <ramify/mpi/broadcast.hpp>
#include <ramify/mpi/explore.hpp>
#include <ramify/mpi/result.hpp>
#include <ramify/mpi/world.hpp>
#include <ramify/problem.hpp>
#include <ramify/pruning.hpp>
#include <ramify/state.hpp>
