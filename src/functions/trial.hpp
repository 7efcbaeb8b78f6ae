// Runs two functions on inputs that need have no N, so there may be more than 2^64 of them. That
// serves samples, searches and the replay of a proof. Nothing of it goes into a ledger.
#pragma once

#include <map>
#include <set>

#include "coverage/tally.hpp"
#include "functions/pair_run.hpp"
#include "os/crew.hpp"

namespace everyn {

struct TrialLimits {
  Seconds time = Seconds::max();
  std::size_t listed = kDefaultListed;
  std::optional<Seconds> hang_limit{};
  unsigned threads = 1;
  bool fail_fast = false;
};

/// It adds up in any order, so it does not depend on the threads.
struct TrialResult {
  Count tried = 0;
  Count excluded = 0;                   ///< Of those, by the condition.
  Tally tally{};                        ///< Only its counts are filled in.
  std::map<Keys, Mismatch> smallest{};  ///< Their `n` means nothing.
  std::vector<Peak> worst{};
  std::vector<Maximum> profile{};  ///< As Summary::profile.
  std::set<std::string> remarks{};
  std::size_t incidents = 0;
  bool was_stopped = false;  ///< By a signal or the process's time limit.
};

/// What one input has given.
struct Outcome {
  bool has_results = false;
  u64 expected = 0;
  double error = 0;
  Results reference{};  ///< The first, before it is rounded. It lasts until the next piece.
};

class Trial {
 public:
  /// Runs the candidate alone, on up to a column of keys of its one argument, to help in choosing
  /// inputs. A crash counts, but nothing else does. False unless all have a result.
  using Preview = std::function<bool(std::span<const u64> keys, std::span<double> results)>;

  /// Both are called on any thread, with the number of the first input of a piece.
  using Fill = std::function<void(u64 first, std::span<Keys> inputs, const Preview&)>;
  using Look =
      std::function<void(u64 first, std::span<const Keys> inputs, std::span<const Outcome>)>;

  /// A piece starts at a multiple of this.
  static constexpr std::size_t kGrain = 32;

  Trial(const FunctionPair& pair, const TrialLimits& limits);
  ~Trial();

  /// Runs the inputs with numbers below `count`. False once a limit or a few crashes have ended it.
  bool run(u64 count, const Fill& fill, const Look& look = {});
  bool run(std::span<const Keys> inputs, const Look& look = {});

  [[nodiscard]] const FunctionPair& pair() const { return run_.pair; }
  [[nodiscard]] const TrialResult& result() const { return result_; }
  [[nodiscard]] Seconds elapsed() const { return watch_.elapsed(); }
  [[nodiscard]] unsigned threads() const { return crew_.size(); }

 private:
  class Runner;

  [[nodiscard]] bool has_ended() const;
  void work(Runner& runner, u64 count, const Fill& fill, const Look& look);

  TrialLimits limits_;
  Stopwatch watch_;
  PairRun run_;
  Crew crew_;
  std::vector<std::unique_ptr<Runner>> runners_;  // one for each thread, and they go before it does

  std::mutex mutex_;  // guards the two below
  u64 next_ = 0;
  TrialResult result_;
};

}  // namespace everyn
