#include <set>
#include "base/bits.hpp"
#include "inputs/edges.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

constexpr Range kAll{1, kMaxU64};
constexpr u64 kPage = u64{1} << kPageBits;

TEST(Spread, RunToItsEndEqualsTheRange) {
  EXPECT_TRUE(rc::check([] {
    const Range range = any_range(40 * kPage);
    const Tally spread =
        sweep_inputs(cli::make_claim({}), Inputs::spread(range), {.threads = 2}).sum();
    RC_ASSERT(bool(spread == sweep({}, range).sum()));
  }));
}

TEST(Spread, VariesEveryBitFromTheStartAndNeverRepeats) {
  const Inputs inputs = Inputs::spread(kAll);
  std::set<u64> pages;
  std::array<u64, 64> ones{};
  for (u64 step = 1; step <= 256; ++step) {
    const u64 n = inputs.at(step * kPage);
    pages.insert(n);
    for (unsigned bit = 0; bit < 64; ++bit) ones[bit] += n >> bit & 1U;
  }
  EXPECT_EQ(pages.size(), 256);
  for (unsigned bit = kPageBits; bit < 64; ++bit)
    EXPECT_TRUE(ones[bit] > 64 && ones[bit] < 192) << bit;
}

TEST(Edges, HoldEachDocumentedFamilyInOrder) {
  const std::vector<u64> edges = edge_values(kAll);
  EXPECT_TRUE(std::ranges::adjacent_find(edges, std::greater_equal()) == edges.end());
  for (const u64 n : std::array<u64, 7>{1, 4096, (1ULL << 40U) - 1024, (1ULL << 63U) + 1024,
                                        0x8000100000000400, 0x00FFF000000FF000, kMaxU64}) {
    EXPECT_TRUE(std::ranges::binary_search(edges, n)) << n;
  }
  EXPECT_FALSE(std::ranges::binary_search(edges, kGolden));
  EXPECT_EQ(core_edge_values(kAll).size(), 434);
  EXPECT_THAT(edge_values({kGolden, kGolden + 1}), ElementsAre(kGolden, kGolden + 1));
}

TEST(Random, DrawsEvenlyOverBitLengthsWithinTheRange) {
  const Range range{100, 1ULL << 38U};
  const Inputs inputs = Inputs::random(range, 33'000, 7);
  std::map<u64, int> lengths;
  for (u64 i = 0; i < 33'000; ++i) {
    ASSERT_TRUE(range.contains(inputs.at(i)));
    ++lengths[64 - clz(inputs.at(i))];
  }
  EXPECT_EQ(lengths.size(), 33);
  for (const auto& [length, draws] : lengths) EXPECT_NEAR(draws, 1000, 150) << length;
  EXPECT_NE(inputs.at(1), Inputs::random(range, 33'000, 8).at(1));
}

TEST(Inputs, CountingByValueAgreesWithVisitingEachPage) {
  EXPECT_TRUE(rc::check([] {
    const Range range = any_range(u64{200} << kPageBits);
    const Inputs inputs = Inputs::spread(range);
    const u64 first = any_in(range.first, range.last);
    const Range indices{first, any_in(first, range.last)};
    const u64 last = any_in(range.first, range.last);
    Count count = 0;
    for_each_aligned_piece(indices, kPageBits, [&](Range page) {
      const auto below = intersection({inputs.at(page.first), inputs.at(page.last)}, {0, last});
      count += below ? below->size() : 0;
    });
    RC_ASSERT(bool(inputs.count_up_to(last, indices) == count));
    RC_ASSERT(inputs.index_of(inputs.at(indices.last), indices) == indices.last);
  }));
  EXPECT_TRUE(Inputs::spread({1, kMaxU64}).count_up_to(kGolden, {1, kMaxU64}) == kGolden);
}

}  // namespace
}  // namespace everyn::test
