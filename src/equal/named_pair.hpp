// The two functions that `everyn equal` compares, built and ready to run.
#pragma once

#include "equal/named_function.hpp"

namespace everyn::equal {

class NamedPair {
 public:
  /// Throws BadInput, also if the two cannot be compared.
  NamedPair(FunctionName reference, FunctionName candidate, std::optional<Tolerance> tolerance);

  [[nodiscard]] const NamedFunction& reference() const { return reference_; }
  [[nodiscard]] const NamedFunction& candidate() const { return candidate_; }

  /// For each argument, the narrower of its two types.
  [[nodiscard]] const std::vector<detail::Type>& domain() const { return domain_; }

  /// It must not be run after this object has gone.
  [[nodiscard]] const FunctionPair& functions() const { return functions_; }
  [[nodiscard]] const ClaimInfo& claim() const { return functions_.info; }
  [[nodiscard]] const process::ScratchFolder& scratch() const { return scratch_; }

 private:
  process::ScratchFolder scratch_;
  process::OrphanKeeper orphans_{scratch_};
  toolchain::Builder builder_{scratch_};
  NamedFunction reference_;
  NamedFunction candidate_;
  std::vector<detail::Type> domain_;
  FunctionPair functions_;
};

}  // namespace everyn::equal
