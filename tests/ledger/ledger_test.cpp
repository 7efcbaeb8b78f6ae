#include "ledger/format.hpp"
#include "os/files.hpp"
#include "os/fingerprint.hpp"
#include "report/sweep_summary.hpp"
#include "support/made_up_work.hpp"
#include "support/properties.hpp"

namespace everyn::test {
namespace {

// It has one record of every kind.
Ledger small_ledger(const std::string& host) {
  Ledger ledger = made_up_ledger({1, 1000}, {699, 702}, host, {.mismatches = {700}});
  ledger.job.claim.tolerance = Tolerance{ErrorUnit::relative, 1e-3};
  ledger.job.claim.axes = {{ValueFormat::float64, 64, ledger.job.claim.domain}};
  Tile tile{.indices = {8, 10}, .hosts = HostSet(Host("other"))};
  tile.tally.offer_maximum({INFINITY, 8});
  tile.tally.count_in_bucket(1);
  ledger.coverage.add(tile);
  ledger.coverage.drop_host(Host("gone"));
  ledger.faults.insert({"2026-01-01T00:00:00Z", host, "a\nfault", false, 7});
  ledger.remarks.insert("a remark");
  ledger.recheck = {0.05, RangeSet({1, 9})};
  ledger.consolidate();
  return ledger;
}

std::string body_of(const std::string& text) { return text.substr(0, text.rfind("checksum")); }
std::string sealed(const std::string& body) {
  return body + "checksum " + fingerprint(body) + "\n";
}

History history_of_all(std::vector<Ledger> ledgers) {
  return std::get<SweepEvidence>(summarise(join_all(std::move(ledgers)), 20).evidence).history;
}

TEST(LedgerFormat, RoundTrips) {
  const Ledger ledger = small_ledger("a \"host\"\n");
  const std::string text = ledger_text(ledger);
  const Ledger read = parse_ledger(text, "f");
  EXPECT_EQ(ledger_text(read), text);
  EXPECT_TRUE(same_tiles(read.coverage, ledger.coverage));
  EXPECT_EQ(read.faults, ledger.faults);
}

TEST(LedgerFormat, AnySetOfHostsRoundTrips) {
  EXPECT_TRUE(rc::check([] {
    Ledger ledger{.job = made_up_job({0, 9})};
    for (u64 index = 0; index < 3; ++index) {
      Tile tile{.indices = {index, index}};
      for (u64 count = any_in(0, 60); count > 0; --count)
        tile.hosts.add(Host(std::to_string(any_in(0, 99))));
      ledger.coverage.add(tile);
    }
    RC_ASSERT(std::ranges::equal(parse_ledger(ledger_text(ledger), "f").coverage.tiles(),
                                 ledger.coverage.tiles(), {}, &Tile::hosts, &Tile::hosts));
  }));
}

TEST(LedgerFormat, AcceptsNoCutAndNoChangedByte) {
  const std::string text = ledger_text(small_ledger("host"));
  for (std::size_t i = 0; i < text.size(); ++i) {
    EXPECT_THROW(parse_ledger(text.substr(0, i), "f"), DamagedLedger) << i;
    for (const char replacement : {static_cast<char>(text[i] ^ 1), '\r', '\0'}) {
      std::string changed = text;
      changed[i] = replacement;
      EXPECT_THROW(parse_ledger(changed, "f"), DamagedLedger) << i;
    }
  }
}

TEST(LedgerFormat, CarriesANewRecordAlongUnlessItIsMarkedAsNeeded) {
  const std::string body = body_of(ledger_text(small_ledger("host")));
  EXPECT_THAT(
      ledger_text(join_all({small_ledger("a"), parse_ledger(sealed(body + "later {1}\n"), "f")})),
      HasSubstr("\nlater {1}\n"));
  for (const std::string& later : {body + "!later {1}\n", std::string("everyn ledger 4\n")})
    EXPECT_THAT(refusal_of([&] { parse_ledger(sealed(later), "f"); }),
                HasSubstr("use a newer one"));
}

TEST(LedgerFormat, ARightChecksumDoesNotExcuseABadField) {
  for (const char* field : {"\"domain\":[", "\"settles\":", "\"range\":[", "\"seed\":", "\"runs\":",
                            "\"failing\":[", "\"left\":[[", "\"hosts\":", "\ntile"}) {
    std::string body = body_of(ledger_text(small_ledger("host")));
    body.insert(body.find(field) + std::string_view(field).size() + 1, "z");
    EXPECT_THROW(parse_ledger(sealed(body), "f"), DamagedLedger) << field;
  }
}

TEST(Join, APieceGivenTwiceCountsOnceAndIsNotDoubleChecked) {
  const Ledger piece = made_up_ledger({1, 1000}, {1, 600}, "a");
  const Summary summary = summarise(join_all({piece, piece}), 20);
  EXPECT_TRUE(summary.extent.checked == 600 && summary.seconds == Seconds(1));
  EXPECT_EQ(history_of_all({piece, piece}).double_checked, 0);
  EXPECT_EQ(summary.verdict(), Verdict::incomplete);
}

TEST(Join, OnlyWorkThatWasComparedIsDoubleChecked) {
  constexpr Range kJob{0, 131'071};  // in tiles of 64
  const Ledger whole = made_up_ledger(kJob, kJob, "a");
  const Ledger part = made_up_ledger(kJob, {0, 333}, "b");
  EXPECT_EQ(history_of_all({whole, part, made_up_ledger(kJob, {334, 999}, "c")}).double_checked,
            960);
  // 320..333 lies inside a tile of the other ledger, whose total says nothing of it.
  for (const History& history :
       {history_of_all({whole, part}), history_of_all({join_all({whole, part}), part, whole})}) {
    EXPECT_TRUE(history.double_checked == 320 && history.uncompared == 14);
  }
}

TEST(Join, CopiesThatWentOnApartAreDoubleCheckedOnlyWhereBothRan) {
  constexpr Range kJob{0, 131'071};
  Ledger one = made_up_ledger(kJob, {0, 9}, "a");
  Ledger other = one;
  for (Ledger* copy : {&one, &other}) {
    add_leg(*copy, RangeSet({10, 63}), "a");
    copy->consolidate();
  }
  EXPECT_EQ(history_of_all({one, other}).double_checked, 54);
}

TEST(Join, TakesRangesThatTouchAndRefusesAHole) {
  const auto with = [](Range next) {
    return join_all({made_up_ledger({1, 99}, {1, 99}, "a"), made_up_ledger(next, next, "a")});
  };
  EXPECT_EQ(summarise(with({100, 500}), 0).extent.checked, 500);
  EXPECT_THAT(refusal_of([&] { with({101, 500}); }), HasSubstr("leave out 100"));
}

TEST(Version1, ABlockIsComparedWithTheTilesThatFillIt) {
  const auto old = [](const char* name) {
    return parse_ledger(read_file(Path(EVERYN_FIXTURES) / "disagreeing" / name, 9999), name);
  };
  Ledger rerun{.job = old("a.ledger").job};
  Coverage tiles;
  for (u64 n = 256; n < 512; ++n) {
    const u64 moves = static_cast<u64>(std::popcount(n - 1));
    tiles.add({n, 0}, {.totals = {moves, moves % 2}, .digest = Digest::of(n, 1, moves)},
              MismatchList(1));
  }
  tiles.credit_to(Host("gamma"), "leg");
  rerun.coverage.add(tiles);
  EXPECT_EQ(history_of_all({old("a.ledger"), rerun}).cross_checked, 256);
  EXPECT_TRUE(history_of_all({old("b.ledger"), rerun}).has_open_dispute());
  EXPECT_THAT(
      history_of_all({old("a.ledger"), old("b.ledger"), rerun}).disputes.at(0).outvoted.names(),
      ElementsAre("<b>beta</b>"));
}

}  // namespace
}  // namespace everyn::test
