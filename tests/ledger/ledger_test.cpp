#include "ledger/file.hpp"
#include "ledger/format.hpp"
#include "ledger/history.hpp"
#include "ledger/join.hpp"
#include "report/summary.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

constexpr Range kJobRange{1, 1000};

NamedLedger ledger_of(Range part, const std::string& host) {
  const ClaimRequest request = with_formula("counter", "popcount(n-1) + (n == 700)");
  Ledger ledger{.job = {cli::make_claim(request)->info(), Inputs::range(kJobRange).spec()},
                .coverage = sweep(request, part)};
  Leg& leg = ledger.legs.emplace_back(start_leg("scalar", 1));
  leg.origin.host = host;
  leg.indices = RangeSet(part);
  leg.checked = part.size();
  leg.seconds = Seconds(1);
  return {host + ".ledger", ledger};
}

Summary joined_summary(std::vector<NamedLedger> ledgers) {
  return summarise(join_ledgers(std::move(ledgers)), 20);
}

TEST(LedgerFormat, RoundTrips) {
  const std::string text = ledger_text(ledger_of({3, 900}, "a \"host\"\n").ledger);
  EXPECT_EQ(ledger_text(parse_ledger(text, "f")), text);
}

TEST(LedgerFormat, AcceptsNoCutAndNoChangedByte) {
  const std::string text = ledger_text(ledger_of({3, 900}, "host").ledger);
  for (std::size_t i = 0; i < text.size(); ++i) {
    EXPECT_THROW(parse_ledger(text.substr(0, i), "f"), DamagedLedger) << i;
    for (const char replacement : {static_cast<char>(text[i] ^ 1), '\r', '\0'}) {
      std::string changed = text;
      changed[i] = replacement;
      EXPECT_THROW(parse_ledger(changed, "f"), DamagedLedger) << i;
    }
  }
}

TEST(LedgerFormat, RefusesALaterVersionByName) {
  const std::string body = "everyn ledger 2\n";
  EXPECT_THAT(refusal_of([&] { parse_ledger(body + "checksum " + fingerprint(body) + "\n", "f"); }),
              HasSubstr("use a newer one"));
}

TEST(LedgerFormat, ARightChecksumDoesNotExcuseABadField) {
  const std::string text = ledger_text(ledger_of({3, 900}, "host").ledger);
  for (const char* field : {"\"domain\":[", "\"settles\":", "\"range\":[",
                            "\"seed\":", "\"runs\":", "\"kind\":", "\nblock"}) {
    std::string body = text.substr(0, text.rfind("checksum"));
    body.insert(body.find(field) + std::string_view(field).size() + 1, "x");
    EXPECT_THROW(parse_ledger(body + "checksum " + fingerprint(body) + "\n", "f"), DamagedLedger)
        << field;
  }
}

TEST(LedgerHistory, AMonthOfRestartsStaysUnderOneMebibyteAndKeepsItsTime) {
  Ledger ledger = ledger_of({1, 1}, "host").ledger;
  constexpr u64 kLegs = u64{30} * 24 * 4;
  for (u64 i = 1; i < kLegs; ++i) {
    Leg leg = start_leg("avx2", 128);
    leg.origin.build = std::to_string(i / 10);
    leg.indices = RangeSet({i << 40U, ((i + 1) << 40U) - 1});
    for (int second = 1; second <= 900; ++second) {
      leg.seconds = Seconds(second);
      leg.checked += 400'000'000'000;
      note_progress(leg);
    }
    ledger.legs.push_back(leg);
    fold_old_legs(ledger.legs);
  }
  EXPECT_LT(ledger_text(ledger).size(), 1U << 20U);
  EXPECT_DOUBLE_EQ(summarise(ledger, 0).seconds.count(), 1 + 900.0 * (kLegs - 1));
}

TEST(Join, APieceGivenTwiceCountsOnceAndIsNotDoubleChecked) {
  const NamedLedger piece = ledger_of({1, 600}, "a");
  const Summary summary = joined_summary({piece, piece});
  EXPECT_TRUE(summary.checked == 600 && summary.double_checked == 0 &&
              summary.seconds == Seconds(1));
  EXPECT_EQ(summary.verdict(), Verdict::incomplete);
}

TEST(Join, OnlyWorkThatWasComparedIsDoubleChecked) {
  const NamedLedger whole = ledger_of(kJobRange, "a");
  EXPECT_EQ(
      joined_summary({whole, ledger_of({1, 333}, "b"), ledger_of({334, 1000}, "c")}).double_checked,
      1000);
  // 256..333 lies inside the other ledger's block 256..511, whose total says nothing of it.
  const NamedLedger part = ledger_of({1, 333}, "b");
  EXPECT_EQ(joined_summary({whole, part}).double_checked, 255);
  EXPECT_EQ(joined_summary({{"merged", join_ledgers({whole, part})}, part, whole}).double_checked,
            255);
}

TEST(Join, FindsADisagreementInAnyOrderAndNamesTheHosts) {
  std::vector ledgers{ledger_of({256, 511}, "alpha"), ledger_of({256, 300}, "beta"),
                      ledger_of({301, 511}, "gamma")};
  Tally corrupt = ledgers[0].ledger.coverage.tally();
  corrupt.digest += Digest(1);
  ledgers[0].ledger.coverage = Coverage();
  ledgers[0].ledger.coverage.add({256, 8}, corrupt);
  do {
    EXPECT_THAT([&] { join_ledgers(ledgers); },
                testing::ThrowsMessage<RunError>(
                    testing::AllOf(HasSubstr("host 'alpha'"), HasSubstr("host 'gamma'"))));
  } while (std::ranges::next_permutation(ledgers, {}, &NamedLedger::name).found);
}

TEST(Join, AnyOverlappingPiecesInAnyOrderGiveTheUnbrokenResult) {
  const Ledger whole = ledger_of(kJobRange, "whole").ledger;
  EXPECT_TRUE(rc::check([&] {
    std::vector<NamedLedger> pieces;
    for (u64 next = 1; next <= kJobRange.last;) {
      const Range part{any_in(1, next), any_in(next, kJobRange.last)};
      pieces.insert(pieces.begin() + static_cast<std::ptrdiff_t>(any_in(0, pieces.size())),
                    ledger_of(part, "h"));
      next = part.last + 1;
    }
    const Ledger joined = join_ledgers(pieces);
    RC_ASSERT(bool(joined.coverage.blocks() == whole.coverage.blocks()));
    RC_ASSERT(failing_n(joined.coverage) == std::vector<u64>{700});
  }));
}

}  // namespace
}  // namespace everyn::test
