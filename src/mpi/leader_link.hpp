// A follower's line to rank 0. Whatever the rank is waiting for, the line tells rank 0 that it is
// alive, and ends the process if rank 0 is not.
#pragma once

#include "mpi/awake_clock.hpp"
#include "mpi/channel.hpp"
#include "mpi/patience.hpp"

namespace everyn::mpi {

class LeaderLink {
 public:
  LeaderLink(int rank, Patience patience) : rank_(rank), patience_(patience) {}

  void send(const Message& message);

  /// A job or a lease, if one comes within `time`, which must be short.
  std::optional<Message> receive(Seconds time);

  /// A job or a lease. Nothing if rank 0 says to stop instead.
  std::optional<Message> wait();

  [[nodiscard]] bool told_to_stop() const { return told_to_stop_; }

  /// Whether it is time to send something.
  [[nodiscard]] bool due() const { return since_sent_.elapsed() > patience_.heartbeat(); }

  /// Returns when the last messages have passed in both directions.
  void hang_up();

 private:
  void exit_if_leader_is_lost();

  int rank_;
  Patience patience_;
  Channel channel_;
  AwakeClock clock_;
  Seconds last_heard_{};
  Stopwatch since_sent_;
  bool told_to_stop_ = false;
  bool released_ = false;
};

}  // namespace everyn::mpi
