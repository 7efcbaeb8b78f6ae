// From the options and a ledger, if there is one, to the work that this run has before it. All that
// can be refused is refused here, before anything is written.
#pragma once

#include "ledger/ledger.hpp"
#include "options/sweep_options.hpp"
#include "sweep/driver.hpp"

namespace everyn {

struct Work {
  std::shared_ptr<const Claim> claim;
  std::shared_ptr<const Inputs> inputs;
  std::optional<std::string> revision{};  ///< As typed.

  [[nodiscard]] Job job() const;
};

/// `held` is the job of a ledger, or null. Throws BadInput.
Work plan_work(const SweepOptions& options, const ClaimFactory& make_claim, const Job* held);

struct Plan {
  Work work;
  Ledger ledger;  ///< Consolidated.

  /// In the order in which to do it. No two overlap, and none crosses an end of an earlier tile.
  std::vector<Range> to_do;

  DriverOptions driver;

  /// Whether the ledger differs from its file, and so must be saved even if there is nothing to do.
  bool ledger_changed = true;

  [[nodiscard]] Count size() const;
};

/// The ledger is of another job than the command describes.
class AnotherJob : public BadInput {
 public:
  using BadInput::BadInput;
};

/// `hosts` are the machines that are to do the work. Throws BadInput.
Plan plan_sweep(const SweepOptions& options, const ClaimFactory& make_claim, const HostSet& hosts,
                std::optional<Ledger> stored);

}  // namespace everyn
