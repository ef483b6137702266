# The optional component ramify::mpi. It is installed whether or not MPI is here, since it is only headers.
option(RAMIFY_MPI "Add the target ramify::mpi, and --mpi in the examples, if MPI is found" ON)

if(RAMIFY_INSTALL)
    install(FILES cmake/ramify-mpi.cmake DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/ramify)
endif()
if(RAMIFY_MPI)
    include(cmake/ramify-mpi.cmake)
    if(PROJECT_IS_TOP_LEVEL AND NOT ramify_mpi_FOUND)
        message(STATUS "MPI was not found: ramify::mpi and --mpi are left out")
    endif()
endif()
