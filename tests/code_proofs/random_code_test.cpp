// The prover against the processor. Random pairs of functions are built by both compilers at
// several levels, and both proved and run on every input. The two must give the same counts and
// lists.
#include "code_proofs/random_code.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <sstream>

#include "code_proofs/checked_build.hpp"
#include "code_proofs/prover.hpp"
#include "code_proofs/solver.hpp"
#include "os/environment.hpp"
#include "process/child.hpp"
#include "text/names.hpp"

namespace everyn::test {
namespace {

using code_proofs::Answer;

constexpr u64 kPairsInAFile = 25;

constexpr auto kCompilers = std::to_array<std::string_view>(
    {"gcc -O2", "clang -O2", "gcc -O3 -mavx2 -mbmi -mbmi2 -mlzcnt",
     "clang -O3 -mavx2 -mbmi -mbmi2 -mlzcnt", "gcc -Os", "clang -O1", "gcc -O0", "clang -Os"});

// No loop that ends has as many as 40 ticks. A trap is a failed check of the sanitizer.
constexpr std::string_view kOracle = R"(
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef CHECKED
static sigjmp_buf back;
static int ticks;
static void on_trap(int signal) { siglongjmp(back, 1); }
#define TICK if (++ticks > 40) siglongjmp(back, 2)
#else
#define TICK
#endif
FUNCTIONS
#ifdef CHECKED
/* For each line "function x y", writes 0, or 1 for undefined behaviour, or 2 for a hang. */
int main(void) {
  static long box[5];
  struct sigaction action = {.sa_handler = on_trap, .sa_flags = SA_NODEFER};
  sigaction(SIGILL, &action, 0);
  while (scanf("%ld %ld %ld", box, box + 1, box + 2) == 3) {
    const int kind = sigsetjmp(back, 0);
    if (!kind) ticks = 0, everyn_serve(box);
    printf("%d\n", kind);
  }
}
#endif
)";

// For each line "function x y", writes the result.
constexpr std::string_view kCaller = R"(#include <stdio.h>
void everyn_serve(void*);
int __wrap_main(void) {
  long box[5];
  while (scanf("%ld %ld %ld", box, box + 1, box + 2) == 3) everyn_serve(box), printf("%d\n", (int)box[3]);
  return 0;
})";

std::int64_t value_at(const Axes& axes, std::size_t i, u64 key) {
  return i < axes.size() ? static_cast<std::int64_t>(axes[i].bits_at(key)) : 0;
}

std::string failure_text(std::int64_t x, std::int64_t y, MismatchKind kind, int expected,
                         int actual) {
  return fmt::format("{},{}:{}{} ", x, y, name_of(kind),
                     kind == MismatchKind::wrong ? fmt::format(":{}:{}", expected, actual) : "");
}

std::string counts_text(std::map<MismatchKind, u64> counts) {
  return fmt::format("wrong={} undefined={} hang={}", counts[MismatchKind::wrong],
                     counts[MismatchKind::undefined], counts[MismatchKind::hang]);
}

std::string line_of(const Answer& answer, const Axes& axes) {
  std::string line = answer.obstacle;
  for (const code_proofs::FailingInput& input : answer.smallest) {
    line +=
        failure_text(value_at(axes, 0, input.keys.front()), value_at(axes, 1, input.keys.back()),
                     input.kind, static_cast<int>(input.expected), static_cast<int>(input.actual));
  }
  std::map<MismatchKind, u64> counts;
  for (const code_proofs::Cause& cause : answer.causes)
    counts[cause.first.kind] += std::stoull(cause.count);
  return line + counts_text(counts);
}

// One file of pairs. Functions 2i and 2i + 1 are pair i.
class Pairs {
 public:
  Pairs(u64 first_seed, std::string_view compiler) : compiler_(words_of(std::string(compiler))) {
    std::string functions(RandomFunction::kShared);
    std::string cases;
    for (u64 i = 0; i < 2 * kPairsInAFile; ++i) {
      RandomFunction function(first_seed + i / 2, i % 2 == 1);
      texts.push_back(function.text(fmt::format("f{}", i)));
      functions += "__attribute__((noinline)) " + texts.back();
      cases += fmt::format("case {0}: box[3] = f{0}(box[1]{1}); break;\n", i,
                           function.axes.size() == 2 ? ", box[2]" : "");
      axes.push_back(function.axes);
    }
    functions += fmt::format(
        "void everyn_serve(void* memory) {{ long* box = memory; switch (box[0]) {{\n{}}} box[4] = "
        "1; }}",
        cases);
    std::string source(kOracle);
    source.replace(source.find("FUNCTIONS"), 9, functions);
    const Path file = scratch.write("random.c", source);
    const Path caller = scratch.path() / "caller.o";
    build({"-c", scratch.write("caller.c", kCaller), "-o", caller});
    build({"-g1", file, caller, toolchain::kWrapMain, "-o", real_});
    build({"-O0", "-DCHECKED", "-fsanitize=undefined", "-fno-sanitize=pointer-overflow,object-size",
           "-fsanitize-undefined-trap-on-error", file, "-o", oracle_});
    setenv("CC", compiler_.front().c_str(), 1);
    const toolchain::Source unit{
        {.file = file, .source = source}, {.is_by_clang = compiler_.front() == "clang"}, caller};
    checked_ = code_proofs::checked_build({unit, " "}, "checked", scratch);
    unsetenv("CC");
  }

  [[nodiscard]] code_proofs::Prover prover(std::size_t pair) const {
    std::vector<code_proofs::Code> code;
    for (const u64 function : {2 * pair, 2 * pair + 1}) {
      const toolchain::Mailbox mailbox{40, {{0, function}}, {8, 16}, 32, 24, 32, true};
      code.push_back({{.executable = checked_.executable, .mailbox = mailbox, .is_checked = true}});
      code.push_back({{.executable = real_, .mailbox = mailbox}});
    }
    return {code, scratch};
  }

