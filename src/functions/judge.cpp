#include "functions/judge.hpp"

#include "base/tuning.hpp"
#include "functions/screen.hpp"
#include "inputs/error_buckets.hpp"
#include "inputs/input_text.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

EVERYN_FOR_EACH_CPU u128 exact_sum(std::span<const u64> values) {
  detail::Sums sums;
  for (const u64 value : values) {
    sums.wrapped += value;
    sums.high += value >> 32U;
  }
  return total_of(sums);
}

// `sign_mask` has the top bit if the same bits can stand for two values, one signed and one not.
constexpr bool results_differ(u64 expected, u64 actual, u64 sign_mask) {
  return ((expected ^ actual) | (expected & sign_mask)) != 0;
}

EVERYN_FOR_EACH_CPU u64 count_differing(const Measurements& measured, std::size_t size,
                                        u64 sign_mask) {
  u64 count = 0;
  for (std::size_t i = 0; i < size; ++i)
    count += results_differ(measured.expected[i], measured.actual[i], sign_mask) ? 1U : 0U;
  return count;
}

// Errors are never negative, so their bits have their order. Integers can be compared in vectors
// without leave to reorder floats.
EVERYN_FOR_EACH_CPU double largest_of(std::span<const double> errors) {
  std::int64_t largest = 0;
  for (const double error : errors) largest = std::max(largest, std::bit_cast<std::int64_t>(error));
  return std::bit_cast<double>(largest);
}

EVERYN_FOR_EACH_CPU u64 count_above(std::span<const double> errors, double bound) {
  u64 count = 0;
  for (const double error : errors)
    count += std::bit_cast<std::int64_t>(error) > std::bit_cast<std::int64_t>(bound) ? 1U : 0U;
  return count;
}

}  // namespace

void Judge::judge(const Column& column, std::size_t from, std::size_t to, Findings& findings) {
  if (from == to) return;
  const Stretch stretch{column, from, to - from};
  const Results expected = reference_.results().from(from);
  const Results actual = candidate_.results().from(from);
  if (passes_screen(stretch, expected, actual, findings)) return;
  measure(pair_, expected, actual, stretch.size, method_, measured_);
  add_values(stretch, findings);

  const u64 differing = count_differing(measured_, stretch.size, sign_mask());
  const std::optional<Tolerance>& tolerance = pair_.info.tolerance;
  if (tolerance) findings.tally.totals[0] += differing;
  if (tolerance ? add_errors(stretch, tolerance->unit, findings.tally) <= tolerance->limit
                : differing == 0) {
    return;
  }
  for (std::size_t i = 0; i < stretch.size; ++i) {
    if (fails_at(i)) findings.mismatch(stretch.n(i), [&] { return mismatch_at(stretch, i); });
  }
}

double Judge::badness(std::size_t place) {
  measure(pair_, reference_.results().from(place), candidate_.results().from(place), 1, method_,
          measured_);
  return fails_at(0) ? HUGE_VAL : measured_.errors[0];
}

u64 Judge::sign_mask() const {
  const bool mixed = !is_float(pair_.info.value_format) &&
                     reference_.results().type.format != candidate_.results().type.format;
  return mixed ? u64{1} << 63U : 0;
}

bool Judge::fails_at(std::size_t place) const {
  const std::optional<Tolerance>& tolerance = pair_.info.tolerance;
  return tolerance
             ? measured_.errors[place] > tolerance->limit
             : results_differ(measured_.expected[place], measured_.actual[place], sign_mask());
}

void Judge::count_unanswered(const Mismatch& mismatch, Findings& findings) const {
  findings.mismatch(mismatch.n, [&] { return mismatch; });
  const u64 value = mismatch.expected.value_or(0);
  findings.note_value(value);
  findings.tally.digest += Digest::of(mismatch.n, 1, value);
  if (pair_.has_sum) findings.tally.totals[0] += value;
}

