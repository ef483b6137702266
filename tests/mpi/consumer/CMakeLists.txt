cmake_minimum_required(VERSION 3.25)
project(jugs CXX)

find_package(ramify REQUIRED COMPONENTS mpi)
add_executable(jugs jugs.cpp)
target_link_libraries(jugs PRIVATE ramify::mpi)
