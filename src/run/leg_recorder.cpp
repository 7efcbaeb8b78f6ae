#include "run/leg_recorder.hpp"

#include "ledger/history.hpp"

namespace everyn {
namespace {

// A second run of a tile can be compared with the first only if it ends where that does.
Cuts cuts_for(const Plan& plan) {
  const RangeSet run_before = plan.ledger.coverage.covered();
  std::vector<Range> again = plan.to_do;
  std::erase_if(again, [&](Range range) { return !run_before.overlaps(range); });
  return Cuts(again);
}

}  // namespace

LegRecorder::LegRecorder(const Plan& plan)
    : plan_(plan),
      rules_{
          .level = [this](Count own) { return plan_.driver.scale.host_level(leg_.checked, own); },
          .cuts = cuts_for(plan),
          .fills_between_cuts = true},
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
    if (fresh.contains(tile.indices.first)) mismatches_ += tile.tally.mismatches;
    if (tile.first)
      smallest_failing_ = std::min(tile.first->n, smallest_failing_.value_or(kMaxU64));
  }
  harvest.finished.credit_to(Host(host), leg_.id);
  coverage_.add(std::move(harvest.finished));
  if (coverage_.tiles().size() > 2 * (tiles_after_merge_ + kMaxTiles)) merge_own_tiles();
}

void LegRecorder::record_fault(HostFault fault) {
  if (plan_.work.claim->info().runs_elsewhere) fault.core.reset();
  faults_.insert(std::move(fault));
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
  coverage_.merge(rules_);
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
