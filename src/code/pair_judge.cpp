#include "code/pair_judge.hpp"

#include <cstring>

#include "model/input_text.hpp"

namespace everyn::code {
namespace {

detail::Type library_type(const Type& type) {
  using detail::Format;
  if (type.bits > 64) return {Format::long_double, 8 * sizeof(long double)};
  constexpr std::array kFormats{Format::unsigned_integer, Format::signed_integer, Format::float16,
                                Format::float32, Format::float64};
  return {kFormats.at(static_cast<std::size_t>(type.format)), type.bits};
}

struct alignas(16) ResultBytes {
  explicit ResultBytes(const u64* words) { std::memcpy(bytes.data(), words, bytes.size()); }

  std::array<std::byte, Results::kMostBytes> bytes{};
};

}  // namespace

PairJudge::PairJudge(const FunctionPair& pair) {
  check_.info = pair.claim();
  check_.functions.reference.result = library_type(pair.signatures().reference.result);
  check_.functions.candidate.result = library_type(pair.signatures().candidate.result);
}

std::optional<FailingInput> PairJudge::failure(const u64* expected, const u64* actual) {
  const detail::Type reference = check_.functions.reference.result;
  const detail::Type candidate = check_.functions.candidate.result;
  measure(check_, {reference, ResultBytes(expected).bytes.data()},
          {candidate, ResultBytes(actual).bytes.data()}, 1, Method::plain, *measured_);
  FailingInput wrong{.expected = measured_->expected[0], .actual = measured_->actual[0]};
  if (const auto& tolerance = check_.info.tolerance) {
    const double error = measured_->errors[0];
    if (error <= tolerance->limit) return std::nullopt;
    wrong.detail = "an error of " + error_text(error, tolerance->unit, 6);
    return wrong;
  }
  // The same 64 bits are two values if only one type is signed and the top bit is set.
  const bool signs_differ = !is_float(check_.info.value_format) &&
                            reference.format != candidate.format && wrong.actual >> 63U == 1;
  return wrong.expected != wrong.actual || signs_differ ? std::optional{wrong} : std::nullopt;
}

}  // namespace everyn::code
