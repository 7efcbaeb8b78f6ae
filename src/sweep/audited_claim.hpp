// A claim that is computed in this process, and that has two ways to the same findings: a fast one
// and a plain one. The fast one does the work. The plain one replays a sample of it, value by
// value, and every mismatch that a report may show, so that bad hardware or a bad compiler cannot
// pass for mathematics.
#pragma once

#include "claim/checker.hpp"
#include "claim/claim.hpp"
#include "sweep/audit_queue.hpp"

namespace everyn {

class AuditedClaim : public Claim {
 public:
  using Claim::Claim;

  [[nodiscard]] virtual std::unique_ptr<Checker> checker() const = 0;

  /// The plainest way to the same findings. By default the checker audits itself.
  [[nodiscard]] virtual std::unique_ptr<Checker> auditor() const { return checker(); }

  [[nodiscard]] std::unique_ptr<Worker> worker(const Inputs& inputs) const final;

 private:
  mutable AuditQueue audits_;
};

}  // namespace everyn
