// The list of `--inputs-from`: one input a line, with comments, as people save their hard cases.
#pragma once

#include "inputs/inputs.hpp"
#include "os/files.hpp"

namespace everyn {

inline constexpr std::size_t kMaxFileInputs = 50'000'000;
inline constexpr std::size_t kMaxFileKeys = 10'000'000;
inline constexpr std::size_t kMaxInputLineBytes = 65'536;

/// The distinct inputs of the file that lie in `range`. Throws BadInput, with the number of a bad
/// line, and Abandoned on a signal or the time limit.
Inputs read_input_file(const Path& path, const ClaimInfo& claim, Range range);

/// The same for inputs that need have no N. They take 64 bytes each, so a file may hold fewer.
std::vector<Keys> read_input_keys(const Path& path, const ClaimInfo& claim);

}  // namespace everyn
