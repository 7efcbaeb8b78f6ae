// Ledgers made without playing anything, so that tests and benchmarks can have jobs of any size,
// on any number of hosts, some of them faulty.
#pragma once

#include "claim/checker.hpp"
#include "inputs/inputs.hpp"
#include "ledger/history.hpp"
#include "ledger/join.hpp"

namespace everyn::test {

/// How a host's results differ from the truth.
struct Spoiling {
  RangeSet wrong_sums{};  ///< It gets a wrong value at each of these N, and sees no mismatch.
  std::vector<u64> mismatches{};  ///< It sees a mismatch at each of these N.
};

inline Job made_up_job(Range range) {
  return {ClaimInfo{.name = "made-up", .domain = {0, kMaxU64}, .totals = {"moves", "wins"}},
          Inputs::range(range).spec()};
}

/// Adds one leg's work on `parts` to the ledger, without consolidating it.
inline void add_leg(Ledger& ledger, const RangeSet& parts, const std::string& host,
                    const Spoiling& spoiling = {}, unsigned most_level = 64) {
  Leg& leg = ledger.legs.emplace_back(start_leg("avx2", 128));
  leg.origin.host = host;
  leg.indices = parts;
  leg.checked = parts.count();
  leg.seconds = Seconds(1);
  leg.stopped_by = "finished";
  Coverage coverage;
  const unsigned level = std::min(level_for_tiles(ledger.job.inputs.indices.size()), most_level);
  for (const Range part : parts.ranges()) {
    for_each_block(part, level, [&](Block block) {
      const Range range = block.range();
      Findings findings(kDefaultListed);
      const Count wrong = spoiling.wrong_sums.within(RangeSet(range)).count();
      findings.tally.totals = {32 * range.size(), range.size()};
      findings.tally.digest = Digest::repeated(kGolden, range.size() + wrong);
      for (const u64 n : spoiling.mismatches) {
        if (range.contains(n)) findings.wrong(n, 0, 1);
      }
      findings.listed.locate([](u64 n) { return n; });
      coverage.add(block, findings.tally, findings.listed);
    });
  }
  coverage.credit_to(Host(host), leg.id);
  ledger.coverage.add(std::move(coverage));
}

inline Ledger made_up_ledger(Range job, Range part, const std::string& host,
                             const Spoiling& spoiling = {}) {
  Ledger ledger{.job = made_up_job(job)};
  add_leg(ledger, RangeSet(part), host, spoiling);
  return ledger;
}

inline Ledger join_all(std::vector<Ledger> ledgers) {
  LedgerJoin join;
  for (Ledger& ledger : ledgers) join.add("made-up", std::move(ledger));
  return join.finish();
}

}  // namespace everyn::test
