# Defines ramify::mpi if MPI is found, in the source tree and for find_package(ramify COMPONENTS mpi).
find_package(MPI QUIET COMPONENTS CXX)
set(ramify_mpi_FOUND ${MPI_CXX_FOUND})

if(ramify_mpi_FOUND AND NOT TARGET ramify::mpi)
    add_library(ramify::mpi INTERFACE IMPORTED)
    target_link_libraries(ramify::mpi INTERFACE ramify::ramify MPI::MPI_CXX)
    # A project that adds ramify as a subdirectory sees only global targets.
    if(PROJECT_NAME STREQUAL ramify)
        set_target_properties(ramify::mpi PROPERTIES IMPORTED_GLOBAL ON)
    endif()
elseif(NOT ramify_mpi_FOUND AND ramify_FIND_REQUIRED_mpi)
    set(ramify_NOT_FOUND_MESSAGE "MPI was not found (on Debian: apt install libopenmpi-dev openmpi-bin).")
endif()
