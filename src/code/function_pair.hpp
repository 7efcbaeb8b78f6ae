// The two functions that `everyn equal` compares. Each method reaches them through the same two
// wrappers, everyn_reference and everyn_candidate, which take the types of the common domain.
#pragma once

#include "code/signature.hpp"
#include "model/job.hpp"

namespace everyn::code {

class FunctionPair {
 public:
  /// Throws BadInput.
  FunctionPair(const Path& file, const std::string& reference, const std::string& candidate,
               std::optional<Tolerance> tolerance);

  [[nodiscard]] const Signatures& signatures() const { return signatures_; }
  [[nodiscard]] const ClaimInfo& claim() const { return claim_; }
  [[nodiscard]] const process::ScratchFolder& scratch() const { return scratch_; }
  [[nodiscard]] bool has_floats() const;

  /// For the wrappers: the parameters with their types, and only their names.
  [[nodiscard]] std::string parameter_list(candidate::Language language) const;
  [[nodiscard]] std::string argument_list() const;

  /// The user's file with the wrappers.
  [[nodiscard]] std::string text() const;

  /// Runs the user's compiler on that text and `addition`. Throws BadInput.
  void compile(const std::string& addition, const candidate::Words& options) const;

 private:
  process::ScratchFolder scratch_;
  process::OrphanKeeper orphans_{scratch_};
  Signatures signatures_;
  ClaimInfo claim_;
};

}  // namespace everyn::code
