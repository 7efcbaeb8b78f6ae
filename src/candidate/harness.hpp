// The text of harness.c and harness.py. The build embeds them, so that an installed or copied
// everyn needs no other file.
#pragma once

namespace everyn::candidate {

extern const char* const kNativeHarness;
extern const char* const kPythonHarness;

}  // namespace everyn::candidate
