include(${EVERYN_CMAKE_DIR}/Folders.cmake)

set(version_file ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(everyn_version BYPRODUCTS ${version_file} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${version_file} -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${EVERYN_CMAKE_DIR}/WriteVersion.cmake)

# The library that users link. It is position-independent, so that it can go into a shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

everyn_batch(version -O0)
target_sources(everyn_batch_version PRIVATE ${version_file})
add_dependencies(everyn_batch_version everyn_version)

everyn_batch(model -O2)
everyn_folder(base)
everyn_folder(text USES base)
everyn_folder(os USES text)
everyn_folder(inputs USES os)
everyn_folder(coverage USES inputs)
everyn_folder(claim USES coverage)
everyn_folder(sweep USES claim)

# A first sweep spends no time here, and should not wait for it.
everyn_batch(engine $<IF:$<BOOL:${EVERYN_ONLY_COUNTER}>,-O0,-O1>)
everyn_folder(ledger USES coverage)
everyn_folder(report USES ledger)
everyn_folder(options USES claim)
everyn_folder(run USES sweep report options)
# CLI11 is slow to compile, and runs once.
set_source_files_properties(options/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
set_source_files_properties(${version_file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

everyn_batch(functions -O3)
everyn_folder(guard USES coverage)
everyn_folder(functions USES guard sweep)
everyn_folder(library USES functions run)

everyn_archive(everyn_library model functions engine version)
add_library(everyn::everyn ALIAS everyn_library)
set_target_properties(everyn_library PROPERTIES OUTPUT_NAME everyn EXPORT_NAME everyn)
target_compile_features(everyn_library PUBLIC cxx_std_20)
target_include_directories(everyn_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

if(EVERYN_HAS_MPI)
  everyn_batch(mpi -O1)
  everyn_folder(mpi USES library NEEDS MPI::MPI_CXX)
  everyn_archive(everyn_mpi mpi)
  add_library(everyn::mpi ALIAS everyn_mpi)
  set_target_properties(everyn_mpi PROPERTIES EXPORT_NAME mpi LINKER_LANGUAGE CXX)
  target_link_libraries(everyn_mpi PUBLIC everyn_library PRIVATE MPI::MPI_CXX)
endif()

if(NOT EVERYN_BUILD_PROGRAMS)
  return()
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
# The speed of a short loop, as formulas and games have, otherwise depends on where it happens to lie.
add_compile_options(-falign-loops=32)

# The longest file comes first, or the last core would wait for it alone.
everyn_batch(kernels -O3)
target_sources(everyn_batch_kernels PRIVATE counter/kernel_simd.cpp counter/kernel_portable.cpp)
target_link_libraries(everyn_batch_kernels PRIVATE hwy::hwy)
target_compile_definitions(everyn_batch_kernels PRIVATE HWY_DISABLED_TARGETS=HWY_SSSE3)
set_target_properties(everyn_batch_kernels PROPERTIES UNITY_BUILD OFF)
set_source_files_properties(counter/kernel_portable.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
# GCC would reorder the kernels' long chains of XORs so that their terms no longer fit in registers.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(everyn_batch_kernels PRIVATE -fno-tree-reassoc -fno-tree-ter -fschedule-insns -fsched-pressure)
  # This is x86's default. With Arm's own, the NEON kernel makes nearly three times the loads and stores.
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    target_compile_options(everyn_batch_kernels PRIVATE --param=sched-pressure-algorithm=1)
  endif()
endif()

everyn_batch(counter -O3)
everyn_folder(counter USES sweep WITHOUT kernel_simd.cpp kernel_portable.cpp)

# What scripts/run builds first, in under half the time that everyn takes.
add_executable(everyn-counter cli/counter_main.cpp cli/sweep.cpp)
everyn_source_target(everyn-counter)
target_compile_options(everyn-counter PRIVATE -O0)
everyn_archive(everyn_counter kernels counter model engine version)
target_link_libraries(everyn-counter PRIVATE everyn_counter hwy::hwy)
if(EVERYN_ONLY_COUNTER)
  return()
endif()

if(NOT EVERYN_HAS_BUDDY)
  set(on_diagrams counter_proof.cpp game_proofs.cpp induction.cpp values_of_n.cpp)
  set(all_of_symbolic cases.cpp circuits.cpp diagrams.cpp node.cpp smt.cpp word.cpp)
endif()

everyn_batch(games -O3)
everyn_folder(formula USES claim)
everyn_folder(games USES sweep)

everyn_batch(checkers -O2)
everyn_folder(gpu USES counter formula options)
everyn_folder(symbolic USES base NEEDS everyn_buddy WITHOUT ${all_of_symbolic})
everyn_folder(proofs USES symbolic counter games formula WITHOUT ${on_diagrams})
everyn_folder(process USES os)
everyn_folder(toolchain USES process coverage NEEDS everyn_libdw)
everyn_folder(solutions USES toolchain counter report)
everyn_embed(gpu kKernel kernel.cl)
everyn_embed(toolchain kHost host.c)
everyn_embed(solutions kWinnerLoop winner_loop.c)
everyn_embed(solutions kPythonHarness harness.py)

everyn_batch(statistics -O2)
everyn_folder(html USES report)
everyn_folder(benchmarks USES process report)
everyn_folder(trends USES benchmarks html)

everyn_batch(commands -O1)
everyn_folder(code_proofs USES solutions symbolic)
everyn_folder(equal USES library code_proofs)
everyn_folder(cli USES run html gpu proofs equal trends WITHOUT main.cpp counter_main.cpp mpi_main.cpp manual.cpp)
everyn_embed(equal kFunctionLoop function_loop.c)
everyn_embed(equal kOpenLibrary open_library.c)

# All that the programs share, and that tests and benchmarks link.
everyn_archive(everyn_tools kernels counter games checkers statistics commands)
target_include_directories(everyn_tools PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(everyn_tools PUBLIC everyn_library everyn_buddy everyn_runtime PRIVATE hwy::hwy everyn_libdw)

add_executable(everyn cli/main.cpp)
add_executable(everyn-manual cli/manual.cpp)
everyn_batch(slurm -O1)
everyn_folder(slurm USES run process WITHOUT main.cpp)
add_executable(everyn-slurm-sweep slurm/main.cpp $<TARGET_OBJECTS:everyn_batch_slurm>)
set(programs everyn everyn-manual everyn-slurm-sweep)
if(EVERYN_HAS_MPI)
  add_executable(everyn-mpi cli/mpi_main.cpp)
  target_link_libraries(everyn-mpi PRIVATE everyn_mpi)
  list(APPEND programs everyn-mpi)
endif()
if(EVERYN_HAS_VEX)
  everyn_batch(machine -O2)
  everyn_folder(machine USES code_proofs proofs NEEDS everyn_vex WITHOUT main.cpp)
  add_executable(everyn-prover machine/main.cpp $<TARGET_OBJECTS:everyn_batch_machine>)
  target_link_libraries(everyn-prover PRIVATE everyn_vex)
  list(APPEND programs everyn-prover)
endif()
foreach(program IN LISTS programs)
  everyn_source_target(${program})
  target_link_libraries(${program} PRIVATE everyn_tools)
endforeach()

add_custom_target(everyn-programs)
add_dependencies(everyn-programs ${programs})

add_custom_command(TARGET everyn-manual POST_BUILD VERBATIM
  COMMAND everyn-manual ${PROJECT_BINARY_DIR}/everyn.1 ${PROJECT_BINARY_DIR}/everyn.bash)
