# How the folders of src/ become targets.

# What every target that compiles files of src/ needs.
function(everyn_source_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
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

# everyn_folder(NAME [COLD] USES FOLDER... [NEEDS LIBRARY...] [WITHOUT FILE...])
# Makes the object library everyn_src_NAME. scripts/check-layers holds its includes to USES.
# COLD code runs once, or mostly waits for other programs, so optimising it only slows the first build.
function(everyn_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 folder COLD "" "USES;NEEDS;WITHOUT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cpp)
  list(TRANSFORM folder_WITHOUT PREPEND ${name}/)
  list(REMOVE_ITEM sources ${folder_WITHOUT})
  list(TRANSFORM folder_USES PREPEND everyn_src_)
  set(target everyn_src_${name})
  if(NOT sources)
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE ${folder_USES})
    return()
  endif()
  add_library(${target} OBJECT ${sources})
  everyn_source_target(${target})
  target_link_libraries(${target} PUBLIC ${folder_USES} ${folder_NEEDS})
  if(folder_COLD)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 32)
  endif()
endfunction()

# everyn_archive(TARGET FOLDER...): a static library of those folders.
function(everyn_archive target)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:everyn_src_\\0>")
  add_library(${target} STATIC ${ARGN})
  everyn_source_target(${target})
endfunction()

# everyn_embed(FOLDER NAME FILE...): the text of the files becomes the string FOLDER::NAME.
function(everyn_embed folder name)
  set(code "namespace everyn::${folder} {\nextern const char* const ${name};  // NOLINT(readability-redundant-declaration)\nconst char* const ${name} =")
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
    file(READ ${folder}/${file} text)
    string(APPEND code " R\"everyn(${text})everyn\"")
  endforeach()
  file(CONFIGURE OUTPUT embedded/${name}.cpp @ONLY CONTENT "@code@;\n}\n")
  target_sources(everyn_src_${folder} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
endfunction()
