#include "counter/faster_scan.hpp"

#include "model/tally.hpp"

namespace everyn::counter {

// A round ends with a trial of three pages: the chosen scan is timed, the other is brought into the
// caches, and then it is timed too.
Scan FasterScan::operator()(Range values, const Fault& fault, LaneValues& last_group) {
  if (other_ == nullptr || values.size() != Count{1} << kPageBits)
    return chosen_(values, fault, last_group);
  page_ = (page_ + 1) % kRound;
  if (page_ < kRound - 3) return chosen_(values, fault, last_group);

  const bool chosen_turn = page_ == kRound - 3;
  const Seconds start = now_();
  const Scan scan = (chosen_turn ? chosen_ : other_)(values, fault, last_group);
  const Seconds took = now_() - start;
  if (chosen_turn) chosen_took_ = took;
  if (page_ == kRound - 1 && took < chosen_took_) std::swap(chosen_, other_);
  return scan;
}

}  // namespace everyn::counter
