// What the workers of one solution have learnt about it: how fast it is, and how large a batch it
// can take. They share it, so that each does not have to find out again.
#pragma once

#include <mutex>
#include <set>

#include "solutions/runner.hpp"

namespace everyn::solutions {

/// The puzzle asks for at most this many games at once, and a program may rely on it.
inline constexpr std::size_t kPuzzleMaxGames = 10;

class Profile {
 public:
  /// The quickest answer so far from a new process; nothing until there has been one.
  [[nodiscard]] std::optional<Seconds> start_time() const;

  /// About how long the values of a batch take, apart from the start.
  [[nodiscard]] Seconds time_for(std::size_t values) const;

  /// How long a batch should take, so that starting the process is a small part of it.
  [[nodiscard]] Seconds batch_time() const;
  [[nodiscard]] std::size_t batch_size() const;

  /// After a run that answered every value.
  void note_run(std::size_t values, Seconds took, bool new_process);
  void note_too_slow(std::size_t values);

  /// After a batch of this many has failed for its size alone.
  void note_too_many(std::size_t values);
  [[nodiscard]] bool limits_batches() const;

  /// An N that it has answered rightly, as a control when another seems to hang.
  void note_right(u64 n);
  [[nodiscard]] std::optional<u64> answered_rightly() const;

  void note_reads_input();
  [[nodiscard]] bool reads_input() const;

  /// Whether N is among the `listed` smallest wrong answers so far. Only those are worth a process
  /// of their own to confirm.
  bool enters_list(u64 n, std::size_t listed);

 private:
  mutable std::mutex mutex_;
  std::optional<Seconds> start_time_;
  Seconds last_run_{};
  Seconds per_value_{};
  std::size_t batch_size_ = 1;
  std::size_t largest_batch_ = kMaxBatch;
  std::optional<u64> answered_rightly_;
  bool reads_input_ = false;
  std::set<u64> smallest_wrong_;
};

}  // namespace everyn::solutions
