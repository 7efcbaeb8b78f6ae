#include "mpi/territories.hpp"

#include <ranges>
#include <utility>

namespace everyn::mpi {
namespace {

// Leases start tiny and grow, so until then neither they nor the rate say how fast a host is.
constexpr Seconds kWarmUp{2};
constexpr Seconds kYear{365.25 * 24 * 3600};

Count size_of(const std::deque<Range>& pieces) {
  Count size = 0;
  for (const Range piece : pieces) size += piece.size();
  return size;
}

u64 round_size(Count size) {
  return std::bit_floor(static_cast<u64>(std::min<Count>(size, kMaxU64)));
}

// Both of these cut at a round index, which keeps the blocks large and so few.
Range take_front(std::deque<Range>& pieces, Count most) {
  Range taken = pieces.front();
  if (taken.size() <= most) {
    pieces.pop_front();
    return taken;
  }
  pieces.front().first = (taken.first + static_cast<u64>(most)) & ~(round_size(most) - 1);
  taken.last = pieces.front().first - 1;
  return taken;
}

Range take_back_end(std::deque<Range>& pieces, Count most) {
  Range taken = pieces.back();
  if (taken.size() <= most) {
    pieces.pop_back();
    return taken;
  }
  pieces.back().last = (taken.last - static_cast<u64>(most)) | (round_size(most) - 1);
  taken.first = pieces.back().last + 1;
  return taken;
}

}  // namespace

Territories::Territories(const std::vector<Range>& to_do, Eligibility eligibility, TileScale scale)
    : eligibility_(std::move(eligibility)), scale_(scale) {
  for (const Range range : to_do)
    std::ranges::copy(eligibility_.pieces_of(range), std::back_inserter(unclaimed_));
  total_ = unleased_ = size_of(unclaimed_);
}

void Territories::set_workforce(Workforce workforce) {
  workforce_ = std::move(workforce);
  free_territories(workforce_.hosts);
  judge_size();
  if (can_finish_ && territories_.empty()) return_begun_tiles();
}

// A stopped run leaves each host's tile half done. The same host finishes it, if it is here again.
void Territories::return_begun_tiles() {
  const u64 mask = low_mask(scale_.job_level(total_));
  for (const Range piece : std::exchange(unclaimed_, {})) {
    const Range tile{piece.first & ~mask, piece.first | mask};
    const HostSet hosts = eligibility_.hosts_in(tile);
    if (eligibility_.was_run(piece) || hosts.size() != 1 || !workforce_.hosts.contains(hosts)) {
      unclaimed_.push_back(piece);
      continue;
    }
    territories_[*hosts.begin()].pieces.push_back({piece.first, std::min(piece.last, tile.last)});
    if (piece.last > tile.last) unclaimed_.push_back({tile.last + 1, piece.last});
  }
}

void Territories::note_progress(Count finished, Seconds elapsed) {
  finished_ = finished;
  elapsed_ = elapsed;
  judge_size();
}

void Territories::judge_size() {
  const double rate = elapsed_ < kWarmUp ? workforce_.guessed_rate
                                         : static_cast<double>(finished_) / elapsed_.count();
  // The bar is lower for a change of mind, so that a job near it does not swing to and fro.
  const Seconds allowed = can_finish_ ? kYear : kYear / 2;
  const bool can_finish = static_cast<double>(total_ - finished_) <= rate * allowed.count();
  if (can_finish_ && !can_finish) free_territories({});
  can_finish_ = can_finish;
}

void Territories::free_territories(const HostSet& except) {
  std::vector<Range> freed;
  for (auto& [host, territory] : territories_) {
    if (!except.contains(host))
      std::ranges::copy(std::exchange(territory.pieces, {}), std::back_inserter(freed));
  }
  std::ranges::sort(freed, {}, &Range::first);
  unclaimed_.insert(unclaimed_.begin(), freed.begin(), freed.end());
}

std::vector<Range> Territories::lease(Host host, Count wanted) {
  if (!workforce_.hosts.contains(host)) return {};
  Territory& own = territories_[host];
  own.lease_wanted = wanted = std::max<Count>(wanted, 1);
  // Leases shrink near the end, so that no rank is left alone with a large one.
  const Count size = std::clamp(unleased_ / (2 * Count{workforce_.ranks}), wanted / 16 + 1, wanted);

  std::vector<Range> lease;
  for (Count taken = 0; 2 * taken < size;) {
    if (own.pieces.empty() && !claim(host, own, size) && !(lease.empty() && steal(host, own)))
      break;
    const Range piece = lease.emplace_back(take_front(own.pieces, size - taken));
    taken += piece.size();
    unleased_ -= piece.size();
  }
  return lease;
}

bool Territories::claim(Host host, Territory& own, Count wanted) {
  const auto allowed = [&](Range piece) {
    return eligibility_.allows(host, piece, workforce_.hosts);
  };
  auto next = std::ranges::find_if(unclaimed_, allowed);
  if (next == unclaimed_.end()) return false;

  // A job that can finish is shared out in the tiles that it will end with. In a huge one those lie
  // so far apart that only one host would add to the verified prefix, so it uses its present tiles.
  const u64 mask =
      low_mask(scale_.job_level(can_finish_ ? total_ : finished_)) | (round_size(wanted) - 1);
  Range land{next->first & ~mask, next->first | mask};
  if (eligibility_.was_run(*next)) land.last = std::max(land.last, next->last);
  while (next != unclaimed_.end() && land.contains(next->first) && allowed(*next)) {
    own.pieces.push_back({next->first, std::min(next->last, land.last)});
    if (next->last > land.last) {
      next->first = land.last + 1;
      break;
    }
    next = unclaimed_.erase(next);
  }
  return true;
}

bool Territories::steal(Host host, Territory& own) {
  if (elapsed_ < kWarmUp) return false;
  Pieces* largest = nullptr;
  Count most = 0;
  for (auto& [owner, territory] : territories_) {
    // What its owner finishes in a second or two is not worth the ragged tiles at a cut.
    const Count size = size_of(territory.pieces);
    if (size <= std::max(most, 2 * territory.lease_wanted + 1)) continue;
    // A result of two hosts together is a weaker vote, as it tells nothing of either if it loses.
    const Range last = territory.pieces.back();
    if (eligibility_.is_disputed(last) || !eligibility_.allows(host, last, workforce_.hosts))
      continue;
    largest = &territory.pieces;
    most = size;
  }
  if (largest != nullptr) own.pieces.push_back(take_back_end(*largest, most / 2));
  return largest != nullptr;
}

void Territories::take_back(Host host, const RangeSet& indices) {
  Pieces& own = territories_[host].pieces;
  for (const Range range : indices.ranges() | std::views::reverse) {
    const std::vector<Range> pieces = eligibility_.pieces_of(range);
    own.insert(own.begin(), pieces.begin(), pieces.end());
  }
  unleased_ += indices.count();
  free_territories(workforce_.hosts);
}

void Territories::strike_out(const RangeSet& indices) {
  const auto strike_from = [&](Pieces& pieces) {
    for (const Range piece : std::exchange(pieces, {})) {
      const RangeSet rest = RangeSet(piece).without(indices);
      std::ranges::copy(rest.ranges(), std::back_inserter(pieces));
      unleased_ -= piece.size() - rest.count();
    }
  };
  strike_from(unclaimed_);
  for (auto& [host, territory] : territories_) strike_from(territory.pieces);
}

}  // namespace everyn::mpi
