#include "code/pair_runner.hpp"

#include <cstring>

#include "base/errors.hpp"
#include "candidate/runner.hpp"
#include "code/embedded.hpp"
#include "code/pair_judge.hpp"
#include "text/text.hpp"

namespace everyn::code {
namespace {

// The file is two words, the number of inputs and of the calls that are done, and then a row for
// each input: its arguments, and two words for each result.
constexpr std::size_t kHeaderWords = 2;
constexpr std::size_t kResultWords = 2;
constexpr std::size_t kMostRows = 65'536;
constexpr std::size_t kMostBytes = 8 * (kHeaderWords + kMostRows * (kMaxAxes + 2 * kResultWords));

constexpr Seconds kHangTime{5};
constexpr int kMostIncidents = 20;

std::vector<u64> words_of(const Path& file, std::size_t count) {
  std::vector<u64> words(count);
  const std::string bytes = process::file_head(file, 8 * count);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

}  // namespace

PairRunner::PairRunner(const FunctionPair& pair)
    : pair_(pair), executable_(pair.scratch().path() / "pair") {
  const Signatures& signatures = pair.signatures();
  std::vector<std::string> arguments;
  for (const Type& type : signatures.domain) {
    arguments.push_back(fmt::format("EVERYN_ARGUMENT({}, {})",
                                    type.spelling(signatures.unit.language), arguments.size()));
  }
  candidate::Words options = link_options(signatures.unit.language);
  options.insert(options.end(), {"-o", executable_});
  pair.compile(fmt::format("#define EVERYN_CALL(everyn_f) everyn_f({})\n#define EVERYN_ARITY {}\n"
                           "#define EVERYN_MOST_BYTES {}\n{}",
                           joined(arguments, ", "), arguments.size(), kMostBytes, kPairHarness),
               options);
}

void PairRunner::run(std::span<const Input> inputs, Seconds time, Trial& trial) const {
  const Stopwatch watch;
  for (int incidents = 0;
       !inputs.empty() && incidents < kMostIncidents && watch.elapsed() < time;) {
    const Count before = trial.tried;
    if (run_batch(inputs.first(std::min(inputs.size(), kMostRows)), time - watch.elapsed(), trial))
      ++incidents;
    inputs = inputs.subspan(static_cast<std::size_t>(trial.tried - before));
  }
}

bool PairRunner::run_batch(std::span<const Input> inputs, Seconds time, Trial& trial) const {
  const Axes& axes = pair_.claim().axes;
  const std::size_t row_words = axes.size() + 2 * kResultWords;
  std::vector<u64> words{inputs.size(), 0};
  for (const Input& input : inputs) {
    for (std::size_t i = 0; i < axes.size(); ++i) words.push_back(axes[i].bits_at(input[i]));
    words.resize(words.size() + 2 * kResultWords);
  }
  const Path file = pair_.scratch().write(
      "rows", {reinterpret_cast<const char*>(words.data()), 8 * words.size()});

  u64 calls = 0;
  Seconds last_progress{};
  bool hangs = false;
  const auto ending = process::Child({.command = {executable_, file},
                                      .environment = {{"TMPDIR", pair_.scratch().path()}},
                                      .memory_bytes = candidate::kMaxMemory,
                                      .file_bytes = candidate::kMaxOutput})
                          .wait([&](Seconds waited) {
                            const u64 now = words_of(file, kHeaderWords).back();
                            const bool moves = std::exchange(calls, now) != now;
                            if (moves) last_progress = waited;
                            hangs = waited - last_progress > kHangTime;
                            return hangs || (moves && now > 1 && waited > time);
                          });
  words = words_of(file, words.size());
  const std::size_t done = std::min<std::size_t>(words[1] / 2, inputs.size());
  PairJudge judge(pair_);
  for (std::size_t i = 0; i < done; ++i) {
    const u64* const results = &words[kHeaderWords + i * row_words + axes.size()];
    if (auto failure = judge.failure(results, results + kResultWords)) {
      failure->keys = inputs[i];
      trial.failures.push_back(std::move(*failure));
    }
  }
  trial.tried += done;
  if (done == inputs.size() || (!ending && !(hangs && words[1] == calls))) return false;

  const Signatures& signatures = pair_.signatures();
  const std::string& function =
      (words[1] % 2 == 0 ? signatures.reference : signatures.candidate).function;
  trial.failures.push_back(
      {inputs[done], ending ? MismatchKind::crash : MismatchKind::hang,
       fmt::format("{} in {}",
                   ending ? ending->text() : "no result within " + duration_text(kHangTime),
                   function)});
  ++trial.tried;
  return true;
}

}  // namespace everyn::code
