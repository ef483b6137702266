ramify_example(grid main.cpp input.cpp picture.cpp)

# GCC 12 sees an impossible overflow where an audit lists the eight unrolled steps in a vector.
target_compile_options(grid PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow>)
