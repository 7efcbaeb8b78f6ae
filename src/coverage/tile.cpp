#include "coverage/tile.hpp"

#include "base/contract.hpp"

namespace everyn {

LegChecksum LegChecksum::of(std::string_view leg_id) {
  u64 mark = 0;
  for (const char c : leg_id) mark = mix(mark + static_cast<unsigned char>(c));
  return LegChecksum(mark);
}

void Tile::absorb(const Tile& sibling) {
  ensure(block != sibling.block && block.parent() == sibling.block.parent(),
         "only sibling blocks merge");
  const bool first_is_known =
      (first || tally.mismatches == 0) && (sibling.first || sibling.tally.mismatches == 0);
  if (!first_is_known) {
    first = nullptr;
  } else if (sibling.first && (!first || sibling.first->n < first->n)) {
    first = sibling.first;
  }
  block = block.parent();
  tally += sibling.tally;
  hosts.add(sibling.hosts);
  legs += sibling.legs;
}

bool unanimous(Runs runs) {
  // Every pair, because a tile that knows little agrees with two that differ from each other.
  for (std::size_t i = 1; i < runs.size(); ++i) {
    const auto agrees = [&](const Tile* earlier) { return earlier->agrees_with(*runs[i]); };
    if (!std::ranges::all_of(runs.first(i), agrees)) return false;
  }
  return true;
}

std::size_t independent_runs(Runs runs) {
  std::vector<const Tile*> fewest_hosts_first(runs.begin(), runs.end());
  std::ranges::stable_sort(fewest_hosts_first, {}, [](const Tile* t) { return t->hosts.size(); });
  HostSet counted;
  std::size_t count = 0;
  for (const Tile* run : fewest_hosts_first) {
    if (count > 0 && !run->hosts.independent_of(counted)) continue;
    counted.add(run->hosts);
    ++count;
  }
  return count;
}

}  // namespace everyn
