#include <fstream>
#include "counter/claim.hpp"
#include "counter/faster_scan.hpp"
#include "counter/group.hpp"
#include "counter/node_speed.hpp"
#include "counter/self_check.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

using counter::Question;

void for_each_kernel(const std::function<void(const counter::Kernel&, Question)>& visit) {
  for (const counter::Kernel& kernel : counter::available_kernels()) {
    for (const Question question : {Question::moves, Question::winner}) visit(kernel, question);
  }
}

// Written from the puzzle's words, and sharing nothing with src/.
u64 moves_by_hand(u64 counter) {
  u64 moves = 0;
  for (; counter > 1; ++moves) {
    u64 power = 1;
    while (power <= counter / 2) power *= 2;
    counter = power == counter ? counter / 2 : counter - power;
  }
  return moves;
}

TEST(Rules, TheSimulatorPlaysThePuzzle) {
  EXPECT_TRUE(rc::check([] {
    const u64 n = any_n();
    RC_ASSERT(counter::simulate(n) == moves_by_hand(n));
  }));
}

TEST(Kernels, AgreeWithThePlainSimulatorLaneByLane) {
  EXPECT_TRUE(rc::check([] {
    const Range range = any_range(1500);
    std::vector<u64> list(any_in(1, 1100));
    const u64 seed = any_u64();
    for (std::size_t i = 0; i < list.size(); ++i)
      list[i] = std::max<u64>(1, mix(seed + i) >> (i % 64) << (i % 7));
    for_each_kernel([&](const counter::Kernel& kernel, Question question) {
      counter::Group group(kernel, question);
      Tally tally;
      u64 right = 0;
      const auto compare = [&] {
        for_each_value(group.lanes(), [&](u64 lane) {
          const u64 expected = counter::answer(question, counter::simulate(group.n_at(lane)));
          right +=
              group.simulated().at(lane) == expected && group.closed_form().at(lane) == expected
                  ? 1U
                  : 0U;
        });
      };
      group.play(range, tally, compare);
      group.play(list, tally, compare);
      RC_ASSERT(right == static_cast<u64>(range.size()) + list.size());
    });
  }));
}

