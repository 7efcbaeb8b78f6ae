// everyn-gpu text nvidia|plain   prints the kernel of `counter`, for a compiler to look at.
// everyn-gpu feed [SWEEP_OPTION...]   sweeps with a stand-in device that answers at once.
#include "counter/claim.hpp"
#include "gpu/device_worker.hpp"
#include "gpu/kernel_text.hpp"
#include "os/console.hpp"
#include "run/program.hpp"
#include "run/sweep_run.hpp"

namespace everyn::bench {
namespace {

// It says that every game has no moves.
class InstantDevice final : public gpu::Device {
 public:
  [[nodiscard]] std::string name() const override { return "stand-in"; }
  [[nodiscard]] u64 wanted_threads() const override { return u64{132} * 4096; }
  std::vector<gpu::ChunkResult> run(const gpu::Launch& launch) override {
    return {launch.chunks, {.ticket = launch.ticket, .played = u64{1} << launch.chunk_bits}};
  }
};

// An audit takes its real time, and then agrees with that.
class AgreeingChecker final : public Checker {
 public:
  void check(Range values, Findings& /*findings*/, const StopToken& stop) override {
    Findings unused(0);
    real_->check(values, unused, stop);
  }
  void check(std::span<const u64> /*values*/, Findings& /*findings*/,
             const StopToken& /*stop*/) override {}

 private:
  std::unique_ptr<Checker> real_ =
      counter::make_claim(counter::Question::moves, counter::find_kernel("auto"))->checker();
};

class AgreeingClaim final : public AuditedClaim {
 public:
  AgreeingClaim() : AuditedClaim({.name = "stand-in", .domain = counter::kDomain}) {}
  [[nodiscard]] std::unique_ptr<Checker> checker() const override {
    return std::make_unique<AgreeingChecker>();
  }
};

class StandInClaim final : public Claim {
 public:
  StandInClaim() : Claim(AgreeingClaim().info()) {}
  [[nodiscard]] std::unique_ptr<Worker> worker(const Inputs& inputs) const override {
    return gpu::device_worker(std::make_shared<InstantDevice>(), on_cpu_, inputs);
  }

 private:
  AgreeingClaim on_cpu_;
};

ExitCode print_text(const Arguments& arguments) {
  print(gpu::kernel_text({}, {.has_lop3 = arguments.text("DIALECT") == "nvidia"}));
  return ExitCode::holds;
}

ExitCode feed(const Arguments& arguments) {
  SweepOptions options = read_sweep_options(arguments);
  options.threads = 1;
  return run_sweep(
      options, [](const ClaimRequest& /*request*/) { return std::make_shared<StandInClaim>(); });
}

}  // namespace
}  // namespace everyn::bench

int main(int argc, char** argv) {
  using namespace everyn;
  return run_program({"everyn-gpu",
                      "",
                      {{"text", "", {{"DIALECT", "", "nvidia or plain"}}, {""}, bench::print_text},
                       {"feed", "", common_sweep_options(), {""}, bench::feed}}},
                     {argv + 1, argv + argc});
}
