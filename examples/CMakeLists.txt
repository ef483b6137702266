ramify_need_cli11()
ramify_need_csv()
ramify_need_json()

# The slow headers of CLI11 and nlohmann-json are compiled here, once. Nothing in it is on a hot path.
file(GLOB common_sources CONFIGURE_DEPENDS common/*.cpp)
add_library(ramify_common STATIC ${common_sources})
target_include_directories(ramify_common PUBLIC .)
target_compile_options(ramify_common PRIVATE -O1)
set_source_files_properties(common/program.cpp PROPERTIES COMPILE_OPTIONS -O0) # It reads one command line.
target_link_libraries(ramify_common PUBLIC ramify::ramify
                      PRIVATE ramify_warnings CLI11::CLI11 libcsv::libcsv nlohmann_json::nlohmann_json)

add_custom_target(examples)

# ramify_example(<name> main.cpp [<source>...]) builds bin/<name>.
# The other sources become the library <name>_parts, which the example's tests and benchmarks share.
function(ramify_example name)
    add_executable(${name} main.cpp)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    target_link_libraries(${name} PRIVATE ramify_common ramify_warnings ramify_tuning)
    add_dependencies(examples ${name})

    set(parts ${ARGN})
    list(FILTER parts INCLUDE REGEX "\\.cpp$")
    list(REMOVE_ITEM parts main.cpp)
    if(parts)
        add_library(${name}_parts STATIC ${parts})
        target_link_libraries(${name}_parts PRIVATE ramify_common ramify_warnings ramify_tuning)
        target_link_libraries(${name} PRIVATE ${name}_parts)
    endif()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
