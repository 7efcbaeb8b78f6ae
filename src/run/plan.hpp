// From the options and a ledger, if there is one, to the work that this run has before it.
#pragma once

#include "ledger/ledger.hpp"
#include "options/sweep_options.hpp"
#include "sweep/driver.hpp"

namespace everyn {

struct Work {
  std::shared_ptr<const Claim> claim;
  std::shared_ptr<const Inputs> inputs;

  [[nodiscard]] Job job() const { return {claim->info(), inputs->spec()}; }
};

/// `held` is the job of a ledger, or null. Throws BadInput.
Work plan_work(const SweepOptions& options, const ClaimFactory& make_claim, const Job* held);

struct Plan {
  Work work;
  Ledger ledger;
  RangeSet to_do;
  DriverOptions driver;
};

/// Throws BadInput if `stored` holds another job.
Plan plan_sweep(const SweepOptions& options, const ClaimFactory& make_claim,
                std::optional<Ledger> stored);

}  // namespace everyn
