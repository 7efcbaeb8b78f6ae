# For builds that only tests use, as CMAKE_PROJECT_INCLUDE. The code that plays games and formulas
# gets EVERYN_KERNEL_LEVEL, and the rest no optimisation, which compiles much more quickly.
cmake_language(DEFER CALL set_property
  SOURCE src/counter/kernel_simd.cpp src/counter/kernel_portable.cpp src/counter/kernel_scalar.cpp
         src/counter/formula_checker.cpp src/formula/gate_loops.cpp src/formula/columns.cpp
  DIRECTORY src APPEND PROPERTY COMPILE_OPTIONS ${EVERYN_KERNEL_LEVEL})
