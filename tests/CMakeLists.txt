# The code under test is optimised in its libraries; here it would only cost build time.
add_compile_options(-O0)

if(EVERYN_THREAD_TESTS)
  include(support/threads.cmake)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
if(NOT EVERYN_HAS_BUDDY)
  list(REMOVE_ITEM sources proofs/symbolic_test.cpp)
endif()
# The rules by which MPI ranks share work know no MPI, so they are tested without it.
list(APPEND sources ../src/mpi/eligibility.cpp ../src/mpi/territories.cpp)
add_executable(everyn-tests support/main.cpp ${sources} $<TARGET_OBJECTS:everyn_batch_slurm>)
target_include_directories(everyn-tests PRIVATE .)
target_compile_definitions(everyn-tests PRIVATE EVERYN_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(everyn-tests PRIVATE everyn_tools GTest::gmock rapidcheck)
if(EVERYN_HAS_VEX)
  add_dependencies(everyn-tests everyn-prover)
endif()
include(GoogleTest)
gtest_discover_tests(everyn-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)

# The machine's own tests are a program apart, as they link libVEX.
if(EVERYN_HAS_VEX)
  add_executable(everyn-machine-tests machine/model_check.cpp $<TARGET_OBJECTS:everyn_batch_machine>)
  target_include_directories(everyn-machine-tests PRIVATE .)
  target_link_libraries(everyn-machine-tests PRIVATE everyn_tools everyn_vex GTest::gtest_main)
  target_compile_options(everyn-machine-tests PRIVATE -O1)
  gtest_discover_tests(everyn-machine-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endif()

add_executable(everyn-seams support/seams.cpp)
target_link_libraries(everyn-seams PRIVATE everyn_tools)
if(EVERYN_HAS_MPI)
  target_link_libraries(everyn-seams PRIVATE everyn::mpi)
  target_compile_definitions(everyn-seams PRIVATE EVERYN_WITH_MPI)
endif()
add_subdirectory(mpi)

add_executable(everyn-checks support/checks.cpp)
target_link_libraries(everyn-checks PRIVATE everyn::everyn)

add_executable(everyn-plant support/plant.cpp)
target_link_libraries(everyn-plant PRIVATE everyn_tools)

# These run the real programs. Those labelled `outside` test other tools' view of a plain build.
set(outside old_cpus instructions slurm package limits library_builds own_build manual gpu)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli cli/test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" name ${script})
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli.${name} PROPERTIES
    ENVIRONMENT "EVERYN_BUILD=${PROJECT_BINARY_DIR};EVERYN_HAS_BUDDY=${EVERYN_HAS_BUDDY}"
    SKIP_REGULAR_EXPRESSION "Ran 0 tests.*OK \\(skipped" TIMEOUT 900 COST 10)
  if(name IN_LIST outside)
    set_tests_properties(cli.${name} PROPERTIES LABELS outside COST 100)
  endif()
endforeach()

# kernel_simd.cpp asserts that it has its targets; this compiles it for a CPU above all of them.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=sapphirerapids EVERYN_KNOWS_SAPPHIRE_RAPIDS)
if(EVERYN_KNOWS_SAPPHIRE_RAPIDS)
  set(highway_includes $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
  add_test(NAME kernels_survive_a_high_march COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -march=sapphirerapids -fsyntax-only -I${PROJECT_SOURCE_DIR}/src
                   "-I$<JOIN:${highway_includes},;-I>" ${PROJECT_SOURCE_DIR}/src/counter/kernel_simd.cpp)
  set_tests_properties(kernels_survive_a_high_march PROPERTIES LABELS outside)
endif()
