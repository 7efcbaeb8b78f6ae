#include "counter/self_check.hpp"

#include "base/errors.hpp"
#include "counter/claim.hpp"
#include "counter/group.hpp"

namespace everyn::counter {
namespace {

struct KnownAnswer {
  Range range;
  u64 moves = 0;
  u64 louise_wins = 0;
};

constexpr auto kKnownAnswers = std::to_array<KnownAnswer>({
    {{1, 1}, 0, 0},
    {{1, 1000}, 4932, 500},
    {{255, 257}, 16, 2},
    {{3, 1000003}, 9885014, 500000},
    {{4294967219, 4294968296}, 8197, 539},
    {{9007199254740987, 9007199254740997}, 321, 5},
    {{9223372036854675807U, 9223372036854875809U}, 6400120, 100002},
    {{18446744073708551616U, kMaxU64}, 54115001, 500001},
    {{kMaxU64, kMaxU64}, 63, 1},
});

Findings findings_of(Checker& checker, Range range, bool keeps_values = false) {
  Findings findings(2);
  findings.keeps_values = keeps_values;
  const StopToken never;
  for_each_aligned_piece(range, kPageBits,
                         [&](Range page) { checker.check(page, findings, never); });
  return findings;
}

// The group around the fault must give the plain simulator's totals and that one mismatch.
void check_fault(const Kernel& kernel, Question question, InjectedFault fault) {
  const auto claim = make_claim(question, kernel, nullptr, fault);
  const Range group{std::max<u64>(1, fault.n & ~low_mask(kGroupBits)),
                    fault.n | low_mask(kGroupBits)};
  const Findings found = findings_of(*claim->checker(), group);
  Tally right = findings_of(*claim->auditor(), group).tally;
  right.count_mismatch(fault.n);
  const u64 expected = answer(question, simulate(fault.n));
  const Mismatch planted{
      .n = fault.n, .expected = expected, .actual = expected ^ (u64{1} << fault.plane)};
  if (found.tally != right || found.listed.items() != std::vector{planted}) {
    throw AuditFailure(
        "self-check failed: kernel {} did not pin down a closed form made wrong at N = {}",
        kernel.name, fault.n);
  }
}

// A worker may use either of a kernel's scans, so each is checked as a kernel of its own.
std::vector<Kernel> with_each_scan(Kernel kernel, Question question) {
  KernelFunctions& functions = question == Question::moves ? kernel.moves : kernel.winner;
  const ScanFunction short_scan = std::exchange(functions.short_scan, nullptr);
  std::vector<Kernel> kernels{kernel};
  if (short_scan != nullptr) {
    functions.scan = short_scan;
    kernels.push_back(kernel);
  }
  return kernels;
}

std::size_t check_totals(const Kernel& kernel, Question question, Count max_size) {
  const auto claim = make_claim(question, kernel);
  const auto checker = claim->checker();
  std::size_t checked = 0;
  for (const KnownAnswer& known : kKnownAnswers) {
    if (known.range.size() > max_size) continue;
    const Tally tally = findings_of(*checker, known.range).tally;
    const bool moves = question == Question::moves;
    if (tally.mismatches != 0 || tally.totals[moves ? 1 : 0] != known.louise_wins ||
        (moves && tally.totals[0] != known.moves)) {
      throw AuditFailure("self-check failed: kernel {} gives wrong totals for {}..{}", kernel.name,
                         known.range.first, known.range.last);
    }
    ++checked;
  }
  return checked;
}

// A scan that always cried wolf, or summed wrongly, would pass the checks of faults.
void check_clean_group(const Kernel& kernel, Question question) {
  const auto claim = make_claim(question, kernel);
  const Range group{kGolden & ~low_mask(kGroupBits), kGolden | low_mask(kGroupBits)};
  const Findings fast = findings_of(*claim->checker(), group, true);
  const Findings plain = findings_of(*claim->auditor(), group, true);
  if (fast.tally != plain.tally || fast.values != plain.values) {
    throw AuditFailure("self-check failed: kernel {} differs from the plain simulator",
                       kernel.name);
  }
}

// Formulas and solutions are compared with a loop of its own, which has no closed form to keep it
// honest. The groups lie on both sides of a multiple of 2^32.
void check_simulation(const Kernel& kernel, Question question) {
  const Range values{(kGolden | low_mask(32)) - low_mask(kGroupBits + 1),
                     (kGolden | low_mask(32)) + kGroupSize};
  Findings fast(0);
  fast.keeps_values = true;
  Group group(kernel, question);
  group.simulate(values, fast.tally, [&] { group.note_values(fast); });
  const Findings plain = findings_of(*make_claim(question, kernel)->auditor(), values, true);
  if (fast.tally != plain.tally || fast.values != plain.values) {
    throw AuditFailure("self-check failed: kernel {} differs from the plain simulator",
                       kernel.name);
  }
}

}  // namespace

std::size_t check_known_answers(const Kernel& kernel, Question question, Count max_size) {
  check_simulation(kernel, question);
  std::size_t checked = 0;
  for (const Kernel& one : with_each_scan(kernel, question))
    checked = check_totals(one, question, max_size);
  return checked;
}

std::size_t check_wrong_closed_forms(const Kernel& kernel, Question question) {
  std::vector<u64> places{1, kGolden, u64{1} << 63U, kMaxU64};
  constexpr u64 kPage = kGolden & ~low_mask(kPageBits + 1);
  for (const unsigned edge : {0U, 6U, 7U, 8U, 9U, kGroupBits, kPageBits}) {
    places.push_back(kPage + low_mask(edge));
    places.push_back(kPage + low_mask(edge) + 1);
  }
  const unsigned planes = question == Question::moves ? kCountPlanes : 1;
  for (const Kernel& one : with_each_scan(kernel, question)) {
    for (const u64 n : places) {
      for (unsigned plane = 0; plane < planes; ++plane)
        check_fault(one, question, {.n = n, .plane = plane});
    }
  }
  return places.size() * planes;
}

void quick_self_check(const Kernel& kernel, Question question) {
  check_known_answers(kernel, question, 2 * Count{kGroupSize});
  for (const Kernel& one : with_each_scan(kernel, question)) {
    check_fault(one, question, {.n = kGolden});
    check_fault(one, question, {.n = kMaxU64});
    check_clean_group(one, question);
  }
}

}  // namespace everyn::counter
