#include "coverage/tally.hpp"

#include <cmath>

#include "base/contract.hpp"

namespace everyn {

void Tally::offer_maximum(Maximum offered) {
  ensure(!std::isnan(offered.value), "a maximum is a number");
  keep_if_worst(worst, offered, has_only_maximum ? 1 : kWorstKept);
}

void Tally::count_in_bucket(std::size_t bucket, Count times) {
  ensure(bucket < kMaxBuckets, "a histogram has at most 64 buckets");
  if (times == 0) return;
  if (bucket >= histogram.size()) histogram.resize(bucket + 1);
  histogram[bucket] += times;
}

Tally& Tally::operator+=(const Tally& other) {
  mismatches += other.mismatches;
  for (std::size_t i = 0; i < kMaxTotals; ++i) totals[i] += other.totals[i];
  digest += other.digest;
  failing = failing.known && other.failing.known
                ? FailingValues{std::min(failing.smallest, other.failing.smallest),
                                std::max(failing.largest, other.failing.largest),
                                failing.checksum + other.failing.checksum}
                : FailingValues{.known = false};
  candidate_digest += other.candidate_digest;
  has_only_maximum |= other.has_only_maximum;
  for (const Maximum& error : other.worst) offer_maximum(error);
  for (std::size_t i = 0; i < other.histogram.size(); ++i) count_in_bucket(i, other.histogram[i]);
  return *this;
}

bool Tally::agrees_with(const Tally& other) const {
  return mismatches == other.mismatches && totals == other.totals && digest == other.digest &&
         worst == other.worst && candidate_digest == other.candidate_digest &&
         histogram == other.histogram &&
         (!failing.known || !other.failing.known || failing == other.failing);
}

bool Tally::has_room_for(u64 n) const {
  if (!failing.known) return mismatches > 0;
  return mismatches > 2 ? failing.smallest <= n && n <= failing.largest
                        : mismatches > 0 && (n == failing.smallest || n == failing.largest);
}

bool Tally::can_contain(const Tally& part) const {
  if (part.mismatches > mismatches) return false;
  if (!std::ranges::equal(part.totals, totals, std::ranges::less_equal())) return false;
  if (!part.worst.empty() && (worst.empty() || part.worst.front().value > worst.front().value))
    return false;
  if (!failing.known || !part.failing.known) return true;
  if (part.mismatches == mismatches) return part.failing == failing;
  return failing.smallest <= part.failing.smallest && part.failing.largest <= failing.largest;
}

}  // namespace everyn
