# Builds libcsv from its sources in the folder `release`, which has no CMake files.
# It is a project of its own, so that nothing else needs a C compiler.
project(libcsv LANGUAGES C)

add_library(libcsv STATIC ${release}/libcsv.c)
target_include_directories(libcsv SYSTEM PUBLIC ${release})
add_library(libcsv::libcsv ALIAS libcsv)
