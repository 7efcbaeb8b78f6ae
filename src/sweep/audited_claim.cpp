#include "sweep/audited_claim.hpp"

#include <map>
#include <tuple>
#include <utility>

#include "base/clock.hpp"
#include "base/contract.hpp"
#include "inputs/input_text.hpp"
#include "os/cores.hpp"

namespace everyn {
namespace {

// Long enough that the queue and the audit cost nothing, and short enough to lose to a stop.
constexpr Seconds kAssignmentTime{0.05};

class AuditedWorker final : public Worker {
 public:
  AuditedWorker(const AuditedClaim& claim, const Inputs& inputs, AuditQueue& audits)
      : claim_(claim.info()),
        inputs_(inputs),
        audits_(audits),
        checker_(claim.checker()),
        auditor_(claim.auditor()) {}

  [[nodiscard]] WorkSize wanted() const override { return {size_ / 64, size_}; }

  void work(const Assignment& assignment, WorkDone& done, const StopToken& stop) override {
    const Stopwatch watch;
    const Block sample = sample_of(assignment);
    // Nothing is handed over before the audit has passed.
    Coverage finished(done.finished.list_capacity());
    Findings findings(finished.list_capacity());
    try {
      for_each_block(assignment.indices, assignment.tile_level, [&](Block block) {
        findings = Findings(finished.list_capacity());
        check(block, sample, findings, stop);
        finished.add(block, findings.tally, findings.listed);
      });
      if (const auto own = std::exchange(sample_, nullptr); !own->passed) {
        leave_core(own->core);
        audit(*own, stop);
      }
      replay_mismatches(finished, stop);
    } catch (...) {
      sample_ = nullptr;
      done.remarks = checker_->take_remarks();
      keep_mismatches(finished, findings, assignment.indices, done);
      throw;
    }
    done.remarks = checker_->take_remarks();
    done.finished.add(std::move(finished));
    adapt_size(assignment.indices.size(), watch.elapsed());
  }

 private:
  // One value in 512, and at most 1024: enough to pass through a kernel's widest path. An
  // assignment that is shorter than this worker asked for gets a smaller sample. A slow core never
  // has so much work at once, so it saves up for a full sample.
  Block sample_of(const Assignment& assignment) {
    constexpr Count kFull = 1024;
    constexpr Count kOneIn = 512;
    const Range indices = assignment.indices;
    Count wanted = std::min(indices.size() / kOneIn, 2 * kFull * indices.size() / size_);
    if (size_ < kFull * kOneIn) since_full_sample_ += indices.size();
    if (since_full_sample_ >= 2 * kFull * kOneIn && indices.size() >= 2 * kFull) {
      since_full_sample_ = 0;
      wanted = kFull;
    }
    const auto width = std::bit_width(static_cast<u64>(std::clamp<Count>(wanted, 1, kFull)));
    const unsigned level = std::min(assignment.tile_level, static_cast<unsigned>(width) - 1);
    const u64 index = indices.first + static_cast<u64>(mix(indices.first) % indices.size());
    return Block::starting({std::max(indices.first, index & ~low_mask(level)), indices.last},
                           level);
  }

  // Hands the values at `indices` to the checker, a batch at a time.
  void check_indices(Range indices, Checker& checker, Findings& findings,
                     const StopToken& stop) const {
    // Listed values go a few at a time, so that they are still in the cache when they are checked.
    constexpr unsigned kListBits = 10;
    for_each_aligned_piece(
        indices, inputs_.keeps_pages_whole() ? kPageBits : kListBits, [&](Range piece) {
          stop.poll();
          const Count mismatches = findings.tally.mismatches;
          if (inputs_.keeps_pages_whole()) {
            const u64 first = inputs_.at(piece.first);
            checker.check(Range{first, first + (piece.last - piece.first)}, findings, stop);
          } else {
            std::array<u64, std::size_t{1} << kListBits> values;
            for_each_value(piece,
                           [&](u64 index) { values[index - piece.first] = inputs_.at(index); });
            checker.check(std::span(values).first(static_cast<std::size_t>(piece.size())), findings,
                          stop);
          }
          if (findings.tally.mismatches != mismatches)
            findings.listed.locate([&](u64 n) { return inputs_.index_of(n, piece); });
        });
  }

  void check_fast(Range indices, Findings& findings, const StopToken& stop) {
    for_each_aligned_piece(indices, kPageBits, [&](Range page) {
      if (const auto other = audits_.empty() ? nullptr : audits_.take(inputs_, present_core()))
        audit(*other, stop);
      check_indices(page, *checker_, findings, stop);
    });
    if (findings.tally.mismatches > 0) core_of_mismatch_ = present_core();
  }

  void check(Block block, Block sample, Findings& findings, const StopToken& stop) {
    const Range whole = block.range();
    if (!whole.contains(sample.first)) {
      check_fast(whole, findings, stop);
      return;
    }
    const Range part = sample.range();
    ensure(whole.contains(part), "an audit's sample lies in one block");
    if (part.first != whole.first) check_fast({whole.first, part.first - 1}, findings, stop);
    check_sample(part, findings, stop);
    if (part.last != whole.last) check_fast({part.last + 1, whole.last}, findings, stop);
  }

