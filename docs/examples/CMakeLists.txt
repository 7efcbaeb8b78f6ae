foreach(example IN ITEMS divide round expf expf_mpfr rsqrt suite)
  add_executable(example-${example} ${example}.cpp)
  target_link_libraries(example-${example} PRIVATE everyn::everyn)
  # Otherwise a CPU with a fused multiply-add would compute another function than is written.
  target_compile_options(example-${example} PRIVATE -ffp-contract=off)
endforeach()
