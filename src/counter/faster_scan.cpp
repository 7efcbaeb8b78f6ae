#include "counter/faster_scan.hpp"

#include "coverage/tally.hpp"

namespace everyn::counter {

// A round ends with a trial of four pages, two for each scan. Only the quicker of a scan's two
// counts, because an interrupt or a cold cache slows about one page in twenty.
Scan FasterScan::operator()(Range values, const InjectedFault& fault, LaneValues& last_group) {
  if (other_ == nullptr || values.size() != Count{1} << kPageBits)
    return chosen_(values, fault, last_group);
  page_ = (page_ + 1) % kRound;
  if (page_ < kRound - took_.size()) return chosen_(values, fault, last_group);

  const std::size_t turn = page_ - (kRound - took_.size());
  const Seconds start = now_();
  const Scan scan = (turn < 2 ? chosen_ : other_)(values, fault, last_group);
  took_[turn] = now_() - start;
  if (turn == 3 && std::min(took_[2], took_[3]) < std::min(took_[0], took_[1]))
    std::swap(chosen_, other_);
  return scan;
}

}  // namespace everyn::counter
