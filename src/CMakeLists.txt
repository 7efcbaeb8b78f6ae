function(everyn_source_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} SYSTEM PRIVATE ${EVERYN_XXHASH_INCLUDE} ${EVERYN_BOOST_INCLUDE}
    $<TARGET_PROPERTY:CLI11::CLI11,INTERFACE_INCLUDE_DIRECTORIES>
    $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${target} PRIVATE fmt::fmt TBB::tbb Threads::Threads)
  if(EVERYN_STRICT)
    # GCC 12 gives false -Wrestrict warnings inside std::string at -O3.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Werror
                           $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  endif()
endfunction()

# For code that runs once, or mostly waits for other programs or for BuDDy. More optimising, or more
# batches, would only slow the first build.
function(everyn_build_quickly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 32)
endfunction()

function(everyn_sources_of result)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

set(version_file ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(everyn_version BYPRODUCTS ${version_file} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${version_file} -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${EVERYN_CMAKE_DIR}/WriteVersion.cmake)
set_source_files_properties(${version_file} options/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The library that users link. Highway and BuDDy never reach it.
everyn_sources_of(sources report options run)
add_library(everyn_library_cold OBJECT ${sources})
everyn_source_target(everyn_library_cold)
everyn_build_quickly(everyn_library_cold)
target_compile_features(everyn_library_cold PRIVATE cxx_std_20)
everyn_sources_of(sources base text os model sweep ledger library)
add_library(everyn_library STATIC ${sources} ${version_file} $<TARGET_OBJECTS:everyn_library_cold>)
add_library(everyn::everyn ALIAS everyn_library)
add_dependencies(everyn_library everyn_version)
everyn_source_target(everyn_library)
# Position-independent, so that it can go into a user's shared library.
set_target_properties(everyn_library everyn_library_cold PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_target_properties(everyn_library PROPERTIES OUTPUT_NAME everyn EXPORT_NAME everyn)
target_compile_options(everyn_library PRIVATE -fno-semantic-interposition)
target_compile_features(everyn_library PUBLIC cxx_std_20)
target_include_directories(everyn_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

if(EVERYN_HAS_MPI)
  everyn_sources_of(sources mpi)
  list(REMOVE_ITEM sources mpi/main.cpp)
  add_library(everyn_mpi STATIC ${sources})
  add_library(everyn::mpi ALIAS everyn_mpi)
  everyn_source_target(everyn_mpi)
  set_target_properties(everyn_mpi PROPERTIES EXPORT_NAME mpi POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(everyn_mpi PUBLIC everyn_library PRIVATE MPI::MPI_CXX)
endif()

if(NOT EVERYN_BUILD_PROGRAMS)
  return()
endif()

# everyn_embed(NAME FILE...): the text of the files becomes a string that one of these headers declares.
set(embedded "#include \"candidate/harness.hpp\"\n#include \"code/embedded.hpp\"\n")
function(everyn_embed name)
  string(APPEND embedded "const char* const everyn::${name} =")
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(APPEND embedded " R\"everyn(${text})everyn\"")
  endforeach()
  set(embedded "${embedded};\n" PARENT_SCOPE)
endfunction()
everyn_embed(candidate::kNativeHarness candidate/harness.c)
everyn_embed(candidate::kPythonHarness candidate/harness.py)
everyn_embed(code::kLibraryModel code/library_model.c code/stream_model.c)
everyn_embed(code::kPairHarness code/pair_harness.c)
file(CONFIGURE OUTPUT embedded.cpp @ONLY CONTENT "@embedded@")

everyn_sources_of(sources code compare)
add_library(everyn_cold OBJECT ${sources})
everyn_source_target(everyn_cold)
everyn_build_quickly(everyn_cold)
target_include_directories(everyn_cold PRIVATE ${PROJECT_SOURCE_DIR}/include)

# All that the programs share, and that tests and benchmarks link.
everyn_sources_of(sources counter formula games games/engine proof process candidate cli)
list(REMOVE_ITEM sources cli/main.cpp cli/manual.cpp)
if(NOT EVERYN_HAS_BUDDY)
  list(REMOVE_ITEM sources proof/circuits.cpp proof/counter_proof.cpp proof/diagrams.cpp proof/game_proofs.cpp proof/word.cpp)
endif()
add_library(everyn_tools STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp $<TARGET_OBJECTS:everyn_cold>)
everyn_source_target(everyn_tools)
# The speed of a short loop, as formulas and games have, otherwise depends on where it happens to lie.
target_compile_options(everyn_tools PRIVATE -falign-loops=32)
target_include_directories(everyn_tools PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(everyn_tools PUBLIC everyn_library fmt::fmt TBB::tbb PRIVATE hwy::hwy)
if(EVERYN_HAS_BUDDY)
  target_compile_definitions(everyn_tools PUBLIC EVERYN_WITH_BUDDY)
  target_include_directories(everyn_tools SYSTEM PUBLIC ${EVERYN_BUDDY_INCLUDE})
  target_link_libraries(everyn_tools PUBLIC ${EVERYN_BUDDY_LIBRARY})
endif()

# GCC would reorder the kernels' long chains of XORs so that their terms no longer fit in registers.
set(keep_order "")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(keep_order -fno-tree-reassoc -fno-tree-ter -fschedule-insns -fsched-pressure)
  # This is x86's default. With Arm's own, the NEON kernel makes nearly three times the loads and stores.
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    list(APPEND keep_order --param=sched-pressure-algorithm=1)
  endif()
endif()
set_source_files_properties(counter/kernel_simd.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${keep_order}"
  COMPILE_DEFINITIONS HWY_DISABLED_TARGETS=HWY_SSSE3)
set_source_files_properties(counter/kernel_portable.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${keep_order};-fno-tree-vectorize")

add_executable(everyn cli/main.cpp)
add_executable(everyn-manual cli/manual.cpp)
everyn_sources_of(sources slurm)
add_executable(everyn-slurm-sweep ${sources})
everyn_build_quickly(everyn-slurm-sweep)
set(programs everyn everyn-manual everyn-slurm-sweep)
if(EVERYN_HAS_MPI)
  add_executable(everyn-mpi mpi/main.cpp)
  target_link_libraries(everyn-mpi PRIVATE everyn_mpi)
  list(APPEND programs everyn-mpi)
endif()
if(EVERYN_HAS_LLVM)
  everyn_sources_of(sources prover)
  add_executable(everyn-prover ${sources})
  target_include_directories(everyn-prover SYSTEM PRIVATE ${EVERYN_LLVM_INCLUDE})
  target_link_libraries(everyn-prover PRIVATE ${EVERYN_LLVM_LIBRARY})
  everyn_build_quickly(everyn-prover)
  list(APPEND programs everyn-prover)
endif()
foreach(program IN LISTS programs)
  everyn_source_target(${program})
  target_link_libraries(${program} PRIVATE everyn_tools)
endforeach()

# everyn_library_flags(FILE INCLUDE_FOLDER LIBRARY [WORD...]): writes what `everyn equal` tells the
# compiler to build a program on the library. Shared libraries go by the names that a tarball carries.
function(everyn_library_flags file include library)
  separate_arguments(own_flags UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
  list(FILTER own_flags INCLUDE REGEX "^-(fsanitize|stdlib|-coverage)")
  set(words ${own_flags} -I${include} ${library} ${ARGN})
  foreach(target TBB::tbb fmt::fmt)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL SHARED_LIBRARY)
      list(APPEND words -L$<TARGET_FILE_DIR:${target}> -Wl,-rpath,$<TARGET_FILE_DIR:${target}>
           -l:$<TARGET_SONAME_FILE_NAME:${target}>)
    else()
      list(APPEND words $<TARGET_FILE:${target}>)
    endif()
  endforeach()
  list(JOIN words "\n" text)
  file(GENERATE OUTPUT ${file} CONTENT "${text}\n-pthread\n-ldl\n")
endfunction()
everyn_library_flags(${PROJECT_BINARY_DIR}/library-flags ${PROJECT_SOURCE_DIR}/include $<TARGET_FILE:everyn_library>)

add_custom_target(everyn-programs)
add_dependencies(everyn-programs ${programs})

add_custom_command(TARGET everyn-manual POST_BUILD VERBATIM
  COMMAND everyn-manual ${PROJECT_BINARY_DIR}/everyn.1 ${PROJECT_BINARY_DIR}/everyn.bash)
