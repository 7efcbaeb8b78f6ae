#include "counter/kernel.hpp"
#include "formula/parser.hpp"
#include "proofs/counter_proof.hpp"
#include "proofs/provers.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

using counter::kDomain;
using counter::Question;
using proofs::Word;

proofs::Result prove(const ClaimRequest& claim, Range range, int max_nodes = symbolic::kMaxNodes) {
  proofs::Request request{.range = range, .max_nodes = max_nodes};
  if (!claim.candidate.text.empty()) request.formula = formula::parse(claim.candidate.text, 1);
  return cli::make_provable_claim(claim).prove(request);
}

std::vector<int> outcomes(const proofs::Result& result) {
  std::vector<int> holds(result.conclusions.size());
  std::ranges::transform(result.conclusions, holds.begin(), &proofs::Conclusion::holds);
  return holds;
}

TEST(Proof, SettlesBothCounterClaims) {
  for (const char* claim : {"counter", "counter-winner"})
    EXPECT_THAT(outcomes(prove({claim}, kDomain)), ElementsAre(true, true, true));
  EXPECT_EQ(prove(with_formula("counter", "popcount(n) + ctz(n) - 1"), kDomain).failing, 0);
}

TEST(Proof, CountsFailuresExactly) {
  // popcount(n) is right only where ctz(n) is 1: for 2^62 values. A double cannot hold the rest.
  EXPECT_EQ(prove(with_formula("counter", "popcount(n)"), kDomain).failing,
            kMaxU64 - (1ULL << 62U));
  const proofs::Result needle =
      prove(with_formula("counter", "popcount(n-1) + (n == 0x9E3779B97F4A7C15)"), kDomain);
  EXPECT_EQ(needle.failing, 1);
  EXPECT_THAT(failing_n(needle.smallest), ElementsAre(kGolden));
}

TEST(Proof, ShowsASecondBugAsASecondRegion) {
  const proofs::Result result = prove(
      with_formula("counter", "popcount(n-1) + (n >= 100 && n < 200) + (n == 0x9E3779B97F4A7C15)"),
      kDomain);
  ASSERT_EQ(result.regions.size(), 2);
  EXPECT_EQ(result.regions[0].values, (Range{100, 199}));
  EXPECT_EQ(result.regions[1].values, (Range{kGolden, kGolden}));
}

TEST(Proof, AgreesWithTheSweepOnRandomFormulas) {
  EXPECT_TRUE(rc::check([] {
    const auto claims =
        std::to_array({"counter", "counter-winner", "subtraction", "subtraction-pass"});
    const std::string right = any_in(0, 1) == 0 ? "popcount(n-1) ^ 1 & " : "";
    const ClaimRequest request = with_formula(claims[any_in(0, 3)], right + any_formula(3));
    const Range range = any_range(300);
    RC_ASSERT(same_failures(prove(request, range), sweep(request, range), range));
  }));
}

TEST(Proof, EverySymbolicOperationGivesThePlainValue) {
  EXPECT_TRUE(rc::check([] {
    const formula::Expression expression = formula::parse(any_formula(3));
    const Range range = any_range(16);
    const symbolic::Diagrams diagrams(symbolic::kMaxNodes);
    const Word value = formula::evaluate(expression, proofs::Input(range).n);
    for_each_value(range, [&](u64 n) {
      RC_ASSERT(proofs::value_at(value, n) == formula::evaluate(expression, n));
    });
  }));
}