  /// What running every input shows, in the words of line_of().
  [[nodiscard]] std::string truth(std::size_t pair) const {
    const Axes& own = axes[2 * pair];
    Words calls;
    std::vector<std::array<std::int64_t, 2>> inputs;
    for_each_value(domain_of(own).value_or(Range()), [&](u64 n) {
      const Keys keys = keys_at(own, n);
      inputs.push_back({value_at(own, 0, keys[0]), value_at(own, 1, keys[1])});
      for (const u64 side : {0U, 1U})
        calls.push_back(fmt::format("{} {}\n", 2 * pair + side, fmt::join(inputs.back(), " ")));
    });
    const std::vector<int> kinds = run(oracle_, calls);
    const auto kind_at = [&](std::size_t i) {
      return kinds.at(2 * i) != 0 ? kinds[2 * i] : kinds.at(2 * i + 1);
    };
    for (std::size_t i = 0; i < calls.size(); ++i) {
      if (kind_at(i / 2) != 0) calls[i] = "-1 0 0\n";
    }
    const std::vector<int> results = run(real_, calls);
    std::string line;
    std::map<MismatchKind, u64> counts;
    for (std::size_t i = 0, listed = 0; i < inputs.size(); ++i) {
      if (kind_at(i) == 0 && results.at(2 * i) == results.at(2 * i + 1)) continue;
      const MismatchKind kind =
          std::array{MismatchKind::wrong, MismatchKind::undefined, MismatchKind::hang}.at(
              static_cast<std::size_t>(kind_at(i)));
      ++counts[kind];
      if (listed++ < kDefaultListed)
        line += failure_text(inputs[i][0], inputs[i][1], kind, results[2 * i], results[2 * i + 1]);
    }
    return line + counts_text(counts);
  }

  process::ScratchFolder scratch;
  Words texts;
  std::vector<Axes> axes;

 private:
  void build(const Words& arguments) const {
    const auto built =
        process::capture({compiler_ + Words{"-w"} + arguments}, scratch, Seconds(200));
    if (!built.clean()) throw std::runtime_error(built.errors);
  }

  [[nodiscard]] std::vector<int> run(const Path& program, const Words& calls) const {
    std::istringstream output(
        process::capture({.command = {program}, .input = scratch.write("calls", joined(calls, ""))},
                         scratch, Seconds(200))
            .output);
    return {std::istream_iterator<int>(output), {}};
  }

  Words compiler_;
  Path real_ = scratch.path() / "real";
  Path oracle_ = scratch.path() / "oracle";
  code_proofs::CheckedBuild checked_;
};

// Up to its smallest failing input the question must be unsatisfiable, and with that input it must
// not. Returns whether it could be written.
bool expect_solver_agrees(const code_proofs::Prover& prover, code_proofs::Question question,
                          const Answer& answer) {
  question.as_smt = true;
  if (prover.ask(question).smt.empty()) return false;
  Range& keys = question.parameters.front().keys;
  const auto fails_in = [&](Range range) -> std::optional<bool> {
    keys = range;
    const auto solved =
        code_proofs::ask_solvers(prover.ask(question).smt, question.parameters.size(),
                                 prover.scratch(), Seconds(200), false);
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
  return true;
}

class RandomCode : public testing::TestWithParam<u64> {};

TEST_P(RandomCode, TheProofCountsAndListsWhatRunningEveryInputDoes) {
  if (const auto missing = code_proofs::missing_for_proofs()) GTEST_SKIP() << *missing;
  const std::string offset = environment_variable("FIRST_SEED");
  const u64 first_seed = (offset.empty() ? 0 : std::stoull(offset)) + GetParam() * kPairsInAFile;
  const std::string_view compiler = kCompilers.at(first_seed / kPairsInAFile % kCompilers.size());
  if (compiler.find("avx2") != std::string_view::npos &&
      read_file("/proc/cpuinfo", SIZE_MAX).find(" bmi2") == std::string::npos)
    GTEST_SKIP() << "needs AVX2";
  if (const std::string name = words_of(std::string(compiler)).front();
      !process::find_program(name))
    GTEST_SKIP() << "needs " << name;
  const Pairs pairs(first_seed, compiler);
  int asked_solvers = 0;
  for (std::size_t pair = 0; pair < kPairsInAFile; ++pair) {
    const std::string text = pairs.texts[2 * pair] + pairs.texts[2 * pair + 1];
    SCOPED_TRACE(fmt::format("seed {}, {}\n{}", first_seed + pair, compiler, text));
    const code_proofs::Prover prover = pairs.prover(pair);
    code_proofs::Question question{.subject = code_proofs::Subject::pair,
                                   .parameters = pairs.axes[2 * pair]};
    // Small diagrams start sooner.
    question.max_nodes = 300'000;
    Answer answer = prover.ask(question);
    question.max_nodes = symbolic::kMaxNodes;
    if (answer.too_large) answer = prover.ask(question);
    EXPECT_EQ(line_of(answer, question.parameters), pairs.truth(pair));
    // A solver's question also takes an index that it cannot bound for a possible failure.
    const bool suits_solver = std::ranges::none_of(
        std::array{"for (", "gcd(", "table["},
        [&](const char* part) { return text.find(part) != std::string::npos; });
    if (suits_solver && code_proofs::has_solver() && asked_solvers < 2)
      asked_solvers += expect_solver_agrees(prover, question, answer) ? 1 : 0;
  }
}

INSTANTIATE_TEST_SUITE_P(Files, RandomCode, testing::Range<u64>(0, 12));

}  // namespace
}  // namespace everyn::test
