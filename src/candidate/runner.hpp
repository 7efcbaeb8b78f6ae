// Asks a user's solution for the winners of a batch of games.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/mismatch.hpp"
#include "model/tally.hpp"
#include "process/child.hpp"

namespace everyn::candidate {

inline constexpr std::size_t kMaxBatch = std::size_t{1} << kPageBits;
inline constexpr u64 kMaxMemory = u64{2} << 30U;
inline constexpr u64 kMaxOutput = u64{64} << 20U;

/// A list of values, or, if that is empty, `size` of them counting up from `first`.
struct Batch {
  u64 first = 0;
  std::span<const u64> list{};
  std::size_t size = 0;

  static Batch of(std::span<const u64> values) { return {0, values, values.size()}; }

  [[nodiscard]] u64 at(std::size_t i) const { return list.empty() ? first + i : list[i]; }

  [[nodiscard]] Batch part(std::size_t start, std::size_t count) const {
    return list.empty() ? Batch{first + start, {}, count} : of(list.subspan(start, count));
  }
};

/// One bit for each value of a batch: 1 for Louise.
class Winners {
 public:
  explicit Winners(std::size_t size = 0) : words_((size + 63) / 64) {}

  [[nodiscard]] u64 at(std::size_t i) const { return words_[i / 64] >> (i % 64) & 1U; }
  void set(std::size_t i, u64 winner) { words_[i / 64] |= winner << (i % 64); }
  [[nodiscard]] std::span<u64> words() { return words_; }
  [[nodiscard]] std::span<const u64> words() const { return words_; }

 private:
  std::vector<u64> words_;
};

/// The run gave no usable list of answers.
struct Breakdown {
  MismatchKind kind = MismatchKind::crash;
  std::string detail;
  std::size_t suspect = 0;  ///< Where in the batch it seems to have happened.
  bool not_runnable = false;
};

struct Answers {
  Winners winners{};
  std::optional<Breakdown> breakdown{};
  bool from_used_process = false;  ///< Earlier batches may have left their mark on it.
};

/// Gets the time waited so far. It may throw Abandoned.
using OutOfTime = std::function<bool(Seconds)>;

/// One worker's.
class Runner {
 public:
  virtual ~Runner() = default;

  /// `fresh` asks for a new process.
  virtual Answers run(const Batch& batch, bool fresh, const OutOfTime& out_of_time) = 0;
};

/// Starts the command anew for each batch, in the puzzle's format.
std::unique_ptr<Runner> program_runner(std::vector<std::string> command, const Path& scratch);

/// Keeps a compiled function and its harness running, and talks to it through shared memory.
std::unique_ptr<Runner> function_runner(const Path& executable, const Path& scratch);

/// How a process ended badly, with the last line that it wrote to `errors`.
Breakdown crash_of(const process::Ending& ending, const Path& errors, std::size_t suspect);

}  // namespace everyn::candidate
