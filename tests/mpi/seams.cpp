// everyn-mpi-seams [sweep options]: an MPI sweep whose claim misbehaves on the ranks that have
// $TROUBLE set, in ways that a library program cannot.
#include <thread>

#include "claim/checker.hpp"
#include "mpi/launch.hpp"
#include "os/environment.hpp"
#include "run/sweep_run.hpp"
#include "sweep/audited_claim.hpp"

namespace everyn {
namespace {

class TroubledClaim final : public AuditedClaim {
 public:
  TroubledClaim() : AuditedClaim({.name = "troubled", .domain = {0, kMaxU64}}) {}

  void self_check() const override {
    if (trouble_ == "self-check") throw AuditFailure("the self-check failed");
  }

  [[nodiscard]] std::unique_ptr<Checker> checker() const override {
    return serial_checker([this](u64 n, Findings& findings, const StopToken& /*stop*/) {
      std::this_thread::sleep_for(Seconds(trouble_ == "stuck" ? 3600 : 0.001));
      if (trouble_ == "mismatch-then-fault") {
        if (first_seen_ == kMaxU64) first_seen_ = n;
        if (n != first_seen_) throw AuditFailure("the audit failed");
        findings.wrong(n, 0, 1);
      }
      return n;
    });
  }

 private:
  std::string trouble_ = environment_variable("TROUBLE");
  mutable std::atomic<u64> first_seen_{kMaxU64};
};

std::shared_ptr<const Claim> make_troubled_claim(const ClaimRequest& /*request*/) {
  return std::make_shared<TroubledClaim>();
}

Program troubled_program(RemoteWorkers& remote) {
  const auto run = [&remote](const Arguments& arguments) {
    return run_sweep(read_sweep_options(arguments), make_troubled_claim, remote);
  };
  return {"everyn-mpi-seams", "", {{"sweep", "", common_sweep_options(), {""}, run}}, true};
}

}  // namespace
}  // namespace everyn

int main(int argc, char** argv) {
  using namespace everyn;
  return mpi::launch({argv + 1, argv + argc}, troubled_program, make_troubled_claim);
}