TEST(Kernels, SimulateWhatTheyPlayBesideTheClosedForm) {
  EXPECT_TRUE(rc::check([] {
    Range range = any_range(30'000);
    range.last = std::min(range.last, range.first | low_mask(kPageBits));
    const counter::InjectedFault fault{.n = any_in(range.first, range.last), .in_simulator = true};
    for_each_kernel([&](const counter::Kernel& kernel, Question question) {
      counter::Group group(kernel, question, fault);
      std::array<Tally, 2> tallies;
      std::array<std::vector<std::pair<u64, u64>>, 2> seen;
      const auto note = [&](std::size_t side) {
        for_each_value(group.lanes(), [&](u64 lane) {
          seen[side].emplace_back(group.n_at(lane), group.simulated().at(lane));
        });
      };
      group.simulate(range, tallies[0], [&] { note(0); });
      group.play(range, tallies[1], [&] { note(1); });
      RC_ASSERT(bool(seen[0].size() == range.size() && seen[0] == seen[1]));
      RC_ASSERT(bool(tallies[0] == tallies[1]));
    });
  }));
}

TEST(Kernels, ReproduceTheKnownTotals) {
  std::ifstream file(EVERYN_FIXTURES "/counter-totals.tsv");
  file.ignore(100, '\n');
  int rows = 0;
  for (u64 from = 0, to = 0, moves = 0, wins = 0; file >> from >> to >> moves >> wins; ++rows) {
    for_each_kernel([&](const counter::Kernel& kernel, Question question) {
#ifdef __SANITIZE_ADDRESS__
      if (to - from > 10'000'000) return;
#endif
      if (to - from > 10'000'000 && &kernel != &counter::find_kernel("auto")) return;
      const Tally tally = sweep_inputs(counter::make_claim(question, kernel),
                                       Inputs::range({from, to}), {.threads = 2})
                              .sum();
      const auto expected = question == Question::moves ? std::array<u128, kMaxTotals>{moves, wins}
                                                        : std::array<u128, kMaxTotals>{wins};
      EXPECT_TRUE(tally.mismatches == 0 && tally.totals == expected)
          << kernel.name << " from " << from;
    });
  }
  EXPECT_EQ(rows, 12);
}

TEST(Kernels, CatchAClosedFormThatIsWrongAtAnyOneN) {
  EXPECT_TRUE(rc::check([] {
    const Range range = any_range(5000);
    const u64 n = any_in(range.first, range.last);
    for_each_kernel([&](const counter::Kernel& kernel, Question question) {
      const counter::InjectedFault fault{
          .n = n, .plane = question == Question::moves ? static_cast<unsigned>(n % 6) : 0};
      const auto claim = counter::make_claim(question, kernel, nullptr, fault);
      Findings findings(2);
      for_each_aligned_piece(range, kPageBits, [&](Range piece) {
        claim->checker()->check(piece, findings, StopToken());
      });
      RC_ASSERT(failing_n(findings.listed.items()) == std::vector{n});
    });
  }));
}

TEST(Kernels, GiveTheSameTilesAsEachOther) {
  EXPECT_TRUE(rc::check([] {
    const Range range = any_range(150'000);
    ClaimRequest request{any_in(0, 1) == 0 ? "counter" : "counter-winner"};
    if (any_in(0, 1) == 0)
      request.candidate = {CandidateKind::formula, "popcount(n-1) + (n % 1009 == 5)"};
    const Coverage fastest = sweep(request, range, 1);
    const auto& kernels = counter::available_kernels();
    request.kernel = kernels[any_in(0, kernels.size() - 1)].name;
    const Coverage other = sweep(request, range, static_cast<unsigned>(any_in(1, 5)));
    RC_ASSERT(bool(same_tiles(other, fastest) && listed(other) == listed(fastest)));
  }));
}

// Its two sides agree, and its winners add up to half, as those of any aligned block do.
TEST(Audit, CatchesAKernelThatPlaysTheWrongN) {
  counter::Kernel astray = counter::portable_kernel();
  static constexpr u64 kStuckBit = u64{1} << 40U;
  astray.moves.scan = [](Range values, const counter::InjectedFault& fault,
                         counter::LaneValues& last) {
    return counter::portable_kernel().moves.scan(
        {values.first ^ kStuckBit, values.last ^ kStuckBit}, fault, last);
  };
  astray.winner.scan = [](Range values, const counter::InjectedFault& fault,
                          counter::LaneValues& last) {
    return counter::portable_kernel().winner.scan(
        {values.first ^ kStuckBit, values.last ^ kStuckBit}, fault, last);
  };
  for (const Question question : {Question::moves, Question::winner}) {
    EXPECT_THROW(sweep_inputs(counter::make_claim(question, astray),
                              Inputs::range({1ULL << 32U, (1ULL << 32U) + (1U << 24U) - 1}), {}),
                 AuditFailure);
    EXPECT_THROW(counter::quick_self_check(astray, question), AuditFailure);
  }
}

TEST(SelfCheck, FailsForAKernelThatComparesNothing) {
  counter::Kernel blind = counter::portable_kernel();
  blind.moves.scan = [](Range values, const counter::InjectedFault& /*fault*/,
                        counter::LaneValues& last) {
    return counter::portable_kernel().moves.scan(values, {}, last);
  };
  EXPECT_THROW(counter::quick_self_check(blind, Question::moves), RunError);
  EXPECT_THROW(counter::check_wrong_closed_forms(blind, Question::moves), RunError);
}

TEST(SelfCheck, CoversTheShortScanToo) {
  counter::Kernel blind = counter::portable_kernel();
  blind.moves.short_scan = [](Range values, const counter::InjectedFault& /*fault*/,
                              counter::LaneValues& last) {
    return counter::portable_kernel().moves.scan(values, {}, last);
  };
  EXPECT_THROW(counter::quick_self_check(blind, Question::moves), AuditFailure);
  EXPECT_THROW(counter::check_wrong_closed_forms(blind, Question::moves), AuditFailure);
}

TEST(SelfCheck, CoversTheLoopThatHasNoClosedForm) {
  counter::Kernel swapping = counter::portable_kernel();
  swapping.winner.simulate = [](Range values, const counter::InjectedFault& fault,
                                std::span<counter::LaneValues> groups) {
    const counter::Sums sums = counter::portable_kernel().winner.simulate(values, fault, groups);
    std::swap(groups.front(), groups.back());
    return sums;
  };
  EXPECT_THROW(counter::quick_self_check(swapping, Question::winner), AuditFailure);
}

// Two scans that only move a clock on, each by its own cost, and say which of them ran.
namespace pretend {
Seconds clock;
std::array<Seconds, 2> costs;

template <std::size_t kWhich>
counter::Scan scan(Range /*values*/, const counter::InjectedFault& /*fault*/,
                   counter::LaneValues& /*last*/) {
  clock += costs[kWhich];
  return {{.sum = kWhich}};
}
}  // namespace pretend

TEST(FasterScan, FollowsWhicheverHasBeenFaster) {
  counter::FasterScan faster({pretend::scan<0>, nullptr, nullptr, nullptr, pretend::scan<1>},
                             [] { return pretend::clock; });
  const auto short_scans_in_a_round = [&](double long_cost, double short_cost) {
    pretend::costs = {Seconds(long_cost), Seconds(short_cost)};
    counter::LaneValues last;
    u64 count = 0;
    for (unsigned page = 0; page < counter::FasterScan::kRound; ++page)
      count += faster({0, low_mask(kPageBits)}, {}, last).sum;
    return count;
  };
  EXPECT_EQ(short_scans_in_a_round(1, 2), 2);
  short_scans_in_a_round(3, 2);
  EXPECT_EQ(short_scans_in_a_round(3, 2), counter::FasterScan::kRound - 2);
  short_scans_in_a_round(1, 2);
  EXPECT_EQ(short_scans_in_a_round(1, 2), 2);
}

TEST(FasterScan, IsNotSwayedByOneInterruptedPage) {
  constexpr unsigned kRound = counter::FasterScan::kRound;
  for (unsigned interrupted = 0; interrupted < kRound; ++interrupted) {
    counter::FasterScan faster({pretend::scan<0>, nullptr, nullptr, nullptr, pretend::scan<1>},
                               [] { return pretend::clock; });
    counter::LaneValues last;
    u64 short_scans = 0;
    for (unsigned page = 0; page < 2 * kRound; ++page) {
      pretend::costs = {Seconds(page == interrupted ? 100 : 1), Seconds(2)};
      short_scans += faster({0, low_mask(kPageBits)}, {}, last).sum;
    }
    ASSERT_EQ(short_scans, 4) << interrupted;
  }
}

// Its error is in one page, which neither the self-check nor an audit's sample meets.
TEST(NodeSpeed, RefusesAKernelThatGivesAnotherSignature) {
  counter::Kernel astray = counter::portable_kernel();
  astray.moves.scan = [](Range values, const counter::InjectedFault& fault,
                         counter::LaneValues& last) {
    counter::Scan scan = counter::portable_kernel().moves.scan(values, fault, last);
    if (values.size() > counter::kGroupSize && values.contains(counter::kTypicalN + 5'000'000))
      ++scan.sum;
    return scan;
  };
  EXPECT_THAT(
      [&] {
        counter::measure_node(counter::make_claim(counter::Question::moves, astray), {1},
                              Seconds(0.01));
      },
      testing::ThrowsMessage<AuditFailure>(HasSubstr("the signature is")));
}

}  // namespace
}  // namespace everyn::test
