#include "sweep/worker.hpp"

#include <tuple>

namespace everyn {
namespace {

// One value in 512, and at most 1024: enough to pass through a kernel's widest path.
Range sample_of(Block block) {
  const unsigned level = std::clamp(block.level, 9U, 19U) - 9;
  return Block{block.first | (mix(block.first) & low_mask(block.level) & ~low_mask(level)), level}
      .range();
}

[[noreturn]] void refuse_block(std::string_view where) {
  throw RunError(
      "a replay on the plain simulator disagrees {}; nothing of that block was recorded. Suspect "
      "the hardware, the compiler, or code whose answers vary",
      where);
}

}  // namespace

Worker::Worker(const Claim& claim, const Inputs& inputs, std::size_t listed, bool audit)
    : inputs_(inputs),
      listed_(listed),
      checker_(claim.checker()),
      auditor_(audit ? claim.auditor() : nullptr) {}

Findings Worker::check(Block block, const StopToken& stop) {
  Findings findings(listed_);
  const Range whole = block.range();
  if (!auditor_) {
    inputs_.check(whole, *checker_, findings, stop);
    return findings;
  }
  const Range sample = sample_of(block);
  if (sample.first != whole.first)
    inputs_.check({whole.first, sample.first - 1}, *checker_, findings, stop);
  check_sample(sample, findings, stop);
  if (sample.last != whole.last)
    inputs_.check({sample.last + 1, whole.last}, *checker_, findings, stop);
  for (const Mismatch& mismatch : findings.listed.items()) replay(mismatch, stop);
  return findings;
}

// The sample is tallied apart, so the replay is compared with the very results that are recorded.
void Worker::check_sample(Range sample, Findings& findings, const StopToken& stop) {
  Findings fast(listed_);
  Findings plain(0);
  inputs_.check(sample, *checker_, fast, stop);
  inputs_.check(sample, *auditor_, plain, stop);
  if (fast.tally != plain.tally) {
    refuse_block(fmt::format("on {} values from N = {}", sample.size(), inputs_.at(sample.first)));
  }
  findings.tally += fast.tally;
  findings.listed.add(fast.listed);
}

void Worker::replay(const Mismatch& mismatch, const StopToken& stop) {
  Findings plain(1);
  auditor_->check(Range{mismatch.n, mismatch.n}, plain, stop);
  const auto essence = [](const Mismatch& m) { return std::tie(m.expected, m.actual, m.kind); };
  if (plain.listed.items().empty() || essence(plain.listed.items().front()) != essence(mismatch)) {
    refuse_block(fmt::format("at N = {}", mismatch.n));
  }
}

}  // namespace everyn
