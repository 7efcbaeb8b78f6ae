// Finds the files that a shell command runs, without running anything. A ledger is bound to them,
// so that an edited program never inherits an old result.
#pragma once

#include <string>
#include <vector>

#include "os/files.hpp"

namespace everyn::candidate {

struct CommandFiles {
  std::vector<Path> files;

  /// What in the command may name a file that cannot be told, such as "a command substitution".
  /// Empty if there is nothing of the kind.
  std::string unpinned_by;
};

CommandFiles files_of_command(std::string_view command);

}  // namespace everyn::candidate
