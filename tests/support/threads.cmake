# The driver's tests alone, for a build with ThreadSanitizer.
add_executable(everyn-thread-tests support/main.cpp sweep/driver_test.cpp sweep/work_queue_test.cpp)
add_executable(everyn-planted-race support/planted_race.cpp)
add_dependencies(everyn-thread-tests everyn-planted-race)
foreach(program everyn-thread-tests everyn-planted-race)
  target_include_directories(${program} PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${program} PRIVATE everyn_batch_model everyn_batch_version everyn_runtime GTest::gmock rapidcheck)
  # GCC 12's ThreadSanitizer cannot cope with the address randomisation of newer kernels.
  add_test(NAME ${program} COMMAND setarch ${CMAKE_SYSTEM_PROCESSOR} -R $<TARGET_FILE:${program}>)
  set_tests_properties(${program} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "TSAN_OPTIONS=halt_on_error=1:history_size=7:suppressions=${CMAKE_CURRENT_LIST_DIR}/tsan-suppressions.txt")
endforeach()
set_tests_properties(everyn-planted-race PROPERTIES PASS_REGULAR_EXPRESSION "data race.*RacingClaim")
