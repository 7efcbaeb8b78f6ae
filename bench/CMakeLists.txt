add_executable(everyn-bench main.cpp kernels.cpp driver.cpp games.cpp user_code.cpp)
target_link_libraries(everyn-bench PRIVATE everyn_tools benchmark::benchmark)
target_compile_definitions(everyn-bench PRIVATE
  EVERYN_BUILD_TYPE="$<CONFIG>" EVERYN_BENCH_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(everyn-fixed-work fixed_work.cpp)
target_link_libraries(everyn-fixed-work PRIVATE everyn_tools)

add_executable(everyn-gpu gpu.cpp)
target_link_libraries(everyn-gpu PRIVATE everyn_tools)

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  add_executable(everyn-openmp-expf openmp_expf.cpp)
  target_link_libraries(everyn-openmp-expf PRIVATE OpenMP::OpenMP_CXX)
  find_path(EVERYN_MPFR_INCLUDE mpfr.h)
  find_library(EVERYN_MPFR_LIBRARY mpfr)
  if(EVERYN_MPFR_INCLUDE AND EVERYN_MPFR_LIBRARY)
    add_executable(everyn-openmp-mpfr openmp_mpfr.cpp)
    target_include_directories(everyn-openmp-mpfr SYSTEM PRIVATE ${EVERYN_MPFR_INCLUDE})
    target_link_libraries(everyn-openmp-mpfr PRIVATE OpenMP::OpenMP_CXX ${EVERYN_MPFR_LIBRARY})
  endif()
endif()

if(EVERYN_HAS_MPI)
  add_executable(everyn-mpi-requests mpi_requests.cpp)
  target_link_libraries(everyn-mpi-requests PRIVATE everyn_mpi everyn_tools MPI::MPI_CXX)
endif()
