set(examples divide round expf rsqrt suite)
find_path(EVERYN_MPFR_INCLUDE mpfr.h)
find_library(EVERYN_MPFR_LIBRARY mpfr)
if(EVERYN_MPFR_INCLUDE AND EVERYN_MPFR_LIBRARY)
  list(APPEND examples expf_mpfr)
endif()

foreach(example IN LISTS examples)
  add_executable(example-${example} ${example}.cpp)
  target_link_libraries(example-${example} PRIVATE everyn::everyn)
  # Otherwise a CPU with a fused multiply-add would compute another function than is written.
  target_compile_options(example-${example} PRIVATE -ffp-contract=off)
endforeach()

if(TARGET example-expf_mpfr)
  target_include_directories(example-expf_mpfr SYSTEM PRIVATE ${EVERYN_MPFR_INCLUDE})
  target_link_libraries(example-expf_mpfr PRIVATE ${EVERYN_MPFR_LIBRARY})
endif()
