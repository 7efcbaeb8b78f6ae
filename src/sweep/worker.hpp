// Checks one block at a time, and audits it so that bad hardware cannot pass for mathematics.
#pragma once

#include "model/claim.hpp"
#include "model/coverage.hpp"
#include "model/inputs.hpp"

namespace everyn {

class Worker {
 public:
  Worker(const Claim& claim, const Inputs& inputs, std::size_t listed, bool audit);

  /// Throws RunError if a replay on the plain simulator disagrees.
  Findings check(Block block, const StopToken& stop);

 private:
  void check_sample(Range sample, Findings& findings, const StopToken& stop);
  void replay(const Mismatch& mismatch, const StopToken& stop);

  const Inputs& inputs_;
  std::size_t listed_;
  std::unique_ptr<Checker> checker_;
  std::unique_ptr<Checker> auditor_;
};

}  // namespace everyn
