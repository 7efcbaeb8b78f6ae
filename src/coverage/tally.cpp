#include "coverage/tally.hpp"

#include <cmath>

#include "base/contract.hpp"

namespace everyn {

void Tally::offer_maximum(Maximum offered) {
  ensure(!std::isnan(offered.value), "a maximum is a number");
  if (!maximum || offered.value > maximum->value ||
      (offered.value == maximum->value && offered.n < maximum->n)) {
    maximum = offered;
  }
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
  if (other.maximum) offer_maximum(*other.maximum);
  for (std::size_t i = 0; i < other.histogram.size(); ++i) count_in_bucket(i, other.histogram[i]);
  return *this;
}

bool Tally::agrees_with(const Tally& other) const {
  return mismatches == other.mismatches && totals == other.totals && digest == other.digest &&
         maximum == other.maximum && histogram == other.histogram &&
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
  if (part.maximum && (!maximum || part.maximum->value > maximum->value)) return false;
  if (!failing.known || !part.failing.known) return true;
  if (part.mismatches == mismatches) return part.failing == failing;
  return failing.smallest <= part.failing.smallest && part.failing.largest <= failing.largest;
}

}  // namespace everyn
