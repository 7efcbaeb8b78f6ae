#include "report/values.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "text/text.hpp"

namespace everyn {
namespace {

// Written out, because not every compiler has _Float16.
float float_of_half(u64 bits) {
  const auto exponent = static_cast<int>(bits >> 10U & 31U);
  const auto fraction = static_cast<float>(bits & 1023U);
  float size = fraction == 0 ? INFINITY : NAN;
  if (exponent == 0) size = std::ldexp(fraction, -24);
  if (exponent > 0 && exponent < 31) size = std::ldexp(1024 + fraction, exponent - 25);
  return (bits >> 15U & 1U) == 1 ? -size : size;
}

}  // namespace

std::string value_text(u64 bits, ValueFormat format) {
  switch (format) {
    case ValueFormat::signed_number: return std::to_string(static_cast<std::int64_t>(bits));
    case ValueFormat::float16: return fmt::format("{}", float_of_half(bits));
    case ValueFormat::float32:
      return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    case ValueFormat::float64: return fmt::format("{}", std::bit_cast<double>(bits));
    case ValueFormat::number: break;
  }
  return std::to_string(bits);
}

std::string input_text(u64 n, const ClaimInfo& claim) {
  const bool negative =
      claim.input_format == ValueFormat::signed_number && (n >> (claim.input_bits - 1) & 1U) == 1;
  return value_text(negative ? n | ~low_mask(claim.input_bits) : n, claim.input_format);
}

std::string inputs_range_text(Range range, const ClaimInfo& claim) {
  if (!is_float(claim.input_format)) return range_text(range);
  return fmt::format("{} (the bits of the floats {} .. {})", range_text(range),
                     input_text(range.first, claim), input_text(range.last, claim));
}

std::string indices_text(Range indices, const Job& job) {
  return (job.inputs.kind == InputKind::range ? "" : "indices ") + range_text(indices);
}

std::string hosts_text(const HostSet& hosts) {
  constexpr std::size_t kMostNamed = 6;
  std::vector<std::string> names;
  for (const Host host : hosts) {
    if (names.size() < kMostNamed) names.push_back("host " + quote(host.name()));
  }
  if (hosts.size() > kMostNamed) names.push_back(grouped(hosts.size() - kMostNamed) + " more");
  if (names.size() < 2) return joined(names, "");
  return fmt::format("{} and {}", joined({names.begin(), names.end() - 1}, ", "), names.back());
}

}  // namespace everyn
