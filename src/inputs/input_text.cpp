#include "inputs/input_text.hpp"

#include <fmt/format.h>

#include <charconv>

#include "inputs/floats.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

struct TypedValue {
  u64 bits;
  ValueFormat format;
};

std::vector<TypedValue> arguments_at(const Keys& keys, const ClaimInfo& claim) {
  if (claim.axes.empty()) {
    const u64 n = keys.front();
    const bool negative =
        claim.input_format == ValueFormat::signed_number && (n >> (claim.input_bits - 1) & 1U) == 1;
    return {{negative ? n | ~low_mask(claim.input_bits) : n, claim.input_format}};
  }
  std::vector<TypedValue> values;
  for (const Axis& axis : claim.axes)
    values.push_back({axis.bits_at(keys[values.size()]), axis.format});
  return values;
}

std::string in_both_forms(u64 bits, ValueFormat format) {
  const std::string decimal = value_text(bits, format);
  const std::string exact = exact_text(bits, format);
  return exact.starts_with(decimal + '(') || exact == decimal
             ? exact
             : fmt::format("{} ({})", decimal, exact);
}

std::string tuple_text(const Keys& keys, const ClaimInfo& claim,
                       std::string (*text_of)(u64, ValueFormat)) {
  std::vector<std::string> texts;
  for (const auto [bits, format] : arguments_at(keys, claim))
    texts.push_back(text_of(bits, format));
  return texts.size() == 1 ? texts.front() : fmt::format("({})", joined(texts, ", "));
}

}  // namespace

std::string value_text(u64 bits, ValueFormat format) {
  if (format == ValueFormat::number) return std::to_string(bits);
  if (format == ValueFormat::signed_number) return std::to_string(static_cast<std::int64_t>(bits));
  const double value = FloatFormat(float_width(format)).value_of(bits);
  if (format == ValueFormat::float64) return fmt::format("{}", value);
  // A float's digits, laid out as a double's: fmt 12 would give it an exponent from 1e7 on.
  const std::string digits = fmt::format("{}", static_cast<float>(value));
  double shortest = value;
  std::from_chars(digits.data(), digits.data() + digits.size(), shortest);
  return fmt::format("{}", shortest);
}

std::string exact_text(u64 bits, ValueFormat format) {
  if (!is_float(format)) return value_text(bits, format);
  const FloatFormat floats(float_width(format));
  const std::string_view sign = (bits & floats.sign()) != 0 ? "-" : "";
  const u64 magnitude = bits & ~floats.sign();
  if (magnitude == floats.infinity()) return fmt::format("{}inf", sign);
  if (magnitude == floats.quiet_nan()) return fmt::format("{}nan", sign);
  if (floats.is_nan(bits)) return fmt::format("{}nan({:#x})", sign, magnitude - floats.infinity());
  if (magnitude == 0) return fmt::format("{}0x0p+0", sign);
  int exponent = 0;
  const double fraction = std::frexp(floats.value_of(magnitude), &exponent);
  std::string digits = fmt::format("1.{:013x}", std::bit_cast<u64>(fraction) & low_mask(52));
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return fmt::format("{}0x{}p{:+}", sign, digits, exponent - 1);
}

std::string input_text(const Keys& keys, const ClaimInfo& claim) {
  return tuple_text(keys, claim, claim.axes.empty() ? value_text : in_both_forms);
}

std::string short_input_text(u64 n, const ClaimInfo& claim) {
  return tuple_text(keys_at(claim.axes, n), claim, value_text);
}

std::vector<std::string> argument_texts(const Keys& keys, const ClaimInfo& claim) {
  std::vector<std::string> texts;
  for (const auto [bits, format] : arguments_at(keys, claim))
    texts.push_back(exact_text(bits, format));
  return texts;
}

std::string input_bound_text(u64 n, const ClaimInfo& claim) {
  return claim.axes.empty() ? bound_text(n) : input_text(n, claim);
}

std::string inputs_range_text(Range range, const ClaimInfo& claim) {
  if (claim.axes.empty()) {
    if (!is_float(claim.input_format)) return range_text(range);
    return fmt::format("{} (the bits of the floats {} .. {})", range_text(range),
                       input_text(range.first, claim), input_text(range.last, claim));
  }
  if (const Axis& axis = claim.axes.front();
      claim.axes.size() == 1 && is_float(axis.format) && range == Range{0, low_mask(axis.bits)}) {
    return fmt::format("the {}-bit floats", axis.bits);
  }
  if (range.first == range.last) return input_text(range.first, claim);
  return fmt::format("{} .. {}", input_text(range.first, claim), input_text(range.last, claim));
}

std::string error_text(double error, ErrorUnit unit, int digits) {
  return fmt::format("{} {}",
                     digits == 0 ? fmt::format("{}", error) : fmt::format("{:.{}g}", error, digits),
                     unit == ErrorUnit::ulp ? "ULP" : name_of(unit));
}

}  // namespace everyn
