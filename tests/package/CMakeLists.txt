# A user's project. With EVERYN_GIT it fetches everyn; otherwise it finds the installed package.
cmake_minimum_required(VERSION 3.22)
project(outside CXX)

if(EVERYN_GIT)
  include(FetchContent)
  FetchContent_Declare(everyn GIT_REPOSITORY ${EVERYN_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(everyn)
else()
  find_package(everyn 0.1 REQUIRED OPTIONAL_COMPONENTS mpi)
endif()

add_executable(divide ../../docs/examples/divide.cpp)
target_link_libraries(divide PRIVATE everyn::everyn)

# As a plug-in or a Python extension would use it.
add_library(divide-shared SHARED ../../docs/examples/divide.cpp)
target_link_libraries(divide-shared PRIVATE everyn::everyn)
add_dependencies(divide divide-shared)
