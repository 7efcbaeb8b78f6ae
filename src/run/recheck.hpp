// Chooses the finished work that a re-check runs again. It looks for a bad host, so it spreads its
// share evenly over the hosts and not over the range.
#pragma once

#include "coverage/consensus.hpp"

namespace everyn {

/// Work in the order in which it was chosen. No index comes twice.
class WorkList {
 public:
  void add(Range indices);
  void add(const RangeSet& indices);

  [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }
  [[nodiscard]] const RangeSet& indices() const { return indices_; }
  [[nodiscard]] Count size() const { return size_; }

 private:
  std::vector<Range> ranges_;
  RangeSet indices_;
  Count size_ = 0;
};

/// The open disputes that start in `part` and that one of `workers` can help to settle.
WorkList disputes_to_run(const Consensus& consensus, Range part, const HostSet& workers);

/// The mismatches that only one host has seen, and that can be replayed alone.
std::vector<const Witness*> unconfirmed_witnesses(const Consensus& consensus);

/// What falls to `part` of a re-check of `share` of the job. First come the unconfirmed mismatches
/// and the disputes, whatever they cost. Then comes the work of distrusted hosts, and then the
/// tiles that have been run least often. Among those, tiles that all of `workers` worked on come
/// last, as a host's own rerun would share its faults.
WorkList choose_recheck(const Coverage& coverage, const Consensus& consensus, Range part,
                        const HostSet& workers, double share);

/// Keeps for good who saw the mismatches that `work` runs again, as a vote may come to rest on it.
void note_replays(Coverage& coverage, const RangeSet& work);

}  // namespace everyn
