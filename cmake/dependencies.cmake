# Each dependency is taken from the first place that has it:
#  1. what is installed, if it is new enough;
#  2. the distribution's package, unpacked into the build folder (only where apt is, and never for a parent project);
#  3. its makers' release, by FetchContent.
include(FetchContent)

set(RAMIFY_DEPS ${PROJECT_BINARY_DIR}/deps CACHE PATH "Where packages are unpacked; build folders may share it")

# ramify_unpack(<package> <name pattern>...) is the second way.
function(ramify_unpack package)
    find_program(RAMIFY_APT apt-get)
    if(RAMIFY_APT AND PROJECT_IS_TOP_LEVEL)
        message(STATUS "${package} is not installed: unpacking it into ${RAMIFY_DEPS}")
        execute_process(COMMAND bash ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/unpack-packages.sh ${RAMIFY_DEPS} ${ARGN})
    endif()
endfunction()

# ramify_need(<package> <version> URL <archive> SHA256 <its hash> APT <name pattern>... [FETCH <more for FetchContent_Declare>...])
function(ramify_need package version)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "URL;SHA256" "APT;FETCH")
    file(LOCK ${RAMIFY_DEPS} DIRECTORY GUARD FUNCTION)
    set(search ${package} ${version} CONFIG QUIET GLOBAL PATHS ${RAMIFY_DEPS}/usr)

    find_package(${search})
    if(NOT ${package}_FOUND)
        ramify_unpack("${package} ${version}" ${arg_APT})
        find_package(${search})
    endif()
    if(${package}_FOUND)
        message(STATUS "Using ${package} ${${package}_VERSION} from ${${package}_DIR}")
        return()
    endif()

    message(STATUS "${package} ${version} is not installed: fetching ${arg_URL}")
    FetchContent_Declare(${package} URL ${arg_URL} URL_HASH SHA256=${arg_SHA256} ${arg_FETCH} SYSTEM)
    FetchContent_MakeAvailable(${package})
endfunction()

function(ramify_need_boost)
    if(TARGET Boost::headers)
        return()
    endif()
    # Only the headers are wanted, so SOURCE_SUBDIR names a folder with nothing to build.
    ramify_need(Boost 1.81 APT "libboost1\\.(8[1-9]|9[0-9])-dev" FETCH SOURCE_SUBDIR boost
                URL https://archives.boost.io/release/1.81.0/source/boost_1_81_0.tar.bz2
                SHA256 71feeed900fbccca04a3b4f2f84a7c217186f28a940ed8b7ed4725986baf99fa)
    if(NOT TARGET Boost::headers)
        FetchContent_GetProperties(Boost SOURCE_DIR headers)
        add_library(Boost::headers INTERFACE IMPORTED GLOBAL)
        target_include_directories(Boost::headers INTERFACE ${headers})
    endif()
endfunction()

function(ramify_need_cli11)
    ramify_need(CLI11 2.1 APT libcli11-dev URL https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz
                SHA256 f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
endfunction()

function(ramify_need_json)
    ramify_need(nlohmann_json 3.11 APT nlohmann-json3-dev
                URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
                SHA256 d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d)
endfunction()

# libcsv comes with no CMake package, so its files are looked for.
function(ramify_need_csv)
    file(LOCK ${RAMIFY_DEPS} DIRECTORY GUARD FUNCTION)
    set(search RAMIFY_CSV_LIBRARY csv PATHS ${RAMIFY_DEPS}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})

    find_library(${search})
    if(NOT RAMIFY_CSV_LIBRARY)
        ramify_unpack(libcsv libcsv-dev libcsv3)
        find_library(${search})
    endif()
    find_path(RAMIFY_CSV_HEADERS csv.h PATHS ${RAMIFY_DEPS}/usr/include)
    if(RAMIFY_CSV_LIBRARY AND RAMIFY_CSV_HEADERS)
        message(STATUS "Using libcsv from ${RAMIFY_CSV_LIBRARY}")
        add_library(libcsv::libcsv UNKNOWN IMPORTED GLOBAL)
        set_target_properties(libcsv::libcsv PROPERTIES IMPORTED_LOCATION ${RAMIFY_CSV_LIBRARY}
                                                        INTERFACE_INCLUDE_DIRECTORIES ${RAMIFY_CSV_HEADERS})
        return()
    endif()

    set(url https://downloads.sourceforge.net/project/libcsv/libcsv/libcsv-3.0.3/libcsv-3.0.3.tar.gz)
    message(STATUS "libcsv is not installed: fetching ${url}")
    FetchContent_Declare(libcsv URL ${url} URL_HASH SHA256=d9c0431cb803ceb9896ce74f683e6e5a0954e96ae1d9e4028d6e0f967bebd7e4)
    FetchContent_MakeAvailable(libcsv)
    set(release ${libcsv_SOURCE_DIR})
    add_subdirectory(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/libcsv libcsv)
endfunction()

function(ramify_need_doctest)
    set(DOCTEST_NO_INSTALL ON)
    ramify_need(doctest 2.4.9 APT doctest-dev URL https://github.com/doctest/doctest/archive/refs/tags/v2.4.12.tar.gz
                SHA256 73381c7aa4dee704bd935609668cf41880ea7f19fa0504a200e13b74999c2d70)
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
                URL https://github.com/google/benchmark/archive/refs/tags/v1.9.1.tar.gz
                SHA256 32131c08ee31eeff2c8968d7e874f3cb648034377dfc32a4c377fa8796d84981)
endfunction()
