// Runs another program to its end and keeps what it printed. Words go to it as they are, with no
// shell between, and it sees this process's environment but for what the caller takes away.
#pragma once

#include "process/child.hpp"

namespace everyn::slurm {

using Words = std::vector<std::string>;
using Variables = std::map<std::string, std::string>;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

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

/// As a shell would find it, but absolute. Nothing if it is not a program.
std::optional<Path> find_program(const std::string& name);

/// The parts of `text` between any of the separators, without the empty ones.
Words words_of(std::string_view text, std::string_view separators = " \t\n");

}  // namespace everyn::slurm
