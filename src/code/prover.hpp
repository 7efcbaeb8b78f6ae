// everyn's side of a proof of code: clang turns the user's file into LLVM's IR, and everyn-prover
// answers questions about that. Both are child processes, so a signal or a time limit ends them.
#pragma once

#include "candidate/native_source.hpp"
#include "code/protocol.hpp"

namespace everyn::code {

/// The most data that everyn-prover, or the solvers together, may hold.
inline constexpr u64 kProofMemory = u64{1792} << 20U;

/// Why this everyn cannot prove code, and what to install; nothing if it can.
std::optional<std::string> missing_for_proofs();

/// Whether a program of that name is on the PATH.
bool is_installed(const std::string& program);

class Prover {
 public:
  /// `text` is the unit's, with whatever the questions will call. The folder outlives the prover.
  Prover(const candidate::Unit& unit, std::string_view text, const process::ScratchFolder& scratch);

  /// Throws Abandoned at the process's deadline, and RunError.
  [[nodiscard]] Answer ask(Question question, Seconds limit = Seconds::max()) const;

  /// A reason not to trust a proof that holds. It runs both compilers again.
  [[nodiscard]] std::optional<std::string> doubt() const;

  [[nodiscard]] const process::ScratchFolder& scratch() const { return scratch_; }

 private:
  candidate::Unit unit_;
  const process::ScratchFolder& scratch_;
  Path code_;
  Path model_;
  std::string obstacle_;  ///< Set if clang does not read the file as the user's compiler does.
};

}  // namespace everyn::code
