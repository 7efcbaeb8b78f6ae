#include "mpi/eligibility.hpp"

#include "coverage/consensus.hpp"

namespace everyn::mpi {

Eligibility::Eligibility(const Coverage& earlier) {
  // A block comes before those that it contains, so each history is that of an outermost one.
  for (const Tile& tile : earlier.tiles()) {
    if (histories_.empty() || !histories_.back().indices.contains(tile.block.first))
      histories_.push_back({tile.block.range()});
    histories_.back().ran.add(tile.hosts);
  }
  const Consensus consensus(earlier);
  for (const Dispute& dispute : consensus.disputes()) {
    if (dispute.settled) continue;
    History& history = histories_[position_of(dispute.indices.first)];
    history.disputed = true;
    history.barred.add(dispute.barred);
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
  if (history == nullptr || !history->ran.contains(host)) return true;
  return !history->barred.contains(host) && history->ran.contains(present);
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
