// Runs another program to its end and keeps what it printed. Words go to it as they are, with no
// shell between, and it sees this process's environment but for what the caller takes away.
#pragma once

#include "process/child.hpp"

namespace everyn::slurm {

using process::find_program;
using process::Variables;

struct Answer {
  process::Ending ending;
  std::string output;
  std::string errors;

  /// Its errors as one line, or else how it ended.
  [[nodiscard]] std::string complaint() const;
};

/// Variables whose names start with one of `hidden` are taken away, and then `added` are set.
Answer run_to_end(const Words& command, const Words& hidden = {}, const Variables& added = {});

/// Those of this process whose names start with one of the prefixes.
Variables variables_starting(const Words& prefixes);

}  // namespace everyn::slurm
