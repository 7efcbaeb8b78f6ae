// Defined in a source file that the build writes, so that a new commit recompiles only that file.
#pragma once

namespace everyn {

extern const char* const kVersion;
extern const char* const kCommit;
extern const char* const kCompiler;

}  // namespace everyn
