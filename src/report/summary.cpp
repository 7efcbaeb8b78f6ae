#include "report/summary.hpp"

#include <ranges>

#include "text/text.hpp"
#include "ledger/history.hpp"

namespace everyn {
namespace {

Scope scope_for(const Summary& summary) {
  const InputSpec& inputs = summary.job.inputs;
  const bool whole_spread =
      inputs.kind == InputKind::spread && summary.checked == inputs.indices.size();
  if (!summary.counts_in_n() && !whole_spread) {
    // One move deep, a sample does not settle even the N that it tried.
    return summary.job.claim.scope_rule == ScopeRule::any_range ? Scope::sample : Scope::consistency;
  }
  return scope_of(summary.job.claim, summary.range().value_or(inputs.range));
}

void list_mismatches(Summary& summary, const MismatchList& kept, std::size_t max_listed) {
  if (!summary.indices || summary.tally.mismatches == 0) return;
  for (const Mismatch& mismatch : kept.items()) {
    if (summary.mismatches.size() == max_listed) return;
    if (!summary.counts_in_n() || summary.indices->contains(mismatch.n))
      summary.mismatches.push_back(mismatch);
  }
  if (kept.full() &&
      summary.mismatches.size() < std::min<Count>(max_listed, summary.tally.mismatches)) {
    summary.notes.push_back(fmt::format(
        "The ledger lists only the {} smallest mismatches of the job.", kept.capacity()));
  }
}

}  // namespace

Verdict Summary::verdict() const {
  if (!error.empty()) return Verdict::error;
  if (tally.mismatches > 0) return Verdict::fails;
  return gaps.empty() && !undecided ? Verdict::holds : Verdict::incomplete;
}

ExitCode Summary::exit_code() const {
  constexpr std::array kCodes{ExitCode::holds, ExitCode::fails, ExitCode::incomplete,
                              ExitCode::error};
  return kCodes[static_cast<std::size_t>(verdict())];
}

std::optional<Range> Summary::verified_prefix() const {
  if (!indices || !counts_in_n()) return std::nullopt;
  Count end = gaps.empty() ? Count{indices->last} + 1 : gaps.ranges().front().first;
  if (tally.mismatches > 0) {
    // Without the smallest mismatch, no prefix is known to be clean.
    if (mismatches.empty()) return std::nullopt;
    end = std::min<Count>(end, mismatches.front().n);
  }
  if (end == indices->first) return std::nullopt;
  const Range prefix{indices->first, static_cast<u64>(end - 1)};
  return scope_of(job.claim, prefix) == Scope::exhaustive ? std::optional{prefix} : std::nullopt;
}

double Summary::rate() const {
  if (legs.empty())
    return seconds > Seconds::zero() ? static_cast<double>(checked) / seconds.count() : 0;
  Leg all;
  for (const Leg& leg : legs) {
    all.checked += leg.checked;
    all.seconds += leg.seconds;
  }
  return all.rate();
}

std::optional<Seconds> Summary::time_left() const {
  for (const Leg& leg : legs | std::views::reverse) {
    if (leg.rate() > 0) return Seconds(static_cast<double>(gaps.count()) / leg.rate());
  }
  return std::nullopt;
}

RangeSet Summary::unfinished_shards() const {
  return shards == 0 ? RangeSet() : shards_holding(gaps, job.inputs.indices, shards);
}

Summary summarise(const Ledger& ledger, std::size_t max_listed) {
  Summary summary{.job = ledger.job, .indices = ledger.job.inputs.indices, .legs = ledger.legs};
  if (ledger.part) {
    summary.shard = ledger.part->shard;
    summary.indices = ledger.part->indices;
  } else {
    summary.shards = ledger.shards;
  }
  if (summary.indices) {
    // A tally cannot be split, so earlier work that straddles a shard's end is reported with it.
    const Range indices = ledger.coverage.widened(*summary.indices);
    summary.indices = indices;
    summary.gaps = RangeSet(indices).without(ledger.coverage.covered());
    summary.checked = indices.size() - summary.gaps.count();
    summary.tally = ledger.coverage.tally(indices);
    summary.double_checked = double_checked(ledger.legs).within(RangeSet(indices)).count();
  }
  summary.scope = scope_for(summary);
  list_mismatches(summary, ledger.coverage.mismatches(), max_listed);
  for (const Leg& leg : ledger.legs) summary.seconds += leg.seconds;
  if (!ledger.legs.empty()) {
    const Leg& last = ledger.legs.back();
    summary.threads = last.threads;
    summary.kernel = last.kernel;
    summary.origin = last.origin;
  }
  return summary;
}

}  // namespace everyn
