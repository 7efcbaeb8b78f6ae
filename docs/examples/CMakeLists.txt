foreach(example divide round)
  add_executable(example-${example} ${example}.cpp)
  target_link_libraries(example-${example} PRIVATE everyn::everyn)
endforeach()
