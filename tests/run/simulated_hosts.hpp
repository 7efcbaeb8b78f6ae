// Hosts that do a plan's work without playing anything. One of them may be bad. The truth is known
// here in closed form, apart from all that a ledger does.
#pragma once

#include "ledger/format.hpp"
#include "os/fingerprint.hpp"
#include "run/leg_recorder.hpp"
#include "support/made_up_work.hpp"

namespace everyn::test {

class Chance {
 public:
  explicit Chance(u64 seed) : state_(mix(seed)) {}

  u64 in(u64 first, u64 last) { return first + mix(++state_) % (last - first + 1); }
  bool one_in(u64 odds) { return in(1, odds) == 1; }

  std::set<u64> values(Range range, u64 most) {
    std::set<u64> chosen;
    for (u64 count = in(0, most); count > 0; --count) chosen.insert(in(range.first, range.last));
    return chosen;
  }

 private:
  u64 state_;
};

/// What a host gets.
struct View {
  std::set<u64> mismatches{};
  std::set<u64> wrong_values{};

  [[nodiscard]] Findings of(Range range) const {
    Findings findings(kDefaultListed);
    u128 sum = (u128{range.first} + range.last) * range.size() / 2;
    for (const u64 n : wrong_values) sum += range.contains(n) ? 1 : 0;
    findings.tally.totals = {sum, range.size()};
    findings.tally.digest = Digest::repeated(kGolden, sum);
    for (const u64 n : mismatches) {
      if (range.contains(n)) findings.wrong(n, 0, 1);
    }
    findings.listed.locate([](u64 n) { return n; });
    return findings;
  }
};

class SimulatedClaim final : public Claim {
 public:
  SimulatedClaim() : Claim(made_up_job({}).claim) {}
  [[nodiscard]] std::unique_ptr<Worker> worker(const Inputs& /*inputs*/) const override {
    return nullptr;
  }
};

inline Ledger saved_and_read(const Ledger& ledger) { return parse_ledger(ledger_text(ledger), ""); }

/// Does the `work`, which is a part of the plan's, as the leg of a sweep would.
inline Ledger run_plan(const Plan& plan, const std::vector<Range>& work, const std::string& host,
                       const View& view) {
  LegRecorder leg(plan);
  leg.add_threads(host, "cpu", "kernel", 1);
  for (const Range range : work) {
    Coverage finished;
    for_each_block(range, plan.driver.scale.host_level(leg.checked(), leg.checked()),
                   [&](Block block) {
                     const Findings findings = view.of(block.range());
                     finished.add(block, findings.tally, findings.listed);
                   });
    leg.record(host, {std::move(finished)});
  }
  leg.end("finished");
  return saved_and_read(leg.ledger());
}

struct OldLeg {
  std::string host;
  Range indices;
  const View* view;
};

/// A ledger of version 1 or 2, whose blocks have merged up to `level` whoever worked on them. The
/// legs follow each other without a gap.
inline Ledger old_ledger(unsigned version, Range job, const std::vector<OldLeg>& legs,
                         unsigned level) {
  Ledger ledger{.job = made_up_job(job)};
  for (const OldLeg& old : legs) {
    Leg& leg = ledger.legs.emplace_back(start_leg("kernel", 1));
    leg.origin.host = old.host;
    leg.indices = RangeSet(old.indices);
    leg.stopped_by = "finished";
  }
  std::string blocks;
  std::string listed;
  for_each_block({legs.front().indices.first, legs.back().indices.last}, level, [&](Block block) {
    Tile tile{.indices = block.range()};
    for (std::size_t i = 0; i < legs.size(); ++i) {
      const auto part = intersection(legs[i].indices, tile.indices);
      if (!part) continue;
      const Findings findings = legs[i].view->of(*part);
      tile.tally += findings.tally;
      tile.hosts.add(Host(legs[i].host));
      tile.legs += LegChecksum::of(ledger.legs[i].id).times(part->size());
      for (const Mismatch& mismatch : findings.listed.items()) {
        if (!tile.first) tile.first = std::make_shared<Mismatch>(mismatch);
        if (version == 2) ledger.coverage.add({mismatch, mismatch.n, HostSet(Host(legs[i].host))});
        listed += fmt::format(R"(mismatch {{"n":"{}","expected":"0","actual":"1","position":[]}})"
                              "\n",
                              mismatch.n);
      }
    }
    blocks += fmt::format("block {} {} {} {:x} {} {}\n", tile.indices.first, tile.indices.last,
                          tile.tally.mismatches, tile.tally.digest.value(), tile.tally.totals[0],
                          tile.tally.totals[1]);
    if (version == 2) ledger.coverage.add(std::move(tile));
  });
  std::string text = ledger_text(ledger);
  text = text.substr(0, text.find(version == 1 ? "\nhosts " : "\nchecksum ") + 1);
  text.replace(kLedgerMagic.size(), 1, std::to_string(version));
  // A full list leaves the other mismatches without a place.
  if (version == 1)
    text += blocks + (level % 3 == 0 ? listed.substr(0, listed.find('\n') + 1) : listed);
  return parse_ledger(text + "checksum " + fingerprint(text) + "\n", "");
}

}  // namespace everyn::test
