// Asks a user's solution for the winners of a batch of games. A runner knows how to talk to one
// kind of solution. It sets no time limits and judges no answers.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "coverage/mismatch.hpp"
#include "coverage/tally.hpp"
#include "toolchain/host.hpp"
#include "toolchain/mailbox.hpp"

namespace everyn::solutions {

inline constexpr std::size_t kMaxBatch = std::size_t{1} << kPageBits;
/// A function takes this many consecutive values at once. After a failure, the winners of the pages
/// before the suspect's are still good.
inline constexpr std::size_t kMaxRun = 128 * kMaxBatch;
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
  explicit Winners(std::size_t size = 0) : words_(words_for(size)) {}
  /// The first `size` bits of `words`.
  Winners(std::span<const u64> words, std::size_t size)
      : words_(words.data(), words.data() + words_for(size)) {}

  [[nodiscard]] u64 at(std::size_t i) const { return words_[i / 64] >> (i % 64) & 1U; }
  void set(std::size_t i, u64 winner) { words_[i / 64] |= winner << (i % 64); }
  [[nodiscard]] std::span<u64> words() { return words_; }
  [[nodiscard]] std::span<const u64> words() const { return words_; }

 private:
  static std::size_t words_for(std::size_t size) { return (size + 63) / 64; }

  std::vector<u64> words_;
};

/// The run gave no usable list of answers.
struct RunFailure {
  MismatchKind kind = MismatchKind::crash;
  std::string detail;
  std::size_t suspect = 0;    ///< Where in the batch it seems to have happened.
  bool from_outside = false;  ///< A signal that a solution does not cause itself, such as SIGKILL.

  /// A hang that went on long after a new process had answered the same batch, or that held that
  /// one too. Any other may be mere slowness.
  bool is_sure = false;
};

struct Answers {
  Winners winners{};
  std::optional<RunFailure> failure{};
  u64 earlier_calls = 0;  ///< In the same process, on which they may have left their mark.

  /// Set if a program ended with no sign that it read its input: all that it printed.
  std::optional<std::string> unprompted_output{};
  bool not_runnable = false;  ///< The shell found nothing to run.
};

/// Is asked every few milliseconds whether to stop waiting. It may throw Abandoned.
using GiveUp = std::function<bool()>;

/// Runs one batch at a time.
class Runner {
 public:
  virtual ~Runner() = default;

  /// How many values of the batch it has answered, where that can be seen while it runs.
  [[nodiscard]] virtual std::size_t progress() const { return 0; }

  /// Ends any run that is still going. `fresh` asks for a new process.
  virtual void start(const Batch& batch, bool fresh) = 0;

  /// Nothing if it still runs when `give_up` says so. It can then be waited for again.
  virtual std::optional<Answers> wait(const GiveUp& give_up) = 0;

  /// Ends a run that is still going. Its failure is a hang, unless its output is already wrong.
  virtual Answers cut_off() = 0;
};

/// Starts the command anew for each batch, in the puzzle's format.
std::unique_ptr<Runner> program_runner(const toolchain::Runnable& program);

/// Keeps a function running in its host.
std::unique_ptr<Runner> function_runner(const toolchain::Runnable& host);

/// How a proof asks such a host.
toolchain::Mailbox one_game();

}  // namespace everyn::solutions
