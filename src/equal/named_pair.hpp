// The functions that `everyn equal` compares, from their names to a pair that is ready to run.
#pragma once

#include "equal/named_function.hpp"
#include "functions/mpfr.hpp"

namespace everyn::equal {

struct BuiltPair {
  FunctionPair functions;
  std::vector<code_proofs::Code> code;  ///< For a proof.

  /// Another result is a float. A tolerance is for that, so this one must be equal.
  bool ignores_tolerance = false;

  [[nodiscard]] FunctionPair completed_for(FunctionRequest request) const {
    if (ignores_tolerance) request.tolerance.reset();
    return completed(functions, request);
  }
};

/// Its functions throw BadInput, also if the two cannot be compared.
class NamedPair {
 public:
  NamedPair(FunctionName reference, FunctionName candidate, std::optional<FunctionName> condition);

  /// More than one if some come through pointers.
  [[nodiscard]] std::size_t results() const { return results_of(candidate_.signature()).size(); }

  /// The pair that compares one result. It must not be run after this object has gone.
  BuiltPair build(std::size_t result, const FunctionRequest& request, bool sets_rounding);

  [[nodiscard]] const process::ScratchFolder& scratch() const { return scratch_; }

 private:
  void find_domain();

  process::ScratchFolder scratch_;
  process::OrphanKeeper orphans_{scratch_};
  toolchain::Builder builder_{scratch_};
  std::optional<MpfrFunction> exact_;
  std::optional<NamedFunction> reference_;  // unless it is exact
  NamedFunction candidate_;
  std::optional<NamedFunction> condition_;
  std::vector<detail::Type> domain_;  // for each argument, the narrower of its two types
  Words notes_;
};

}  // namespace everyn::equal
