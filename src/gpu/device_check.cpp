#include "gpu/device_check.hpp"

#include "gpu/launcher.hpp"

namespace everyn::gpu {
namespace {

// What the plain simulator finds if the lowest bit of the closed form is flipped in those lanes.
Tally plain_tally(Checker& auditor, Range values, std::uint32_t flipped_lanes) {
  Tally tally;
  for_each_value(values, [&](u64 n) {
    Findings one(1);
    auditor.check(Range{n, n}, one, StopToken());
    if ((flipped_lanes >> (n % 32) & 1U) != 0) {
      const bool was_wrong = std::exchange(one.tally.mismatches, 0) > 0;
      const Mismatch* const old = was_wrong ? &one.listed.items().front() : nullptr;
      one.tally.failing = {};
      if (!was_wrong || (old->expected.value_or(0) ^ old->actual.value_or(0)) != 1)
        one.tally.count_mismatch(n);
    }
    tally += one.tally;
  });
  return tally;
}

}  // namespace

std::size_t check_device(std::shared_ptr<Device> device, const AuditedClaim& on_cpu) {
  constexpr std::array<Range, 4> kRanges{{{1, 3},
                                          {kGolden & ~low_mask(11), kGolden | low_mask(11)},
                                          {low_mask(63) - 255, low_mask(63) + 256},
                                          {kMaxU64 - 287, kMaxU64}}};
  Launcher launcher(std::move(device), on_cpu.info().totals.size());
  launcher.allow_for_compiling();
  const auto auditor = on_cpu.auditor();
  const auto check = [&](const Stretch& stretch, bool counts, std::uint32_t flipped_lanes) {
    Launch launch = stretch.launch;
    launch.counts_mismatches = counts;
    launch.flipped_lanes = flipped_lanes;
    const std::vector<ChunkResult> results = launcher.run(launch, StopToken());
    for (u64 chunk = 0; chunk < results.size(); ++chunk) {
      const Tally found = launcher.tally_of(results[chunk]);
      const Tally right = plain_tally(*auditor, stretch.chunk(chunk), flipped_lanes);
      const auto outline = [](const Tally& t) {
        return std::tuple(t.totals, t.digest, t.mismatches > 0);
      };
      if (counts ? found == right : outline(found) == outline(right)) continue;
      launcher.blame(fmt::format("the self-check failed on {}..{}{}", stretch.chunk(chunk).first,
                                 stretch.chunk(chunk).last,
                                 flipped_lanes != 0 ? ", with a wrong closed form" : ""));
    }
  };
  for (const Range range : kRanges) {
    for (const Stretch& stretch :
         launcher.stretches_of(Inputs::range(range), range, 64, kPageBits)) {
      for (const bool counts : {false, true}) {
        for (const std::uint32_t flipped_lanes : {0U, 0x80000002U})
          check(stretch, counts, flipped_lanes);
      }
    }
  }
  return kRanges.size();
}

}  // namespace everyn::gpu
