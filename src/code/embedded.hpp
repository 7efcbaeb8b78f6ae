// The text of the C files in this folder. The build embeds them, so that an installed or copied
// everyn needs no other file.
#pragma once

namespace everyn::code {

/// library_model.c and stream_model.c.
extern const char* const kLibraryModel;
extern const char* const kPairHarness;

}  // namespace everyn::code
