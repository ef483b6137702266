# Each dependency is taken from the first place that has it:
#  1. what is installed, if it is new enough;
#  2. the distribution's package, unpacked into the build folder (only where apt is, and never for a parent project);
#  3. its makers' release, by FetchContent.
include(FetchContent)

set(RAMIFY_DEPS ${PROJECT_BINARY_DIR}/deps CACHE PATH "Where packages are unpacked; build folders may share it")

# ramify_need(<package> <version> URL <archive> APT <name pattern>... [FETCH <more for FetchContent_Declare>...])
function(ramify_need package version)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "URL" "APT;FETCH")
    set(unpacked ${RAMIFY_DEPS})
    file(LOCK ${unpacked} DIRECTORY GUARD FUNCTION)
    set(search ${package} ${version} CONFIG QUIET GLOBAL PATHS ${unpacked}/usr)

    find_package(${search})
    find_program(RAMIFY_APT apt-get)
    if(NOT ${package}_FOUND AND RAMIFY_APT AND PROJECT_IS_TOP_LEVEL)
        message(STATUS "${package} ${version} is not installed: unpacking it into ${unpacked}")
        execute_process(COMMAND bash ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/unpack-packages.sh ${unpacked} ${arg_APT})
        find_package(${search})
    endif()
    if(${package}_FOUND)
        message(STATUS "Using ${package} ${${package}_VERSION} from ${${package}_DIR}")
        return()
    endif()

    message(STATUS "${package} ${version} is not installed: fetching ${arg_URL}")
    FetchContent_Declare(${package} URL ${arg_URL} ${arg_FETCH} SYSTEM)
    FetchContent_MakeAvailable(${package})
endfunction()

function(ramify_need_boost)
    if(TARGET Boost::headers)
        return()
    endif()
    # Only the headers are wanted, so SOURCE_SUBDIR names a folder with nothing to build.
    ramify_need(Boost 1.81 APT "libboost1\\.(8[1-9]|9[0-9])-dev" FETCH SOURCE_SUBDIR boost
                URL https://archives.boost.io/release/1.81.0/source/boost_1_81_0.tar.bz2)
    if(NOT TARGET Boost::headers)
        FetchContent_GetProperties(Boost SOURCE_DIR headers)
        add_library(Boost::headers INTERFACE IMPORTED GLOBAL)
        target_include_directories(Boost::headers INTERFACE ${headers})
    endif()
endfunction()

function(ramify_need_cli11)
    ramify_need(CLI11 2.1 APT libcli11-dev URL https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz)
endfunction()

function(ramify_need_json)
    ramify_need(nlohmann_json 3.11 APT nlohmann-json3-dev
                URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz)
endfunction()

function(ramify_need_doctest)
    set(DOCTEST_NO_INSTALL ON)
    ramify_need(doctest 2.4.9 APT doctest-dev URL https://github.com/doctest/doctest/archive/refs/tags/v2.4.12.tar.gz)
    # Debian's package says that its headers are in /usr/include, wherever it is unpacked.
    cmake_path(SET beside NORMALIZE "${doctest_DIR}/../../../include")
    if(doctest_DIR AND EXISTS ${beside}/doctest/doctest.h)
        target_include_directories(doctest::doctest INTERFACE ${beside})
    endif()
endfunction()

function(ramify_need_benchmark)
    set(BENCHMARK_ENABLE_TESTING OFF)
    set(BENCHMARK_ENABLE_INSTALL OFF)
    ramify_need(benchmark 1.7 APT libbenchmark-dev "libbenchmark[0-9].*"
                URL https://github.com/google/benchmark/archive/refs/tags/v1.9.1.tar.gz)
endfunction()
