// The options that name a file for a command to write.
#pragma once

#include "options/command_line.hpp"
#include "os/replace_file.hpp"

namespace everyn::cli {

inline Option html_option() { return {"--html", "FILE", "Also write one self-contained page"}; }

/// The file that an option names for writing. Throws BadInput if it is a ledger, because
/// `--html *.ledger` is an easy slip and would destroy a night's work.
std::optional<Path> output_path(const Arguments& arguments, const std::string& option);

}  // namespace everyn::cli
