#include "run/leg_recorder.hpp"

#include "coverage/consensus.hpp"
#include "ledger/history.hpp"

namespace everyn {

LegRecorder::LegRecorder(const Plan& plan)
    : plan_(plan),
      blocks_run_again_(plan.blocks_run_again()),
      leg_(start_leg(plan.work.claim->kernel(), 0)),
      coverage_(plan.driver.listed) {
  if (plan.ledger.part) leg_.shard = plan.ledger.part->shard;
}

void LegRecorder::record(const std::string& host, Harvest harvest) {
  remarks_.insert(harvest.remarks.begin(), harvest.remarks.end());
  if (harvest.finished.tiles().empty()) return;
  // Work that two hosts were given counts for the leg once, and for the first to finish it.
  const RangeSet covered = harvest.finished.covered();
  const RangeSet fresh = covered.without(leg_.indices);
  leg_.indices.add(fresh);
  leg_.checked += fresh.count();
  teams_[host].work.checked += fresh.count();
  for (const Tile& tile : harvest.finished.tiles()) {
    if (fresh.contains(tile.block.first)) mismatches_ += tile.tally.mismatches;
  }
  harvest.finished.credit_to(Host(host), leg_.id);
  for (const Tile& tile : harvest.finished.tiles()) {
    if (given_twice_.overlaps(tile.block.range())) blocks_given_twice_.push_back(tile);
  }
  if (fresh != covered) compare_repeats(covered.without(fresh));
  coverage_.add(std::move(harvest.finished));
  if (coverage_.tiles().size() > 2 * (tiles_after_merge_ + kMaxTiles)) merge_own_tiles();
}

// Blocks that disagree join the leg's tiles, where they make a dispute like any other.
void LegRecorder::compare_repeats(const RangeSet& repeated) {
  RangeSet stretches;
  for (const Range range : given_twice_.ranges()) {
    if (repeated.overlaps(range)) stretches.add(range);
  }
  Coverage runs;
  for (const Tile& tile : blocks_given_twice_) {
    if (stretches.overlaps(tile.block.range())) runs.add(tile);
  }
  runs.consolidate(level_for_tiles(plan_.ledger.job.inputs.indices.size()));
  const Consensus consensus(runs);
  for (const Dispute& dispute : consensus.disputes()) {
    for (const Tile& tile : runs.tiles()) {
      if (tile.block.range() == dispute.indices) coverage_.add(tile);
    }
  }
}

void LegRecorder::record_fault(const std::string& host, const std::string& message,
                               bool from_outside) {
  faults_.insert(
      {.time = utc_now(), .host = host, .message = message, .from_outside = from_outside});
}

void LegRecorder::add_threads(const std::string& host, const std::string& cpu,
                              const std::string& kernel, unsigned threads) {
  Team& team = teams_[host];
  team.work.cpu = cpu;
  team.work.kernel = kernel;
  team.threads += threads;
  leg_.threads += threads;
}

void LegRecorder::note_time(Seconds elapsed, std::optional<Seconds> cpu_seconds) {
  leg_.cpu_seconds = cpu_seconds;
  leg_.seconds = elapsed;
  note_progress(leg_);
}

void LegRecorder::merge_own_tiles() {
  coverage_.consolidate(tile_level(plan_.ledger.job.inputs.indices.size(),
                                   plan_.driver.covered_before + leg_.checked, plan_.driver.shards),
                        {}, blocks_run_again_);
  tiles_after_merge_ = coverage_.tiles().size();
}

Ledger LegRecorder::ledger() {
  merge_own_tiles();
  Ledger ledger = plan_.ledger;
  if (ClaimInfo& claim = ledger.job.claim; claim.revision.empty())
    add_late_code(claim.code, plan_.work.claim->loaded_code());
  ledger.coverage.add(coverage_);
  ledger.faults.insert(faults_.begin(), faults_.end());
  ledger.remarks.insert(remarks_.begin(), remarks_.end());
  if (ledger.recheck) {
    ledger.recheck->left = ledger.recheck->left.without(leg_.indices);
    if (ledger.recheck->left.empty()) ledger.recheck.reset();
  }

  Leg& leg = ledger.legs.emplace_back(leg_);
  leg.ended = utc_now();
  if (teams_.size() > 1 || (teams_.size() == 1 && !teams_.contains(leg.origin.host))) {
    for (const auto& [host, team] : teams_) {
      HostWork& work = leg.hosts.emplace_back(team.work);
      work.host = host;
      work.seconds = leg.seconds;
      work.thread_seconds = leg.seconds * team.threads;
    }
  }
  ledger.consolidate();
  return ledger;
}

}  // namespace everyn
