#include "gpu/device_worker.hpp"

#include "gpu/launcher.hpp"

namespace everyn::gpu {
namespace {

// Long enough that the gap between two launches costs nothing, and far below a display's watchdog.
constexpr Seconds kLaunchTime{0.1};

// Every launch is audited, so the size of a chunk is what keeps the CPU within this.
constexpr Seconds kAuditTime{0.005};

Findings findings_on(Checker& checker, const Inputs& inputs, Range indices, std::size_t listed,
                     const StopToken& stop) {
  Findings findings(listed);
  for_each_aligned_piece(indices, kPageBits, [&](Range page) {
    stop.poll();
    const u64 first = inputs.at(page.first);
    checker.check(Range{first, first + (page.last - page.first)}, findings, stop);
    findings.listed.locate([&](u64 n) { return page.first + (n - first); });
  });
  return findings;
}

class DeviceWorker final : public Worker {
 public:
  DeviceWorker(std::shared_ptr<Device> device, const AuditedClaim& on_cpu, const Inputs& inputs)
      : launcher_(std::move(device), on_cpu.info().totals.size()),
        inputs_(inputs),
        checker_(on_cpu.checker()),
        auditor_(on_cpu.auditor()) {}

  [[nodiscard]] WorkSize wanted() const override { return {size_ / 8, size_}; }

  void work(const Assignment& assignment, WorkDone& done, const StopToken& stop) override {
    const Stopwatch watch;
    MismatchList& smallest =
        smallest_ ? *smallest_
                  : smallest_.emplace(std::max<std::size_t>(done.finished.list_capacity(), 1));
    for (const Stretch& stretch :
         launcher_.stretches_of(inputs_, assignment.indices, assignment.tile_level, chunk_bits_))
      record(stretch, play(stretch, stop), smallest, done.finished);
    const auto in_time =
        static_cast<double>(assignment.indices.size()) * (kLaunchTime / watch.elapsed());
    // A piece that was shorter than it asked for is mostly overhead, and says little of the speed.
    if (2 * assignment.indices.size() >= size_ || watch.elapsed() > kLaunchTime) {
      size_ = std::bit_floor(static_cast<u64>(
          std::clamp(in_time, 0x1p10, std::min(8 * static_cast<double>(size_), 0x1p40))));
    }
  }

 private:
  std::vector<ChunkResult> play(const Stretch& stretch, const StopToken& stop) {
    Launch launch = stretch.launch;
    launch.counts_mismatches = has_just_failed_;
    const u64 audited = mix(stretch.first) % launch.chunks;
    Tally right;
    std::vector<ChunkResult> results = launcher_.run(launch, stop, [&] {
      const Stopwatch watch;
      right = findings_on(*checker_, inputs_, stretch.chunk(audited), 0, stop).tally;
      if (launch.chunk_bits == chunk_bits_) adapt_chunks(watch.elapsed());
    });
    has_just_failed_ = std::ranges::any_of(results, fails);
    // Once the device has seen a mismatch, a stop waits for it to be pinned down.
    if (has_just_failed_ && !std::ranges::all_of(results, is_counted)) {
      launch.counts_mismatches = true;
      const auto first_run = std::exchange(results, launcher_.run(launch, StopToken()));
      const auto outline = [](const ChunkResult& r) { return std::pair(r.digest, fails(r)); };
      if (!std::ranges::equal(results, first_run, {}, outline, outline))
        launcher_.blame("the same games gave two results");
    }
    compare(right, results[audited], stretch.chunk(audited));
    return results;
  }

  void adapt_chunks(Seconds audit_took) {
    if (audit_took > kAuditTime && chunk_bits_ > kPageBits) --chunk_bits_;
    if (audit_took < kAuditTime / 2 && chunk_bits_ < kPageBits + kGroupThreadBits) ++chunk_bits_;
  }

  static bool fails(const ChunkResult& result) { return result.mismatches > 0; }
  static bool is_counted(const ChunkResult& result) {
    return !fails(result) || result.smallest <= result.largest;
  }

  void compare(const Tally& right, const ChunkResult& result, Range indices) const {
    if (launcher_.tally_of(result) == right) return;
    launcher_.blame(fmt::format("the CPU disagrees on {} values from N = {}", indices.size(),
                                inputs_.at(indices.first)));
  }

  [[nodiscard]] Mismatch replayed(u64 n, Range indices) const {
    std::optional<u64> index;
    for_each_aligned_piece(indices, kPageBits, [&](Range page) {
      if (const u64 offset = n - inputs_.at(page.first); offset < page.size())
        index = page.first + offset;
    });
    if (index) {
      const Findings plain = findings_on(*auditor_, inputs_, {*index, *index}, 1, StopToken());
      if (plain.tally.mismatches == 1) return plain.listed.items().front();
    }
    launcher_.blame(fmt::format("the CPU finds no mismatch at N = {}", n));
  }

  // The device names only a chunk's smallest and largest. The CPU finds those between them.
  void list_mismatches(const ChunkResult& result, Range indices, MismatchList& listed) const {
    listed.add(replayed(result.smallest, indices));
    if (result.mismatches == 2) listed.add(replayed(result.largest, indices));
    if (result.mismatches <= 2) return;
    const Findings all = findings_on(*checker_, inputs_, indices, listed.capacity(), StopToken());
    compare(all.tally, result, indices);
    for (const Mismatch& mismatch : all.listed.items()) listed.add(replayed(mismatch.n, indices));
  }

  void record(const Stretch& stretch, const std::vector<ChunkResult>& results,
              MismatchList& smallest, Coverage& finished) const {
    const unsigned chunks_in_block_bits = stretch.block_bits - stretch.launch.chunk_bits;
    std::vector<Findings> blocks(results.size() >> chunks_in_block_bits,
                                 Findings(smallest.capacity()));
    std::vector<u64> failing;
    for (u64 chunk = 0; chunk < results.size(); ++chunk) {
      blocks[chunk >> chunks_in_block_bits].tally += launcher_.tally_of(results[chunk]);
      if (fails(results[chunk])) failing.push_back(chunk);
    }
    // From the smallest up, so that the list is full after a few chunks.
    std::ranges::sort(failing, {}, [&](u64 chunk) { return results[chunk].smallest; });
    for (const u64 chunk : failing) {
      const ChunkResult& result = results[chunk];
      MismatchList& listed = blocks[chunk >> chunks_in_block_bits].listed;
      if (smallest.wants(result.smallest)) {
        list_mismatches(result, stretch.chunk(chunk), listed);
        for (const Mismatch& mismatch : listed.items()) smallest.add(mismatch);
      } else if (listed.items().empty()) {
        listed.add(replayed(result.smallest, stretch.chunk(chunk)));
      }
    }
    for (u64 number = 0; number < blocks.size(); ++number) {
      finished.add({stretch.first + (number << stretch.block_bits), stretch.block_bits},
                   std::move(blocks[number].tally), blocks[number].listed);
    }
  }

  Launcher launcher_;
  const Inputs& inputs_;
  std::unique_ptr<Checker> checker_;
  std::unique_ptr<Checker> auditor_;
  std::optional<MismatchList> smallest_;  ///< Of all that this worker has finished.
  Count size_ = Count{1} << kPageBits;
  bool has_just_failed_ = false;
  unsigned chunk_bits_ = kPageBits;
};

}  // namespace

std::unique_ptr<Worker> device_worker(std::shared_ptr<Device> device, const AuditedClaim& on_cpu,
                                      const Inputs& inputs) {
  return std::make_unique<DeviceWorker>(std::move(device), on_cpu, inputs);
}

}  // namespace everyn::gpu
