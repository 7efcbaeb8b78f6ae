// everyn's side of a proof of code: clang turns the user's file into LLVM's IR, and everyn-prover
// answers questions about that. Both are child processes, so a signal or a time limit ends them.
#pragma once

#include "source_proofs/protocol.hpp"
#include "toolchain/compiler.hpp"

namespace everyn::source_proofs {

/// The most data that everyn-prover, or the solvers together, may hold.
inline constexpr u64 kProofMemory = u64{1792} << 20U;

/// Why this everyn cannot prove code, and what to install; nothing if it can.
std::optional<std::string> missing_for_proofs();

struct Module {
  toolchain::Unit unit;
  std::string addition;  ///< What the questions will call.
};

class Prover {
 public:
  /// The folder outlives the prover.
  Prover(std::vector<Module> modules, const process::ScratchFolder& scratch);

  /// Throws Abandoned at the process's deadline, and RunError.
  [[nodiscard]] Answer ask(Question question, Seconds limit = Seconds::max()) const;

  /// A reason not to trust a proof that holds. It runs both compilers again.
  [[nodiscard]] std::optional<std::string> doubt() const;

  [[nodiscard]] const process::ScratchFolder& scratch() const { return scratch_; }

 private:
  std::optional<std::string> write_ir(const Module& module);

  std::vector<Module> modules_;
  const process::ScratchFolder& scratch_;
  std::vector<std::string> code_;
  Path model_;
  std::string obstacle_;  ///< Set if clang does not read the file as the user's compiler does.
};

}  // namespace everyn::source_proofs
