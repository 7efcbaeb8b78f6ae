// everyn's side of a proof of code. everyn-prover is a child process, so a signal or a time limit
// ends it.
#pragma once

#include "code_proofs/protocol.hpp"
#include "toolchain/build.hpp"

namespace everyn::code_proofs {

/// The most data that everyn-prover, or the solvers together, may hold.
inline constexpr u64 kProofMemory = u64{1792} << 20U;

/// Why this everyn cannot prove code, and what to install; nothing if it can.
std::optional<std::string> missing_for_proofs();

/// A function or a program.
struct Code {
  Build build;                                ///< The one that a sweep runs.
  std::optional<toolchain::Recipe> recipe{};  ///< If it has a source.
};

class Prover {
 public:
  /// It makes the checked builds. The folder outlives the prover.
  Prover(const std::vector<Code>& code, const process::ScratchFolder& scratch);

  /// Throws Abandoned at the process's deadline, and RunError.
  [[nodiscard]] Answer ask(Question question, Seconds limit = Seconds::max()) const;

  [[nodiscard]] const process::ScratchFolder& scratch() const { return scratch_; }

 private:
  const process::ScratchFolder& scratch_;
  std::vector<Build> builds_;
  std::string obstacle_;  ///< Why a checked build is missing. The others can then only refute.
};

}  // namespace everyn::code_proofs
