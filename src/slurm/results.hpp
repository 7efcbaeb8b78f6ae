// All of a campaign's ledgers as one result. The kit joins them itself, so the campaign's program
// needs no command but `sweep`. A re-check that is asked for and not done keeps the verdict open.
#pragma once

#include "ledger/file.hpp"
#include "report/summary.hpp"
#include "slurm/campaign.hpp"

namespace everyn::slurm {

struct Results {
  std::optional<Ledger> ledger{};  ///< Nothing until a task has saved.
  Summary summary{};
  bool has_orders = false;  ///< See Campaign::orders_ledger().
  RangeSet unfinished_shards{};
  RangeSet unfinished_recheck{};  ///< Its tasks, once it has started.
  Count recheck_left = 0;         ///< Values; an estimate for tasks that have not begun.

  [[nodiscard]] History history() const;

  /// Every value that was run, repeats included, so that any progress raises it.
  [[nodiscard]] Count work() const;
};

/// `orders` is joined in too. It writes nothing. Throws BadInput.
Results read_results(const Campaign& campaign, const std::optional<Ledger>& orders = std::nullopt);

/// Writes merged.ledger, which `merged` holds the lock on, report.txt and report.json.
void save_results(const Campaign& campaign, const Results& results, LedgerFile& merged);

}  // namespace everyn::slurm
