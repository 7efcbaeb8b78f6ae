#include <everyn/everyn.hpp>
#include <set>

#include "functions/batch.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

using Spoil = std::function<void(std::span<const float>, std::span<float>)>;

// Neighbouring floats are well within the tolerance of each other.
Result halved_and_then(const Spoil& spoil, float last = 1.0625F) {
  const auto halve = [&](std::span<const float> in, std::span<float> out) {
    for (std::size_t i = 0; i < in.size(); ++i) out[i] = in[i] / 2;
    spoil(in, out);
  };
  return verify(Check(
                    "halve", between(1.0F, last), [](double x) { return x / 2; },
                    batched<float, float>(halve))
                    .within_relative(1e-3));
}

TEST(Batched, RightCodeHolds) {
  EXPECT_TRUE(halved_and_then([](auto /*in*/, auto /*out*/) {}));
}

TEST(Batched, TwoSwappedLanesAreFoundEvenWithinATolerance) {
  const Result result = halved_and_then([](auto /*in*/, auto out) {
    for (std::size_t i = 0; i + 8 <= out.size(); i += 8) std::swap(out[i + 2], out[i + 3]);
  });
  EXPECT_FALSE(result);
  EXPECT_THAT(result.report, testing::ContainsRegex("element [0-9]+ of a batch of [0-9]+"));
}

TEST(Batched, ABadTailOrAlignmentIsFound) {
  EXPECT_FALSE(halved_and_then([](auto /*in*/, auto out) {
    if (out.size() % 16 == 15) out.back() = 0;
  }));
  EXPECT_FALSE(halved_and_then([](auto in, auto out) {
    if (reinterpret_cast<std::uintptr_t>(in.data()) % 32 == 12) out.front() = 0;
  }));
}

TEST(Batched, EveryLengthOfTailIsFoundInADomainOfBytes) {
  for (std::size_t tail = 0; tail < 64; ++tail) {
    const auto copy = [tail](std::span<const std::uint8_t> in, std::span<std::uint8_t> out) {
      std::ranges::copy(
          in.first(in.size() > 64 && in.size() % 64 == tail ? in.size() - 1 : in.size()),
          out.begin());
    };
    EXPECT_FALSE(verify(Check(
                            "copy", all<std::uint8_t>(), [](unsigned n) { return n; },
                            batched<std::uint8_t, std::uint8_t>(copy)),
                        {.fail_fast = true}))
        << tail;
  }
}

TEST(Batched, AnOutputThatIsNeverWrittenIsFoundWhateverItShouldBe) {
  const auto nothing = [](std::span<const std::uint8_t> /*in*/, std::span<std::uint8_t> /*out*/) {};
  EXPECT_EQ(verify(Check(
                       "skip", all<std::uint8_t>(), [](unsigned n) { return n; },
                       batched<std::uint8_t, std::uint8_t>(nothing)))
                .mismatches,
            256);
}

TEST(Batched, AnOutputThatIsAddedToIsFound) {
  const auto add = [](std::span<const float> in, std::span<float> out) {
    for (std::size_t i = 0; i < in.size(); ++i) out[i] += in[i];
  };
  for (const float first : {1e-20F, 1.0F, 1e20F}) {
    EXPECT_FALSE(verify(Check(
        "add", between(first, first * 1.001F), [](float x) { return x; },
        batched<float, float>(add))));
  }
}

template <class Out>
bool agree_when_both_drop_the_tail() {
  const auto all_but_last = batched<int, Out>([](std::span<const int> in, std::span<Out> out) {
    std::fill_n(out.begin(), in.size() - 1, Out{1});
  });
  return static_cast<bool>(verify(Check("tail", between(0, 999), all_but_last, all_but_last)));
}

TEST(Batched, TwoFunctionsCannotAgreeOnAResultThatNeitherWrote) {
  EXPECT_FALSE(agree_when_both_drop_the_tail<std::uint8_t>());
  EXPECT_FALSE(agree_when_both_drop_the_tail<float>());
  EXPECT_FALSE(agree_when_both_drop_the_tail<bool>());
}

TEST(Batched, AWritePastTheOutputIsAFailure) {
  const Result result = halved_and_then([](auto /*in*/, auto out) {
    if (out.size() % 4 == 3) *std::to_address(out.end()) = 0;
  });
  ASSERT_FALSE(result.first_mismatches.empty());
  EXPECT_THAT(result.first_mismatches[0].exception, HasSubstr("wrote outside its output"));
}

TEST(Batched, AnExceptionIsPinnedToItsInputInLargeAndSmallDomains) {
  for (const float last : {1.0625F, 1.0001F}) {
    const Result result = halved_and_then(
        [](auto in, auto /*out*/) {
          if (std::ranges::count(in, 1 + 0x1p-14F) > 0) throw std::domain_error("no");
        },
        last);
    ASSERT_EQ(result.mismatches, 1);
    EXPECT_EQ(result.first_mismatches[0].n, 0x3F800200);
  }
}

TEST(Batched, TroubleThatNoSingleInputHasIsNotLost) {
  const Result result = halved_and_then([](auto in, auto /*out*/) {
    if (in.size() == 33) throw std::length_error("33");
  });
  ASSERT_FALSE(result.first_mismatches.empty());
  EXPECT_THAT(result.first_mismatches[0].exception, HasSubstr("33 in a batch of 33"));
}

TEST(Batched, EachNHasOneBatchWhoseMembersLieInTheDomain) {
  EXPECT_TRUE(rc::check([] {
    const Range domain = any_range(300'000);
    const u64 n = any_in(domain.first, domain.last);
    const Batch batch = Batch::holding(n, domain);
    RC_ASSERT(batch.own.contains(n) && batch.length <= Batch::kMostLength);
    RC_ASSERT(batch.member(batch.first_place + (n - batch.own.first), domain) == n);
    for (const u64 end : {batch.own.first, batch.own.last})
      RC_ASSERT(Batch::holding(end, domain).own == batch.own);
    for (std::size_t place = 0; place < batch.length; ++place)
      RC_ASSERT(domain.contains(batch.member(place, domain)));
  }));
}

}  // namespace
}  // namespace everyn::test
