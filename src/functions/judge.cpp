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
  measure(from, to);
  add_values(stretch, findings);

  const u64 differing = count_differing(measured_, stretch.size, sign_mask());
  const std::optional<Tolerance>& tolerance = pair_.info.tolerance;
  if (tolerance) findings.tally.totals[0] += differing;
  const bool all_are_close =
      tolerance ? add_errors(stretch, tolerance->unit, findings.tally) <= tolerance->limit
                : differing == 0;
  if (all_are_close && !pair_.also.any()) return;
  for (std::size_t i = 0; i < stretch.size; ++i) {
    if (fails_at(i)) findings.mismatch(stretch.n(i), [&] { return mismatch_at(i, stretch.n(i)); });
  }
}

void Judge::measure(std::size_t from, std::size_t to) {
  from_ = from;
  everyn::measure(pair_, reference_.results().from(from), candidate_.results().from(from),
                  to - from, method_, measured_);
}

std::string Judge::other_difference(std::size_t place) const {
  if (!pair_.also.any()) return "";
  const auto call_of = [&](const Evaluator& function, u64 bits) {
    return Called{function.results().from(from_ + place), bits, function.effects(from_ + place)};
  };
  return difference_in_effects(pair_.also, call_of(reference_, measured_.expected[place]),
                               call_of(candidate_, measured_.actual[place]));
}

u64 Judge::sign_mask() const {
  const bool mixed = !is_float(pair_.info.value_format) &&
                     reference_.results().type.format != candidate_.results().type.format;
  return mixed ? u64{1} << 63U : 0;
}

bool Judge::fails_at(std::size_t place) const {
  const std::optional<Tolerance>& tolerance = pair_.info.tolerance;
  const bool is_far =
      tolerance ? measured_.errors[place] > tolerance->limit
                : results_differ(measured_.expected[place], measured_.actual[place], sign_mask());
  return is_far || (pair_.also.any() && !other_difference(place).empty());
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
  // It knows the histogram's first two buckets, and cannot say where an error ties with one of the
  // largest.
  if (!suits || !tolerance || tolerance->unit != ErrorUnit::ulp || pair_.also.any() ||
      tally.worst.size() < kWorstKept || tally.worst.back().value > 1 ||
      tally.worst.back().n > stretch.n(0)) {
    return false;
  }
  const std::span references(expected.as<double>(), stretch.size);
  const auto screened =
      screen(references, actual.as<float>(), std::min(tally.worst.back().value, tolerance->limit));
  if (!screened) return false;
  tally.totals[0] += screened->misrounded;
  tally.count_in_bucket(0, stretch.size - screened->above_half);
  tally.count_in_bucket(1, screened->above_half);
  tally.digest += Digest::of(stretch.n(0), stretch.size, screened->sum);
  tally.candidate_digest += Digest::of(stretch.n(0), stretch.size, screened->actual_sum);
  for (std::size_t i = 0; findings.keeps_values && i < stretch.size; ++i)
    findings.note_value(detail::bits_of(static_cast<float>(references[i])));
  return true;
}

void Judge::add_values(const Stretch& stretch, Findings& findings) const {
  const auto values = std::span(measured_.expected).first(stretch.size);
  Tally& tally = findings.tally;
  const auto add_to = [&](Digest& digest, std::span<const u64> results) {
    if (stretch.column.counts_up()) {
      digest += Digest::of(stretch.n(0), stretch.size, exact_sum(results));
    } else {
      for (std::size_t i = 0; i < stretch.size; ++i)
        digest += Digest::of(stretch.n(i), 1, results[i]);
    }
  };
  add_to(tally.digest, values);
  if (pair_.info.tolerance)
    add_to(tally.candidate_digest, std::span(measured_.actual).first(stretch.size));
  if (pair_.has_sum) tally.totals[0] += exact_sum(values);
  if (findings.keeps_values)
    findings.values.insert(findings.values.end(), values.begin(), values.end());
}

// Returns the largest.
double Judge::add_errors(const Stretch& stretch, ErrorUnit unit, Tally& tally) const {
  const auto errors = std::span(measured_.errors).first(stretch.size);
  const double largest = largest_of(errors);
  const std::vector<Maximum>& worst = tally.worst;
  if (worst.size() < kWorstKept ||
      is_worse({largest, stretch.column.counts_up() ? stretch.n(0) : 0}, worst.back())) {
    // Errors often rise with N, so the end of the column sets a bar that few others pass.
    for (std::size_t i = errors.size(); i-- > 0;) {
      if (worst.size() < kWorstKept || errors[i] >= worst.back().value)
        keep_if_worst(tally.worst, {errors[i], stretch.n(i)});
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

Mismatch Judge::mismatch_at(std::size_t place, u64 n) const {
  Mismatch mismatch{n, measured_.expected[place], measured_.actual[place]};
  Words details{other_difference(place), candidate_.circumstances(n)};
  if (details.back().empty()) details.back() = reference_.circumstances(n);
  std::erase(details, "");
  mismatch.detail = joined(details, "; ");
  if (const std::optional<Tolerance>& tolerance = pair_.info.tolerance) {
    const double error = measured_.errors[place];
    mismatch.annotations.push_back(
        {"error",
         {fmt::to_string(error)},
         false,
         fmt::format("{} from {}",
                     error_text(error, tolerance->unit, std::min(6, tolerance->digits)),
                     unrounded_text(reference_.results().from(from_ + place)))});
  }
  return mismatch;
}

}  // namespace everyn
