// Joins the ledgers of one job, in any order. Results for the same indices meet in the whole, so
// joining is also what checks ledgers against each other.
#pragma once

#include <set>
#include <string>

#include "ledger/ledger.hpp"

namespace everyn {

/// Takes ledgers one at a time, so that thousands need not be in memory together.
class LedgerJoin {
 public:
  /// Throws BadInput if it holds another job. Plain ranges may differ, if together they are one.
  void add(const std::string& name, Ledger ledger);

  /// What is remembered of a ledger that was added, to say where a result came from.
  struct Source {
    std::string name;
    Range range;
    RangeSet covered;
    HostSet hosts;
  };

  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }

  /// The consolidated ledger of the whole job. At least one must have been added. Throws BadInput
  /// if their ranges leave a hole.
  Ledger finish();

 private:
  std::optional<Ledger> whole_;
  std::vector<Source> sources_;
  std::set<u64> cuts_;
  std::size_t tiles_when_consolidated_ = 0;
};

}  // namespace everyn
