#include "inputs/floats.hpp"

#include <fmt/ranges.h>

#include <cfenv>
#include <cstdio>

#include "inputs/input_reader.hpp"
#include "inputs/input_text.hpp"
#include "inputs/typed_samples.hpp"
#include "support/properties.hpp"

namespace everyn::test {
namespace {

ClaimInfo claim_on(Axes axes) {
  ClaimInfo claim{.name = "typed", .domain = domain_of(axes).value_or(Range{})};
  claim.axes = std::move(axes);
  return claim;
}

Axis whole_axis(ValueFormat format, unsigned bits) { return {format, bits, {0, low_mask(bits)}}; }

Axis any_axis(unsigned most_bits) {
  const auto format = static_cast<ValueFormat>(any_in(0, most_bits < 32 ? 2 : 4));
  Axis axis = whole_axis(format, is_float(format) ? float_width(format) : 8U << any_in(0, 1));
  if (any_in(0, 1) == 0) return axis;
  axis.keys.first = any_in(0, axis.keys.last);
  axis.keys.last = any_in(axis.keys.first, axis.keys.last);
  return axis;
}

ClaimInfo any_typed_claim() {
  if (any_in(0, 1) == 0) return claim_on({any_axis(64)});
  Axes axes(any_in(2, 4));
  for (Axis& axis : axes) axis = any_axis(16);
  return claim_on(axes);
}

template <class Narrow, class Wide>
Narrow rounded_by_hardware(Wide value, Rounding mode) {
  constexpr std::array kModes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  const volatile Wide wide = value;
  std::fesetround(kModes[static_cast<std::size_t>(mode)]);
  const volatile auto narrow = static_cast<Narrow>(wide);
  std::fesetround(FE_TONEAREST);
  return narrow;
}

TEST(Floats, RoundingAgreesWithTheHardwareInEveryMode) {
  for (u64 i = 0; i < 40'000; ++i) {
    const auto mode = static_cast<Rounding>(i % 4);
    const u64 bits = mix(i);
    // Few bits make ties and exact values common, and the exponents pass both ends of the format.
    const long double fraction = std::ldexp(static_cast<long double>(bits | u64{1} << 63U), -63);
    const auto cut = [&](int kept) {
      return std::ldexp(std::floor(std::ldexp(fraction, kept)), -kept);
    };
    const long double sign = bits % 3 == 0 ? -1 : 1;
    const auto near_float =
        static_cast<double>(sign * std::ldexp(cut(static_cast<int>(bits % 29)),
                                              static_cast<int>(mix(bits) % 290) - 158));
    ASSERT_EQ(FloatFormat(32).rounded(near_float, mode),
              std::bit_cast<std::uint32_t>(rounded_by_hardware<float>(near_float, mode)))
        << near_float;
    const long double near_double = sign * std::ldexp(cut(static_cast<int>(bits % 64)),
                                                      static_cast<int>(mix(bits) % 2120) - 1090);
    ASSERT_EQ(FloatFormat(64).rounded(near_double, mode),
              std::bit_cast<u64>(rounded_by_hardware<double>(near_double, mode)))
        << near_double;
  }
}

TEST(Floats, EveryHalfRoundsToItselfAndTheLargestIs65504) {
  const FloatFormat half(16);
  for (u64 bits = 0; bits <= 0xFFFF; ++bits) {
    ASSERT_EQ(half.rounded(half.value_of(bits), Rounding::nearest),
              half.is_nan(bits) ? 0x7E00 : bits);
  }
  EXPECT_EQ(half.value_of(0x7BFF), 65504);
  EXPECT_EQ(half.value_of(1), 0x1p-24);
  EXPECT_EQ(half.rounded(65520.0, Rounding::nearest), 0x7C00);
  EXPECT_EQ(half.rounded(1e9, Rounding::toward_zero), 0x7BFF);
}

TEST(Floats, HexIsWhatPrintfWrites) {
  for (u64 i = 0; i < 5000; ++i) {
    const auto bits = static_cast<std::uint32_t>(mix(i) >> (32 + i % 32));
    if (FloatFormat(32).is_nan(bits)) continue;
    std::array<char, 40> printed{};
    std::snprintf(printed.data(), printed.size(), "%a", double{std::bit_cast<float>(bits)});
    ASSERT_EQ(exact_text(bits, ValueFormat::float32), printed.data());
  }
}

TEST(Axes, KeysAscendWithTheValues) {
  const Axis half = whole_axis(ValueFormat::float16, 16);
  const FloatFormat format(16);
  for (u64 key = half.key_of(0xFC00); key < half.key_of(0x7C00); ++key) {
    ASSERT_EQ(half.key_of(half.bits_at(key)), key);
    ASSERT_LE(format.value_of(half.bits_at(key)), format.value_of(half.bits_at(key + 1)));
  }
  const Axis bytes = whole_axis(ValueFormat::signed_number, 8);
  EXPECT_EQ(static_cast<std::int64_t>(bytes.bits_at(0)), -128);
  EXPECT_EQ(bytes.bits_at(255), 127);
}

TEST(Axes, RowsVisitEveryNOnce) {
  EXPECT_TRUE(rc::check([] {
    const ClaimInfo claim = any_typed_claim();
    const u64 first = any_in(claim.domain.first, claim.domain.last);
    const Range values{first, first + std::min<u64>(claim.domain.last - first, any_in(0, 200'000))};
    Count next = values.first;
    for_each_row(claim.axes, values, [&](Keys keys, u64 count) {
      RC_ASSERT(n_at(claim.axes, keys) == next);
      u64& inner = keys[claim.axes.size() - 1];
      const Axis& axis = claim.axes.back();
      RC_ASSERT(axis.runs_backwards(inner) == axis.runs_backwards(inner + count - 1));
      inner += count - 1;
      next += count;
      RC_ASSERT(keys == keys_at(claim.axes, static_cast<u64>(next - 1)));
    });
    RC_ASSERT(next - 1 == values.last);
  }));
}

TEST(Axes, AtMostTwoToThe64Combinations) {
  const Axis word = whole_axis(ValueFormat::number, 32);
  EXPECT_EQ(domain_of({word, word}), (Range{0, kMaxU64}));
  EXPECT_FALSE(domain_of({word, word, whole_axis(ValueFormat::number, 1)}));
  const Axes lopsided{{.keys = {7, 7}}, whole_axis(ValueFormat::number, 64)};
  EXPECT_EQ(keys_at(lopsided, kMaxU64), (Keys{7, kMaxU64}));
}

TEST(InputReader, WhatAReportShowsReadsBack) {
  EXPECT_TRUE(rc::check([] {
    const ClaimInfo claim = any_typed_claim();
    const u64 n = typed_draw(claim.axes, claim.domain, any_u64());
    RC_ASSERT(claim.domain.contains(n));
    RC_ASSERT(read_input(fmt::format("{}", fmt::join(argument_texts(n, claim), " ")), "", claim) ==
              keys_at(claim.axes, n));
    if (const std::string text = short_input_text(n, claim); text.find("nan") == std::string::npos)
      RC_ASSERT(read_input(text, "", claim) == keys_at(claim.axes, n));
  }));
}

TEST(InputReader, RefusesWhatWouldBeAnotherInputThanWasMeant) {
  const ClaimInfo floats = claim_on({whole_axis(ValueFormat::float32, 32)});
  const auto refusal = [](const char* text, const ClaimInfo& claim) {
    return refusal_of([&] { read_input(text, "input", claim); });
  };
  EXPECT_THAT(refusal("0x3F800000", floats), HasSubstr("not as bits"));
  EXPECT_THAT(refusal("0x1.0000001p0", floats), HasSubstr("exactly"));
  EXPECT_THAT(refusal("1e39", floats), HasSubstr("0 or infinity"));
  EXPECT_THAT(refusal("1e-60", floats), HasSubstr("0 or infinity"));
  for (const char* bad : {"1,5", "--1", "1.5x", "", "1 2", "nan(0x0)"})
    EXPECT_THAT(refusal(bad, floats), HasSubstr("write a number")) << bad;
  const ClaimInfo ints = claim_on({whole_axis(ValueFormat::signed_number, 32)});
  EXPECT_THAT(refusal("2^31", ints), HasSubstr("outside the domain"));
  EXPECT_THAT(refusal("-2147483649", ints), HasSubstr("outside the domain"));
  EXPECT_EQ(read_input("-2^31+5", "", ints), Keys{5});
}

TEST(InputReader, AZeroBoundTakesBothZeros) {
  const ClaimInfo claim = claim_on({whole_axis(ValueFormat::float32, 32)});
  EXPECT_EQ(short_input_text(read_bound("0", "", claim, End::from), claim), "-0");
  EXPECT_EQ(short_input_text(read_bound("-0", "", claim, End::to), claim), "0");
}

TEST(TypedSamples, FloatEdgesHaveZerosSubnormalsBinadesInfinitiesAndNans) {
  const ClaimInfo claim = claim_on({whole_axis(ValueFormat::float64, 64)});
  const std::vector<u64> edges = typed_edges(claim, claim.domain);
  const auto has = [&](double value) {
    return std::ranges::binary_search(edges, claim.axes[0].key_of(std::bit_cast<u64>(value)));
  };
  for (const double sign : {1.0, -1.0}) {
    for (int exponent = -1074; exponent <= 1024; ++exponent) {
      const double start = std::ldexp(sign, exponent);
      ASSERT_TRUE(has(start) && has(std::nextafter(start, 0))) << start;
    }
    EXPECT_TRUE(has(std::copysign(std::numeric_limits<double>::quiet_NaN(), sign)));
    EXPECT_TRUE(has(std::copysign(std::numeric_limits<double>::signaling_NaN(), sign)) ||
                has(std::bit_cast<double>(std::bit_cast<u64>(sign * HUGE_VAL) + 1)));
  }
}

TEST(TypedSamples, EdgesOfManyArgumentsStayFewAndKeepTheCorners) {
  const ClaimInfo claim = claim_on(Axes(8, whole_axis(ValueFormat::signed_number, 8)));
  const std::vector<u64> edges = typed_edges(claim, claim.domain);
  EXPECT_LE(edges.size(), 1U << 21U);
  EXPECT_TRUE(std::ranges::binary_search(
      edges,
      n_at(claim.axes, read_input("-128 127 0 0 0 -128 127 0", "", claim).value_or(Keys()))));
}

TEST(TypedSamples, FloatsAreDrawnEvenlyByBitPattern) {
  const ClaimInfo claim = claim_on({whole_axis(ValueFormat::float64, 64)});
  int subnormal = 0;
  int negative = 0;
  for (u64 i = 0; i < 100'000; ++i) {
    const auto x =
        std::bit_cast<double>(claim.axes[0].bits_at(typed_draw(claim.axes, claim.domain, mix(i))));
    subnormal += std::fpclassify(x) == FP_SUBNORMAL ? 1 : 0;
    negative += std::signbit(x) ? 1 : 0;
  }
  EXPECT_NEAR(subnormal, 100'000.0 / 2048, 30);
  EXPECT_NEAR(negative, 50'000, 700);
}

}  // namespace
}  // namespace everyn::test
