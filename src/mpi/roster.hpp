// Rank 0's line to each of the other ranks, and what it knows of them: where each one runs, what it
// is doing, and whether it has fallen silent.
#pragma once

#include "mpi/awake_clock.hpp"
#include "mpi/channel.hpp"
#include "mpi/patience.hpp"

namespace everyn::mpi {

struct Rank {
  enum class Stage : std::uint8_t { idle, preparing, working };

  int number = 0;
  Host host;
  Stage stage = Stage::idle;
  unsigned threads = 0;

  std::optional<Count> wanted{};  ///< While a request of its own has not been answered.
  RangeSet leased{};              ///< It may have finished some of these.
  Count checked = 0;

  bool silent = false;
  bool lost_a_lease = false;
  bool hung_up = false;
  Seconds last_heard{};
  Seconds last_told{};

  [[nodiscard]] bool can_work() const { return stage == Stage::working && !silent; }

  /// "rank 3 on 'node7'".
  [[nodiscard]] std::string name() const;
};

class Roster {
 public:
  Roster(const std::vector<std::string>& hosts, Patience patience);

  /// Rank 0 is the first.
  [[nodiscard]] std::vector<Rank>& ranks() { return ranks_; }
  [[nodiscard]] const std::vector<Rank>& ranks() const { return ranks_; }
  [[nodiscard]] Rank& sender_of(const Message& message);

  /// The time for which rank 0 has been listening.
  Seconds now() { return clock_.now(); }

  void send(Rank& rank, const Message& message);

  /// Nothing if none comes within `time`, which must be short. Lets the sender know, now and then,
  /// that rank 0 is alive.
  std::optional<Message> receive(Seconds time);

  /// The ranks that have fallen silent or spoken again since the last call. Says so in the log.
  std::vector<Rank*> changes_in_silence();

  /// Tells all ranks to stop, and passes on what they still say until they have hung up or have had
  /// their time. A second call does nothing.
  void send_home(const std::function<void(const Message&)>& take_in);

  /// Whether every message, in both directions, has been delivered.
  bool all_hung_up();

 private:
  Patience patience_;
  Channel channel_;
  AwakeClock clock_;
  std::vector<Rank> ranks_;
  std::size_t on_the_line_;
  bool sent_home_ = false;
};

}  // namespace everyn::mpi
