# How the folders of src/ become targets.

# What every target that compiles files of src/ needs.
function(everyn_source_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${target} SYSTEM PRIVATE ${EVERYN_XXHASH_INCLUDE} ${EVERYN_BOOST_INCLUDE}
    $<TARGET_PROPERTY:CLI11::CLI11,INTERFACE_INCLUDE_DIRECTORIES>
    $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:everyn_runtime>)
  if(EVERYN_STRICT)
    # GCC 12 gives false -Wrestrict warnings inside std::string when it optimises.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Werror
                           $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  endif()
endfunction()

# everyn_batch(NAME LEVEL): the object library everyn_batch_NAME, of the folders that follow.
# Most of a file's build time goes to templates that its neighbours need too, so a batch is compiled
# as one file. LEVEL is how far a release optimises it.
function(everyn_batch name level)
  set(batch everyn_batch_${name} PARENT_SCOPE)
  add_library(everyn_batch_${name} OBJECT)
  everyn_source_target(everyn_batch_${name})
  target_compile_options(everyn_batch_${name} PRIVATE $<$<CONFIG:Release>:${level}>)
endfunction()

# everyn_folder(NAME USES FOLDER... [NEEDS LIBRARY...] [WITHOUT FILE...])
# Makes the target everyn_src_NAME. scripts/check-layers holds its includes to USES.
function(everyn_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 folder "" "" "USES;NEEDS;WITHOUT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cpp)
  list(TRANSFORM folder_WITHOUT PREPEND ${name}/)
  list(REMOVE_ITEM sources ${folder_WITHOUT})
  list(TRANSFORM folder_USES PREPEND everyn_src_)
  add_library(everyn_src_${name} INTERFACE)
  target_link_libraries(everyn_src_${name} INTERFACE ${folder_USES} ${folder_NEEDS})
  target_sources(${batch} PRIVATE ${sources})
  target_link_libraries(${batch} PRIVATE everyn_src_${name})
endfunction()

# everyn_archive(TARGET BATCH...): a static library of those batches.
function(everyn_archive target)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:everyn_batch_\\0>")
  add_library(${target} STATIC ${ARGN})
  everyn_source_target(${target})
endfunction()

# everyn_embed(FOLDER NAME FILE): the text of the file becomes the string FOLDER::NAME.
function(everyn_embed folder name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
  file(READ ${folder}/${file} text)
  file(CONFIGURE OUTPUT embedded/${name}.cpp @ONLY CONTENT [[
namespace everyn::@folder@ {
extern const char* const @name@;  // NOLINT(readability-redundant-declaration)
const char* const @name@ = R"everyn(@text@)everyn";
}
]])
  target_sources(${batch} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
endfunction()
