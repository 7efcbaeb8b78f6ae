#include "gpu/launcher.hpp"

#include <atomic>

#include "base/errors.hpp"

namespace everyn::gpu {
namespace {

// Long spans cost least to start and to add up, but a short launch must still fill the device.
unsigned span_bits_for(Count values, u64 wanted_threads) {
  constexpr unsigned kShortest = 10;
  unsigned bits = kPageBits;
  while (bits > kShortest && values >> bits < wanted_threads) --bits;
  return bits;
}

bool is_plausible(const ChunkResult& result, const Launch& launch) {
  return result.ticket == launch.ticket && result.played == u64{1} << launch.chunk_bits &&
         result.louise_wins <= result.played && result.louise_wins <= result.sum &&
         result.sum <= 63 * result.played && result.mismatches <= result.played;
}

}  // namespace

std::vector<Stretch> Launcher::stretches_of(const Inputs& inputs, Range indices, unsigned level,
                                            unsigned most_chunk_bits) const {
  const unsigned longest_span = span_bits_for(indices.size(), device_->wanted_threads());
  const Range job = inputs.spec().indices;
  // A walk ends at a page that the job has only a part of.
  const auto is_whole_page = [&](u64 index) {
    return job.contains(Block{index & ~low_mask(kPageBits), kPageBits}.range());
  };
  const auto goes_on = [&](const Stretch& stretch, Block block, u64 chunks) {
    return stretch.block_bits == block.level && stretch.launch.chunks + chunks <= kMaxChunks &&
           (stretch.first >> kPageBits == block.first >> kPageBits ||
            (is_whole_page(stretch.first) && is_whole_page(block.first)));
  };
  const unsigned longest_chunk = std::min(longest_span + kGroupThreadBits, most_chunk_bits);
  const auto largest = longest_chunk + static_cast<unsigned>(std::countr_zero(kMaxChunks));
  std::vector<Stretch> stretches;
  for_each_block(indices, std::min(level, largest), [&](Block block) {
    const unsigned span_bits = std::min(block.level, longest_span);
    const unsigned chunk_bits = std::min(block.level, longest_chunk);
    const u64 chunks = u64{1} << (block.level - chunk_bits);
    if (stretches.empty() || !goes_on(stretches.back(), block, chunks)) {
      stretches.push_back({block.first,
                           block.level,
                           {inputs.walk_from(block.first), block.first & low_mask(kPageBits), 0,
                            span_bits, chunk_bits}});
    }
    stretches.back().launch.chunks += chunks;
  });
  return stretches;
}

std::vector<ChunkResult> Launcher::run(Launch launch, const StopToken& stop,
                                       const std::function<void()>& meanwhile) {
  static std::atomic<u64> launches{0};
  launch.ticket = mix(++launches);
  DriverCall<std::vector<ChunkResult>> call(
      [device = device_, launch] { return device->run(launch); });
  meanwhile();
  std::vector<ChunkResult> results;
  try {
    results = call.result(patience_, stop);
  } catch (const RunError& error) {
    blame(error.what());
  }
  const auto fits = [&](const ChunkResult& result) { return is_plausible(result, launch); };
  if (results.size() != launch.chunks || !std::ranges::all_of(results, fits))
    blame("what it sent back is not a result of that launch");
  return results;
}

Tally Launcher::tally_of(const ChunkResult& result) const {
  Tally tally{.mismatches = result.mismatches,
              .totals = {result.sum, totals_ > 1 ? result.louise_wins : 0}};
  tally.digest += Digest(result.digest);
  if (result.mismatches > 0) tally.failing = {result.smallest, result.largest, result.checksum};
  return tally;
}

void Launcher::blame(std::string_view what) const {
  AuditFailure failure("device {}: {}; nothing of that piece of work was recorded", device_->name(),
                       what);
  failure.core.reset();
  failure.device = device_->name();
  throw AuditFailure(std::move(failure));
}

}  // namespace everyn::gpu
