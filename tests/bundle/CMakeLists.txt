# These call g++ and clang++ themselves, as a judge would.
find_program(RAMIFY_PYTHON python3)
if(NOT RAMIFY_PYTHON)
    message(STATUS "There is no python3, so ./dev bundle is not tested")
    return()
endif()

function(ramify_bundle_test name script)
    add_test(NAME bundle_${name} COMMAND ${RAMIFY_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} --verbose ${ARGN})
    set_tests_properties(bundle_${name} PROPERTIES TIMEOUT 600)
endfunction()

ramify_bundle_test(text program_test.py)
ramify_bundle_test(shortening shortening_test.py)
ramify_bundle_test(library library_test.py Programs Headers)
if(TARGET photosynthesis_bot)
    ramify_bundle_test(bot library_test.py Bot)
    set_tests_properties(bundle_bot PROPERTIES ENVIRONMENT BOT=$<TARGET_FILE:photosynthesis_bot>)
endif()
