// Rank 0's side. It briefs the other ranks, answers their requests with leases, and records what
// they send back under their own hosts. Its own driver gets leases in the same way.
//
// A request for which there is no work stays open, as a silent rank's work may yet come free. The
// run is over when every index has been finished by somebody, whoever is still busy or silent.
#pragma once

#include "mpi/lease_sizer.hpp"
#include "mpi/roster.hpp"
#include "mpi/territories.hpp"
#include "run/remote_workers.hpp"

namespace everyn::mpi {

class Leader final : public RemoteWorkers {
 public:
  /// `hosts` holds the host of each rank.
  Leader(const std::vector<std::string>& hosts, Patience patience) : roster_(hosts, patience) {}

  [[nodiscard]] bool exist() const override { return true; }
  [[nodiscard]] HostSet hosts() const override;
  void start(const Plan& plan, LegRecorder& leg) override;
  void share_out(const Plan& plan, Driver& driver) override;
  bool serve(Driver& driver, Seconds time, LegRecorder& leg) override;
  void finish(LegRecorder& leg) override;

  [[nodiscard]] std::optional<std::string> stop_reason() const override { return stop_reason_; }
  [[nodiscard]] std::vector<Count> checked_by_rank(Count total) const override;

  /// Sends home the ranks that are still waiting, however the run went. False if one is lost.
  bool dismiss();

 private:
  // What exists only while work is being shared out.
  struct Sharing {
    Territories territories;
    TileScale scale;
    Count total;
    double guessed_rate_of_a_thread;
    Driver* driver;
    LeaseSizer own_sizer;
    Seconds started;
    Seconds next_offers{};
  };

  [[nodiscard]] bool alone() const { return roster_.ranks().size() == 1; }
  [[nodiscard]] Workforce workforce(const Sharing& sharing) const;

  void brief(const Plan& plan);
  void take_in(const Message& message, LegRecorder& leg);
  void enlist(Rank& rank, const Readiness& readiness, LegRecorder& leg);
  void record(Rank& rank, const std::string& text, LegRecorder& leg);
  void note_failure(Rank& rank, const std::string& message);
  void note_refusal(Rank& rank, const std::string& reason);
  void throw_if_any_failed();

  void offer_work(Sharing& sharing, Rank& rank, const LegRecorder& leg);
  void review(Sharing& sharing, LegRecorder& leg);

  Roster roster_;
  std::optional<Sharing> sharing_;
  bool fail_fast_ = false;
  bool workforce_changed_ = false;
  std::optional<std::string> failure_;
  std::optional<std::string> refusal_;
  std::optional<std::string> stop_reason_;
};

}  // namespace everyn::mpi
