#include "ledger/version1.hpp"

#include "ledger/fields.hpp"
#include "ledger/history.hpp"
#include "ledger/records.hpp"

namespace everyn {
namespace {

// Version 1 had one game's players built into its format.
Job read_old_job(Json record) {
  if (record.at("value_format") == "winner") {
    record["value_format"] = name_of(ValueFormat::number);
    record["value_names"] = Json::array({"Richard", "Louise"});
  }
  return read_job(record);
}

// It had the heap games' two annotations built in as well.
Mismatch read_old_mismatch(const Json& record, const InputSpec& inputs) {
  Mismatch mismatch = read_mismatch(record, inputs);
  std::vector<std::string> heaps;
  for (const Json& heap : record.at("position"))
    heaps.push_back(std::to_string(stored::number_in(heap)));
  if (!heaps.empty()) {
    mismatch.annotations.push_back(
        {"position", heaps, true, fmt::format("heaps ({})", joined(heaps, ", "))});
  }
  if (const auto solved = stored::optional_number(record, "solved")) {
    mismatch.annotations.push_back(
        {"solved", {std::to_string(*solved)}, false, fmt::format("the true value is {}", *solved)});
  }
  return mismatch;
}

Tile read_block(std::string_view text, const Job& job) {
  const auto fields = split(text, ' ');
  const std::size_t totals = job.claim.totals.size();
  stored::require(fields.size() == 4 + totals, "a block has the wrong number of fields");
  const Range range{stored::number(fields[0]), stored::number(fields[1])};
  stored::require(range.first <= range.last && Block::starting(range).range() == range &&
                      job.inputs.indices.contains(range),
                  "a block is not an aligned part of the job");
  Tile tile{.indices = range};
  tile.tally.mismatches = stored::count(fields[2]);
  stored::require(tile.tally.mismatches <= range.size(), "a block has more mismatches than values");
  tile.tally.failing.known = tile.tally.mismatches == 0;
  tile.tally.digest = Digest(stored::hexadecimal(fields[3]));
  for (std::size_t i = 0; i < totals; ++i) tile.tally.totals[i] = stored::count(fields[4 + i]);
  return tile;
}

std::span<Tile> tiles_from(u64 index, std::vector<Tile>& tiles) {
  return {std::ranges::partition_point(tiles,
                                       [&](const Tile& tile) { return tile.indices.last < index; }),
          tiles.end()};
}

void credit_legs(const std::vector<Leg>& legs, std::vector<Tile>& tiles) {
  for (const Leg& leg : legs) {
    const Host host(leg.origin.host);
    for (const Range range : leg.indices.ranges()) {
      for (Tile& tile : tiles_from(range.first, tiles)) {
        const auto common = intersection(range, tile.indices);
        if (!common) break;
        tile.hosts.add(host);
        tile.legs += LegChecksum::of(leg.id).times(common->size());
      }
    }
  }
  for (Tile& tile : tiles) {
    if (tile.hosts.empty()) tile.hosts.add(Host(kSeveralHosts));
  }
}

// The list holds the job's smallest mismatches, so a block's first on it is the block's smallest.
void describe_failures(Tile& tile, std::span<const Mismatch> listed) {
  if (listed.empty()) return;
  stored::require(listed.size() <= tile.tally.mismatches,
                  "it lists more mismatches than it counts");
  tile.first = std::make_shared<Mismatch>(listed.front());
  if (listed.size() < tile.tally.mismatches) return;
  Tally recount;
  for (const Mismatch& mismatch : listed) recount.count_mismatch(mismatch.n);
  tile.tally.failing = recount.failing;
}

void place_mismatches(std::span<const Mismatch> listed, std::vector<Tile>& tiles, Ledger& ledger) {
  std::vector<Tile*> failing;
  Count counted = 0;
  for (Tile& tile : tiles) {
    if (tile.tally.mismatches > 0) failing.push_back(&tile);
    counted += tile.tally.mismatches;
  }
  stored::require(listed.size() <= counted, "it lists more mismatches than it counts");

  // Only in a range does an N say which block it came from, unless only one block has any.
  const bool by_n = ledger.job.inputs.kind == InputKind::range;
  if (!by_n && failing.size() > 1) {
    for (const Mismatch& mismatch : listed) ledger.coverage.add(ListedMismatch{mismatch});
    return;
  }
  for (Tile* tile : failing) {
    const auto end = std::ranges::partition_point(listed, [&](const Mismatch& mismatch) {
      return !by_n || tile->indices.contains(mismatch.n);
    });
    const std::span<const Mismatch> own(listed.begin(), end);
    listed = listed.subspan(own.size());
    describe_failures(*tile, own);
    for (const Mismatch& mismatch : own)
      ledger.coverage.add(
          ListedMismatch{mismatch, by_n ? mismatch.n : tile->indices.first, tile->hosts});
  }
  stored::require(listed.empty(), "it lists a mismatch that no block counts");
}

}  // namespace

Ledger read_version1(std::span<const Record> records) {
  Ledger ledger{.job = read_old_job(stored::record(records[0].value))};
  read_state(stored::record(records[1].value), ledger);
  MismatchList listed(ledger.coverage.list_capacity());
  std::vector<Tile> tiles;
  for (const auto& [name, value] : records.subspan(2)) {
    if (name == "block") {
      Tile tile = read_block(value, ledger.job);
      stored::require(tiles.empty() || tiles.back().indices.last < tile.indices.first,
                      "its blocks do not ascend");
      tiles.push_back(std::move(tile));
    } else if (name == "leg") {
      ledger.legs.push_back(read_leg(stored::record(value)));
    } else {
      stored::require(name == "mismatch", "it holds an unknown record");
      listed.add(read_old_mismatch(stored::record(value), ledger.job.inputs));
    }
  }
  credit_legs(ledger.legs, tiles);
  place_mismatches(listed.items(), tiles, ledger);
  for (Tile& tile : tiles) ledger.coverage.add(std::move(tile));

  // Its legs overlapped only where they had been compared. A folded one may hold a copy of any.
  std::vector<Leg> single = ledger.legs;
  std::erase_if(single, [](const Leg& leg) { return leg.runs > 1; });
  ledger.coverage.note_double_checked(run_twice(single).within(ledger.coverage.covered()));
  return ledger;
}

}  // namespace everyn
