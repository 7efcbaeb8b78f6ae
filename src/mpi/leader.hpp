// Rank 0's side: it lends parts of its own queue to the ranks that ask.
#pragma once

#include "mpi/channel.hpp"
#include "run/remote_workers.hpp"

namespace everyn::mpi {

class Leader final : public RemoteWorkers {
 public:
  Leader() : ranks_(static_cast<std::size_t>(rank_count())) { ranks_[kLeader].ended = true; }

  void start(const Plan& plan, LegRecorder& leg) override;
  bool serve(Driver& driver, Seconds time, LegRecorder& leg) override;
  void finish(LegRecorder& leg) override { send_home(&leg); }

  [[nodiscard]] std::optional<std::string> stop_reason() const override { return stop_reason_; }

  [[nodiscard]] std::vector<Count> checked_by_rank(Count total) const override;

  /// Sends home the ranks that are still waiting, however the run went. False if one is lost.
  bool dismiss();

 private:
  struct Rank {
    std::string host;
    Count checked = 0;
    Stopwatch silence;
    bool ended = false;
  };

  /// Returns the failure that the message reports, if any.
  std::optional<std::string> take_in(const Message& message, LegRecorder* leg);
  void send_home(LegRecorder* leg);
  void answer(const Message& request, Driver& driver) const;
  [[nodiscard]] bool all_ended() const { return ended_ == ranks_.size(); }

  std::vector<Rank> ranks_;
  std::size_t ended_ = 1;

  bool started_ = false;
  bool told_to_stop_ = false;
  bool fail_fast_ = false;
  std::optional<std::string> stop_reason_;
};

}  // namespace everyn::mpi
