#include "ledger/join.hpp"

#include "base/contract.hpp"
#include "ledger/history.hpp"
#include "text/text.hpp"

namespace everyn {

void LedgerJoin::add(const std::string& name, Ledger ledger) {
  HostSet hosts;
  for (const Tile& tile : ledger.coverage.tiles()) hosts.add(tile.hosts);
  sources_.push_back({name, ledger.job.inputs.range, ledger.coverage.covered(), std::move(hosts)});
  if (ledger.shards != 0) cuts_.insert(ledger.shards);
  if (!whole_) {
    whole_ = std::move(ledger);
    whole_->part.reset();
    return;
  }
  Job& job = whole_->job;
  if (job.inputs.kind == InputKind::range && ledger.job.inputs.kind == InputKind::range) {
    const Range a = job.inputs.range;
    const Range b = ledger.job.inputs.range;
    job.inputs.range = job.inputs.indices = {std::min(a.first, b.first), std::max(a.last, b.last)};
    ledger.job.inputs = job.inputs;
  }
  if (const auto found = difference(ledger.job, job)) {
    throw BadInput("{} and {} hold different jobs: the first has {}; name the ledgers of one job",
                   quote(name), quote(sources_.front().name), *found);
  }
  // A version 1 ledger does not know this.
  job.claim.input_bits = std::min(job.claim.input_bits, ledger.job.claim.input_bits);
  add_late_code(job.claim.code, ledger.job.claim.code);

  whole_->coverage.add(std::move(ledger.coverage));
  std::ranges::move(ledger.legs, std::back_inserter(whole_->legs));
  if (ledger.recheck) {
    if (!whole_->recheck) whole_->recheck = ledger.recheck;
    whole_->recheck->left.add(ledger.recheck->left);
  }
  whole_->faults.merge(ledger.faults);
  whole_->remarks.merge(ledger.remarks);
  whole_->unknown_records.merge(ledger.unknown_records);

  // Memory must not grow with the number of ledgers.
  constexpr std::size_t kTilesInHand = 300'000;
  if (whole_->coverage.tiles().size() < 3 * tiles_when_consolidated_ / 2 + kTilesInHand) return;
  whole_->legs = join_legs(std::move(whole_->legs));
  whole_->consolidate();
  tiles_when_consolidated_ = whole_->coverage.tiles().size();
}

Ledger LedgerJoin::finish() {
  if (!whole_) break_contract("there is a ledger to join");
  Ledger whole = std::move(*whole_);
  std::vector<Range> ranges;
  for (const Source& source : sources_) ranges.push_back(source.range);
  const RangeSet holes = RangeSet(whole.job.inputs.range).without(RangeSet::of(ranges));
  if (!holes.empty()) {
    throw BadInput(
        "the ledgers hold different jobs: their ranges leave out {}; name the ledgers of one job, "
        "or of ranges that touch",
        range_text(holes.ranges().front()));
  }
  const bool one_range = std::ranges::count(ranges, whole.job.inputs.range) == std::ssize(ranges);
  whole.shards = one_range && cuts_.size() == 1 ? *cuts_.begin() : 0;
  whole.legs = join_legs(std::move(whole.legs));
  if (whole.recheck && sources_.size() > 1) {
    // An old copy may still ask for what a newer one has done.
    whole.recheck->left = whole.recheck->left.without(run_twice(whole.legs));
    if (whole.recheck->left.empty()) whole.recheck.reset();
  }
  whole.consolidate();
  return whole;
}

}  // namespace everyn
