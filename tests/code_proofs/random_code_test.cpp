// The prover against the processor: random pairs of functions are proved, and also compiled and run
// on every input, and the two must give the same counts and the same list.
#include "code_proofs/random_code.hpp"

#include <gtest/gtest.h>

#include <sstream>

#include "code_proofs/prover.hpp"
#include "code_proofs/solver.hpp"
#include "os/environment.hpp"
#include "text/names.hpp"

namespace everyn::test {
namespace {

constexpr u64 kPairsInAFile = 25;

// A failed check of the sanitizer calls on_trap(). No loop that ends has as many as 40 ticks.
constexpr std::string_view kOracleStart = R"(
#include <setjmp.h>
#include <stdio.h>
static jmp_buf back;
static int ticks, expected, actual;
void on_trap(void) { _longjmp(back, 1); }
#define TICK if (++ticks > 40) _longjmp(back, 2)
static long counts[3], listed;
static const char* names[3] = {"wrong", "undefined", "hang"};
static void note(int kind, long x, long y) {
  counts[kind]++;
  if (listed++ >= 20) return;
  printf("%ld,%ld:%s", x, y, names[kind]);
  printf(kind == 0 ? ":%d:%d " : " ", expected, actual);
}
#define TRY(f, g, x0, x1, y0, y1, ...)                                   \
  counts[0] = counts[1] = counts[2] = listed = 0;                        \
  for (volatile long x = x0; x <= x1; x++)                               \
    for (volatile long y = y0; y <= y1; y++) {                           \
      int kind = _setjmp(back);                                          \
      if (kind) { note(kind, x, y); continue; }                          \
      ticks = 0, expected = f(__VA_ARGS__), ticks = 0, actual = g(__VA_ARGS__); \
      if (expected != actual) note(0, x, y);                             \
    }                                                                    \
  printf("wrong=%ld undefined=%ld hang=%ld\n", counts[0], counts[1], counts[2]);
)";

std::int64_t value_at(const Axes& axes, std::size_t i, u64 key) {
  return i < axes.size() ? static_cast<std::int64_t>(axes[i].bits_at(key)) : 0;
}

std::string oracle_call(u64 seed, const Axes& axes) {
  return fmt::format("TRY(f{0}, g{0}, {1}, {2}, {3}, {4}, {5})\n", seed,
                     value_at(axes, 0, axes[0].keys.first), value_at(axes, 0, axes[0].keys.last),
                     value_at(axes, 1, axes.back().keys.first),
                     value_at(axes, 1, axes.back().keys.last), axes.size() == 2 ? "x, y" : "x");
}

// In the oracle's words.
std::string line_of(const code_proofs::Answer& answer, const Axes& axes) {
  std::string line = answer.obstacle;
  for (const code_proofs::FailingInput& input : answer.smallest) {
    line += fmt::format("{},{}:{}", value_at(axes, 0, input.keys.front()),
                        value_at(axes, 1, input.keys.back()), name_of(input.kind));
    if (input.kind == MismatchKind::wrong)
      line +=
          fmt::format(":{}:{}", static_cast<int>(input.expected), static_cast<int>(input.actual));
    line += ' ';
  }
  std::map<MismatchKind, u64> counts;
  for (const code_proofs::Cause& cause : answer.causes)
    counts[cause.first.kind] += std::stoull(cause.count);
  return line + fmt::format("wrong={} undefined={} hang={}", counts[MismatchKind::wrong],
                            counts[MismatchKind::undefined], counts[MismatchKind::hang]);
}

// Up to its smallest failing input the question must be unsatisfiable, and with that input it must
// not.
void expect_solver_agrees(const code_proofs::Prover& prover, code_proofs::Question question,
                          const code_proofs::Answer& answer) {
  question.as_smt = true;
  Range& keys = question.parameters.front().keys;
  const auto fails_in = [&](Range range) -> std::optional<bool> {
    keys = range;
    const std::string script = prover.ask(question).smt;
    EXPECT_NE(script, "");
    const auto solved = code_proofs::ask_solvers(script, question.parameters.size(),
                                                 prover.scratch(), Seconds(200));
    return solved ? std::optional{solved->failing.has_value()} : std::nullopt;
  };
  const Range all = keys;
  const u64 first = answer.smallest.empty() ? all.last + 1 : answer.smallest.front().keys.front();
  if (first > all.first) {
    EXPECT_EQ(fails_in({all.first, first - 1}), false);
  }
  if (first <= all.last) {
    EXPECT_EQ(fails_in({first, first}), true);
  }
}

class RandomCode : public testing::TestWithParam<u64> {};

TEST_P(RandomCode, TheProofCountsAndListsWhatRunningEveryInputDoes) {
  if (const auto missing = code_proofs::missing_for_proofs()) GTEST_SKIP() << *missing;
  const std::string offset = environment_variable("FIRST_SEED");
  const u64 first_seed = (offset.empty() ? 0 : std::stoull(offset)) + GetParam() * kPairsInAFile;
  std::string source(RandomFunction::kShared);
  std::string calls;
  for (u64 seed = first_seed; seed < first_seed + kPairsInAFile; ++seed) {
    RandomFunction function(seed, false);
    source += function.text(fmt::format("f{}", seed));
    source += RandomFunction(seed, true).text(fmt::format("g{}", seed));
    calls += oracle_call(seed, function.axes);
  }

  const process::ScratchFolder scratch;
  const std::string checks =
      "signed-integer-overflow,shift,integer-divide-by-zero,builtin,array-bounds";
  const Path oracle = scratch.path() / "oracle";
  const auto built = process::capture(
      {{"clang-14", "-w", "-fsanitize=" + checks, "-fsanitize-trap=" + checks,
        "-ftrap-function=on_trap",
        scratch.write("oracle.c",
                      fmt::format("{}{}int main(void) {{\n{}}}\n", kOracleStart, source, calls)),
        "-o", oracle}},
      scratch, Seconds(200));
  ASSERT_TRUE(built.clean()) << built.errors;
  std::istringstream truth(process::capture({{oracle}}, scratch, Seconds(200)).output);

  const toolchain::Unit unit{.file = "random.c", .source = source, .prelude = "#define TICK\n"};
  const code_proofs::Prover prover({{unit, ""}}, scratch);
  int asked_solvers = 0;
  for (u64 seed = first_seed; seed < first_seed + kPairsInAFile; ++seed) {
    RandomFunction function(seed, false);
    const std::string text = function.text(fmt::format("f{}", seed));
    SCOPED_TRACE(text);
    const code_proofs::Question question{
        .subject = code_proofs::Subject::pair,
        .functions = {{fmt::format("f{}", seed), "", true}, {fmt::format("g{}", seed), "", true}},
        .parameters = function.axes};
    const code_proofs::Answer answer = prover.ask(question);
    std::string line;
    std::getline(truth, line);
    EXPECT_EQ(line_of(answer, function.axes), line);
    const bool has_loop =
        text.find("for (") != std::string::npos || text.find("gcd(") != std::string::npos;
    if (!has_loop && code_proofs::has_solver() && ++asked_solvers <= 2)
      expect_solver_agrees(prover, question, answer);
  }
}

INSTANTIATE_TEST_SUITE_P(Files, RandomCode, testing::Range<u64>(0, 12));

}  // namespace
}  // namespace everyn::test