bool Judge::passes_screen(const Stretch& stretch, Results expected, Results actual,
                          Findings& findings) const {
  const std::optional<Tolerance>& tolerance = pair_.info.tolerance;
  Tally& tally = findings.tally;
  const bool suits = method_ == Method::fastest && pair_.rounding == Rounding::nearest &&
                     expected.type == detail::kTypeOf<double> &&
                     actual.type == detail::kTypeOf<float> && stretch.column.counts_up();
  // It knows the histogram's first two buckets, and cannot say where an error ties with the
  // largest.
  if (!suits || !tolerance || tolerance->unit != ErrorUnit::ulp || !tally.maximum ||
      tally.maximum->value > 1 || tally.maximum->n > stretch.n(0)) {
    return false;
  }
  const std::span references(expected.as<double>(), stretch.size);
  const auto screened =
      screen(references, actual.as<float>(), std::min(tally.maximum->value, tolerance->limit));
  if (!screened) return false;
  tally.totals[0] += screened->misrounded;
  tally.count_in_bucket(0, stretch.size - screened->above_half);
  tally.count_in_bucket(1, screened->above_half);
  tally.digest += Digest::of(stretch.n(0), stretch.size, screened->sum);
  for (std::size_t i = 0; findings.keeps_values && i < stretch.size; ++i)
    findings.note_value(detail::bits_of(static_cast<float>(references[i])));
  return true;
}

void Judge::add_values(const Stretch& stretch, Findings& findings) const {
  const auto values = std::span(measured_.expected).first(stretch.size);
  Tally& tally = findings.tally;
  const u128 sum = exact_sum(values);
  if (pair_.has_sum) tally.totals[0] += sum;
  if (stretch.column.counts_up()) {
    tally.digest += Digest::of(stretch.n(0), stretch.size, sum);
  } else {
    for (std::size_t i = 0; i < stretch.size; ++i)
      tally.digest += Digest::of(stretch.n(i), 1, values[i]);
  }
  if (findings.keeps_values)
    findings.values.insert(findings.values.end(), values.begin(), values.end());
}

// Returns the largest.
double Judge::add_errors(const Stretch& stretch, ErrorUnit unit, Tally& tally) const {
  const auto errors = std::span(measured_.errors).first(stretch.size);
  const double largest = largest_of(errors);
  const std::optional<Maximum>& before = tally.maximum;
  const bool may_win_a_tie = !stretch.column.counts_up() || !before || stretch.n(0) < before->n;
  if (!before || largest > before->value || (largest == before->value && may_win_a_tie)) {
    for (std::size_t i = 0; i < errors.size(); ++i) {
      if (errors[i] != largest) continue;
      tally.offer_maximum({largest, stretch.n(i)});
      if (stretch.column.counts_up()) break;
    }
  }
  const auto bounds = error_bounds(unit);
  u64 left = errors.size();
  for (std::size_t bucket = 0; left > 0; ++bucket) {
    const u64 above = largest > bounds[bucket] ? count_above(errors, bounds[bucket]) : 0;
    tally.count_in_bucket(bucket, left - above);
    left = above;
  }
  return largest;
}

Mismatch Judge::mismatch_at(const Stretch& stretch, std::size_t place) const {
  Mismatch mismatch{stretch.n(place), measured_.expected[place], measured_.actual[place]};
  mismatch.detail = candidate_.circumstances(mismatch.n);
  if (mismatch.detail.empty()) mismatch.detail = reference_.circumstances(mismatch.n);
  if (const std::optional<Tolerance>& tolerance = pair_.info.tolerance) {
    const double error = measured_.errors[place];
    mismatch.annotations.push_back(
        {"error",
         {fmt::to_string(error)},
         false,
         fmt::format("{} from {}", error_text(error, tolerance->unit, 6),
                     unrounded_text(reference_.results().from(stretch.from + place)))});
  }
  return mismatch;
}

}  // namespace everyn