TEST(Proof, GivesUpAtItsNodeCapAndWorksAfterwards) {
  EXPECT_THROW(prove(with_formula("counter", "n*n"), kDomain, 200'000), symbolic::TooHard);
  EXPECT_EQ(prove({}, {1, 1000}).failing, 0);
}

proofs::Result prove_with_move(const std::function<Word(const Word&)>& move,
                               Range range = kDomain) {
  return proofs::prove_counter_code(Question::moves, {range},
                                    {.move = move, .confirm = [](u64 n) { return Mismatch{n}; }});
}

TEST(Proof, RefutesAMutatedMoveRule) {
  const auto quarters_one_power = [](const Word& c) {
    return choose(c == Word(1ULL << 40U), Word(1ULL << 38U), counter::Move()(c));
  };
  const proofs::Result result = prove_with_move(quarters_one_power);
  EXPECT_THAT(outcomes(result), ElementsAre(true, false, false));
  EXPECT_EQ(result.failing, (1U << 24U) - 1);  // the multiples of 2^40
}

TEST(Proof, FindsGamesThatNeverEndAndAssumesNoBound) {
  const auto loops = [](const Word& c) {
    return choose(c == Word(3), Word(7), counter::Move()(c));
  };
  const proofs::Result endless = prove_with_move(loops, {1, 20});
  EXPECT_FALSE(endless.conclusions[0].holds);
  EXPECT_THAT(failing_n(endless.smallest), ElementsAre(3, 7, 11, 15, 19));
  EXPECT_TRUE(
      prove_with_move([](const Word& c) { return c - Word(1); }, {1, 300}).conclusions[0].holds);
}

// The kernel's real source, on a bit type with one wrong gate for each network: OR is an AND, a bit
// select is the wrong way round, and a truth table has its last row flipped.
namespace mutant {
struct Bit {
  proofs::Bit bit;
};
Bit operator&(const Bit& a, const Bit& b) { return {a.bit & b.bit}; }
Bit operator|(const Bit& a, const Bit& b) { return {a.bit & b.bit}; }
Bit operator^(const Bit& a, const Bit& b) { return {a.bit ^ b.bit}; }
Bit and_not(const Bit& a, const Bit& b) { return {and_not(a.bit, b.bit)}; }
Bit choose(const Bit& condition, const Bit& yes, const Bit& no) {
  return {choose(condition.bit, no.bit, yes.bit)};
}
template <unsigned kTable>
Bit ternary(const Bit& a, const Bit& b, const Bit& c) {
  return {symbolic::ternary<kTable ^ 0x80U>(a.bit, b.bit, c.bit)};
}
using counter::kCountPlanes;
#include "counter/sliced-inl.hpp"

template <class Network>
proofs::KernelWords kernel(Question /*question*/, const Word& n) {
  Planes<Bit> planes;
  AnyBelow<Bit> scratch;
  for (unsigned k = 0; k < 64; ++k) planes[k] = {n.bit(k)};
  const auto played = play_sliced<CountParity, Network>(planes, scratch, [] {});
  const auto word_of = [](const Bit& lowest) { return resized(Word::of({&lowest.bit, 1}), 64); };
  return {word_of(played.simulated[0]), word_of(played.closed_form[0])};
}
}  // namespace mutant

TEST(Proof, RefutesAMutantOfAnyOneNetwork) {
  const std::vector<proofs::SymbolicKernel> mutants{mutant::kernel<mutant::TwoInputLogic>,
                                                    mutant::kernel<mutant::SelectLogic>,
                                                    mutant::kernel<mutant::ThreeInputLogic>};
  ASSERT_EQ(proofs::sliced_kernels().size(), mutants.size());
  for (std::size_t network = 0; network < mutants.size(); ++network) {
    proofs::CounterCode code{.confirm = nullptr};
    code.kernels[network] = mutants[network];
    const proofs::Result result = proofs::prove_counter_code(Question::winner, {kDomain}, code);
    EXPECT_THAT(outcomes(result), ElementsAre(true, true, false));
    EXPECT_EQ(result.smallest.at(0).detail, "in the bit-sliced kernel");
  }
}

TEST(Proof, SettlesThePowerGameAndRefutesAWrongFormulaForIt) {
  EXPECT_EQ(prove({"power-game"}, {0, kMaxU64}).failing, 0);
  const ClaimRequest wrong = with_formula("power-game", "n == 0 ? 1 : popcount(n) == 1 ? 2 : 0");
  EXPECT_EQ(prove(wrong, {0, 4095}).smallest, listed(sweep(wrong, {0, 4095})));
  EXPECT_EQ(prove(wrong, {0, kMaxU64}).smallest.at(0).n, 3);
}

}  // namespace
}  // namespace everyn::test
