// An option that names a file for a command to write.
#pragma once

#include "options/command_line.hpp"
#include "os/files.hpp"

namespace everyn {

/// Throws BadInput if the file is a ledger, a program or source code, or if another option names
/// it. `--html *.ledger` is an easy slip, and would destroy a night's work.
std::optional<Path> output_path(const Arguments& arguments, const std::string& option);

}  // namespace everyn
