# Runs at every build. It touches OUTPUT only if the commit has changed.
set(commit "")
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=12 --exclude=*
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "base/version.hpp"
const char* const everyn::kVersion = "@VERSION@";
const char* const everyn::kCommit = "@commit@";
const char* const everyn::kCompiler = "@COMPILER@";
]])
