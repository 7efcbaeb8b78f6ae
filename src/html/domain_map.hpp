// A picture of the job's range, by N: what has been checked and where it failed. It is drawn from
// the same counted tiles as the verdict, so the two cannot contradict each other.
#pragma once

#include "report/summary.hpp"

namespace everyn {

struct MapCell {
  Range values;

  Count checked = 0;
  bool fails = false;     ///< It holds a known mismatch.
  bool may_fail = false;  ///< It lies among mismatches whose places were not all kept.
  bool disputed = false;
};

/// Ascending. Untyped edges and random draws crowd towards small N, so their cells double in size.
std::vector<MapCell> map_cells(const Job& job, const Consensus& consensus);

/// A section of the HTML report. It is empty for inputs from a file, which a ledger does not hold.
std::string domain_map(const Summary& summary, const Consensus& consensus);

}  // namespace everyn