  // The sample is tallied apart, so the replay is compared with the very results that are recorded.
  void check_sample(Range indices, Findings& findings, const StopToken& stop) {
    sample_ = std::make_shared<AuditSample>(inputs_, indices, findings.listed.capacity());
    Findings& fast = sample_->findings;
    fast.keeps_values = true;
    try {
      check_indices(indices, *checker_, fast, stop);
    } catch (...) {
      findings.listed.add(fast.listed);
      throw;
    }
    findings.tally += fast.tally;
    findings.listed.add(fast.listed);
    if (fast.tally.mismatches > 0) core_of_mismatch_ = sample_->core;
    // One value may be all the work there is, and then nobody else would be in time.
    if (indices.size() > 1) audits_.offer(sample_);
  }

  void audit(AuditSample& sample, const StopToken& stop) {
    const Findings& fast = sample.findings;
    const Range indices = sample.indices;
    Findings plain(0);
    plain.keeps_values = true;
    check_indices(indices, *auditor_, plain, stop);
    ensure(fast.values.size() == indices.size() && plain.values.size() == indices.size(),
           "a checker gives one value for each N");
    const bool replay_is_suspect = plain.tally.mismatches > fast.tally.mismatches;
    const auto differs = std::ranges::mismatch(fast.values, plain.values).in1;
    if (differs != fast.values.end()) {
      const auto offset = static_cast<u64>(differs - fast.values.begin());
      refuse("at " + name_of_input(inputs_.at(indices.first + offset)), sample.core,
             replay_is_suspect);
    }
    if (fast.tally != plain.tally) {
      refuse(fmt::format("on {} values from {}", indices.size(),
                         name_of_input(inputs_.at(indices.first))),
             sample.core, replay_is_suspect);
    }
    sample.passed = true;
  }

  [[noreturn]] void refuse(std::string_view where, unsigned core, bool replay_is_suspect) const {
    const unsigned own = present_core();
    AuditFailure failure(
        "a replay by plain code disagrees {}{}; nothing of that piece of work was recorded. "
        "Suspect the hardware, the compiler, or code whose answers vary",
        where,
        claim_.runs_elsewhere ? "" : fmt::format(" (run on core {}, replayed on {})", core, own));
    failure.core = replay_is_suspect ? own : core;
    throw AuditFailure(std::move(failure));
  }

  [[nodiscard]] std::string name_of_input(u64 n) const {
    return claim_.axes.empty() ? fmt::format("N = {}", n) : "input " + input_text(n, claim_);
  }

  void replay_mismatches(const Coverage& finished, const StopToken& stop) {
    for (const Tile& tile : finished.tiles()) {
      if (tile.first) replay(*tile.first, stop);
    }
    for (const ListedMismatch& listed : finished.listed()) replay(listed.mismatch, stop);
  }

  Findings replay(const Mismatch& mismatch, const StopToken& stop) {
    leave_core(core_of_mismatch_);
    Findings plain(1);
    auditor_->check(Range{mismatch.n, mismatch.n}, plain, stop);
    const auto essence = [](const Mismatch& m) { return std::tie(m.expected, m.actual, m.kind); };
    if (plain.listed.items().empty() || essence(plain.listed.items().front()) != essence(mismatch))
      refuse("at " + name_of_input(mismatch.n), core_of_mismatch_, false);
    return plain;
  }

  // Work that is given up may have met mismatches. The smallest are confirmed and recorded each
  // alone, so that the run cannot end by saying that it has seen none.
  void keep_mismatches(const Coverage& finished, const Findings& in_hand, Range indices,
                       WorkDone& done) {
    std::map<u64, Mismatch> seen;
    // The list may have no room at all, but each tile has its smallest.
    for (const Tile& tile : finished.tiles()) {
      if (tile.first) seen.emplace(tile.first->n, *tile.first);
    }
    for (const ListedMismatch& listed : finished.listed())
      seen.emplace(listed.mismatch.n, listed.mismatch);
    for (const Mismatch& mismatch : in_hand.listed.items()) seen.emplace(mismatch.n, mismatch);
    const Stopwatch watch;
    for (const auto& [n, mismatch] : seen) {
      Findings alone = replay(mismatch, StopToken());
      const u64 index = inputs_.index_of(n, indices);
      alone.listed.locate([&](u64 /*n*/) { return index; });
      done.finished.add({index, 0}, alone.tally, alone.listed);
      // Whoever stopped the run waits only briefly for this.
      if (done.finished.tiles().size() == kDefaultListed || watch.elapsed() > 3 * kAssignmentTime)
        break;
    }
  }

  void adapt_size(Count checked, Seconds took) {
    constexpr Count kLargest = Count{1} << 62U;
    if (took > 2 * kAssignmentTime) {
      size_ = std::bit_floor(std::max<u64>(
          1, static_cast<u64>(static_cast<double>(checked) * (kAssignmentTime / took))));
    } else if (took < kAssignmentTime / 2) {
      const Count growth = took < kAssignmentTime / 16 ? 8 : 2;
      size_ = std::max<Count>(
          size_, std::bit_floor(static_cast<u64>(std::min(checked * growth, kLargest))));
    }
  }

  const ClaimInfo& claim_;
  const Inputs& inputs_;
  AuditQueue& audits_;
  std::unique_ptr<Checker> checker_;
  std::unique_ptr<Checker> auditor_;
  std::shared_ptr<AuditSample> sample_;
  unsigned core_of_mismatch_ = 0;
  Count since_full_sample_ = 0;
  Count size_ = 1;  // one value may take long, so it starts with one
};

}  // namespace

std::unique_ptr<Worker> AuditedClaim::worker(const Inputs& inputs) const {
  return std::make_unique<AuditedWorker>(*this, inputs, audits_);
}

}  // namespace everyn
