// The pieces of work that are measured. Each returns a sum, which the caller must keep alive.
#pragma once

#include "claim/checker.hpp"
#include "counter/kernel.hpp"
#include "counter/node_speed.hpp"
#include "coverage/tally.hpp"
#include "sweep/driver.hpp"

namespace everyn::bench {

inline constexpr u64 kStart = counter::kTypicalN;

inline Range values_from_start(u64 count) { return {kStart, kStart + count - 1}; }

/// The loop that most solutions use: the top bit by six shifts and ORs.
struct SmearMove {
  u64 operator()(u64 counter) const {
    u64 smeared = counter;
    for (unsigned shift = 1; shift < 64; shift *= 2) smeared |= smeared >> shift;
    const u64 top = smeared - (smeared >> 1U);
    return counter == top ? counter / 2 : counter - top;
  }
};

/// The quickest way to play one game: the top bit by count-leading-zeros.
struct ClzMove {
  u64 operator()(u64 counter) const {
    if ((counter & (counter - 1)) == 0) [[unlikely]] {
      return counter / 2;
    }
    return counter & kMaxU64 / 2 >> __builtin_clzll(counter);
  }
};

/// One game at a time, compared with the closed form.
template <class Rule>
u64 plain_loop(Range values) {
  u64 sum = 0;
  for_each_value(values, [&](u64 n) {
    const u64 moves = counter::simulate(n, Rule());
    sum += moves + static_cast<u64>(moves != counter::closed_form(n));
  });
  return sum;
}

inline u64 bare_kernel(const counter::Kernel& kernel, counter::Question question, Range values) {
  u64 sum = 0;
  counter::LaneValues last_group;
  for_each_aligned_piece(values, kPageBits, [&](Range page) {
    const counter::Scan scan = kernel.functions(question).scan(page, {}, last_group);
    sum += scan.sum + static_cast<u64>(scan.all_agree);
  });
  return sum;
}

/// One checker with no driver around it.
inline u64 bare_checker(Checker& checker, Range values) {
  Findings findings(0);
  const StopToken never;
  for_each_aligned_piece(values, kPageBits,
                         [&](Range page) { checker.check(page, findings, never); });
  return findings.tally.digest.value();
}

}  // namespace everyn::bench
