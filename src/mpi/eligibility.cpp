#include "mpi/eligibility.hpp"

#include "coverage/consensus.hpp"

namespace everyn::mpi {

Eligibility::Eligibility(const Coverage& earlier) {
  const Tiles tiles = earlier.in_order();
  TileCursor cursor(tiles);
  const Cuts cuts = earlier.cuts();
  for (const RangeSet covered = earlier.covered(); const Range range : covered.ranges()) {
    for (const Range piece : cuts.pieces_of(range)) {
      History& history = histories_.emplace_back(History{piece});
      for (const Tile* tile : cursor.overlapping(piece)) history.ran.add(tile->hosts);
    }
  }
  for (const Consensus consensus(earlier); const Dispute& dispute : consensus.disputes()) {
    for (std::size_t at = position_of(dispute.indices.first);
         !dispute.settled && at < histories_.size() &&
         histories_[at].indices.first <= dispute.indices.last;
         ++at) {
      // A host that one dispute needs may be barred from another in the same place.
      History& history = histories_[at];
      history.barred = history.disputed ? history.barred.within(dispute.barred) : dispute.barred;
      history.disputed = true;
    }
  }
}

std::size_t Eligibility::position_of(u64 index) const {
  const auto found = std::ranges::partition_point(
      histories_, [&](const History& history) { return history.indices.last < index; });
  return static_cast<std::size_t>(found - histories_.begin());
}

const Eligibility::History* Eligibility::history_of(Range piece) const {
  const std::size_t at = position_of(piece.first);
  return at < histories_.size() && histories_[at].indices.contains(piece.first) ? &histories_[at]
                                                                                : nullptr;
}

std::vector<Range> Eligibility::pieces_of(Range range) const {
  std::vector<Range> pieces;
  for (u64 first = range.first;; first = pieces.back().last + 1) {
    u64 last = range.last;
    if (const std::size_t at = position_of(first); at < histories_.size()) {
      const Range next = histories_[at].indices;
      last = std::min(last, next.contains(first) ? next.last : next.first - 1);
    }
    pieces.push_back({first, last});
    if (last == range.last) return pieces;
  }
}

bool Eligibility::allows(Host host, Range piece, const HostSet& present) const {
  const History* const history = history_of(piece);
  if (history == nullptr) return true;
  if (history->disputed) return !history->barred.contains(host);
  return !history->ran.contains(host) || history->ran.contains(present);
}

bool Eligibility::is_disputed(Range piece) const {
  const History* const history = history_of(piece);
  return history != nullptr && history->disputed;
}

HostSet Eligibility::hosts_in(Range range) const {
  HostSet hosts;
  for (std::size_t at = position_of(range.first);
       at < histories_.size() && histories_[at].indices.first <= range.last; ++at) {
    hosts.add(histories_[at].ran);
  }
  return hosts;
}

}  // namespace everyn::mpi
