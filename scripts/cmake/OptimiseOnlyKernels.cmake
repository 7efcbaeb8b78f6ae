# For scripts/test-neon, as CMAKE_PROJECT_everyn_INCLUDE. The code that plays games and formulas is
# compiled as in a release, and the rest without optimisation, which is much quicker.
cmake_language(DEFER CALL set_property
  SOURCE src/counter/kernel_simd.cpp src/counter/kernel_portable.cpp src/counter/kernel_scalar.cpp
         src/counter/formula_checker.cpp src/formula/gate_loops.cpp src/formula/columns.cpp
  DIRECTORY src APPEND PROPERTY COMPILE_OPTIONS -O3)
