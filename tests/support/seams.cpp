// everyn-seams SEAM [sweep options]: the real run loop around claims that misbehave on purpose.
#include <csignal>
#include <thread>

#include "counter/claim.hpp"
#include "everyn/mpi.hpp"
#include "os/cores.hpp"
#include "os/environment.hpp"
#include "run/program.hpp"
#include "run/sweep_run.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

int sweep_with(const std::shared_ptr<const Claim>& claim, int argc, char** argv) {
  const Command sweep{"sweep", "", common_sweep_options(), {""}, [&](const Arguments& arguments) {
                        return run_sweep(read_sweep_options(arguments),
                                         [&](const ClaimRequest& /*request*/) { return claim; });
                      }};
  return run_program({"seams", "", {sweep}, true}, {argv + 1, argv + argc});
}

counter::Kernel miscounting_kernel() {
  counter::Kernel kernel = counter::portable_kernel();
  kernel.moves.scan = [](Range values, const counter::InjectedFault& fault,
                         counter::LaneValues& last) {
    counter::Scan scan = counter::portable_kernel().moves.scan(values, fault, last);
    ++scan.sum;
    return scan;
  };
  return kernel;
}

u64 identity(u64 n) { return n; }

// Stands in for a cluster with bad machines. Each variable names hosts:
//   BAD_HOSTS     both functions are wrong alike, so only another host can tell
//   FLAKY_HOSTS   the candidate is wrong once
//   SLOW_HOSTS    each N takes four times $NANOSECONDS
//   SEEING_HOSTS  there is a mismatch at 2450
//   CRASHING_HOSTS  the candidate crashes at every hundredth N
//   LYING_HOSTS  there is a mismatch at every hundredth N
//   DYING_HOSTS   the program is killed
// On the core $BAD_CORE the candidate is wrong, and on $BLIND_CORE both functions are.
Check cluster_check() {
  const auto named_in = [](const char* variable) {
    return std::ranges::count(split(environment_variable(variable), ','), host_name()) > 0;
  };
  const auto core_in = [](const char* variable) {
    return [core = read_decimal(environment_variable(variable))] {
      return core && core == present_core();
    };
  };
  if (named_in("DYING_HOSTS")) std::raise(SIGKILL);
  const auto value = [bad = named_in("BAD_HOSTS"), blind = core_in("BLIND_CORE")](u64 n) {
    return (bad && n % 97 == 0) || blind() ? n + 1 : n;
  };
  const u64 pause = parse_number("0" + environment_variable("NANOSECONDS"), "NANOSECONDS") *
                    (named_in("SLOW_HOSTS") ? 4 : 1);
  static std::atomic<bool> flaky{named_in("FLAKY_HOSTS")};
  const auto candidate = [value, pause, sees = named_in("SEEING_HOSTS"),
                          on_bad_core = core_in("BAD_CORE"), crashes = named_in("CRASHING_HOSTS"),
                          lies = named_in("LYING_HOSTS")](u64 n) -> u64 {
    if (crashes && n % 100 == 0) std::abort();
    if (lies && n % 100 == 1) return 0;
    if ((sees && n == 2450) || (n % 1000 == 7 && on_bad_core())) return 0;
    if (n % 1024 == 0 && pause > 0)
      std::this_thread::sleep_for(std::chrono::nanoseconds(1024 * pause));
    return n % 4096 == 4000 && flaky.exchange(false) ? 0 : value(n);
  };
  return Check("cluster", {0, (1U << 22U) - 1}, value, candidate).revision("1");
}

int run_seam(std::string_view seam, int argc, char** argv) {
  using counter::Question;
  if (seam == "bit-flip") {
    const counter::InjectedFault flip{.n = 5'000'000, .plane = 2, .in_simulator = true};
    return sweep_with(
        counter::make_claim(Question::moves, counter::find_kernel("auto"), nullptr, flip), argc,
        argv);
  }
  if (seam == "bad-kernel")
    return sweep_with(counter::make_claim(Question::moves, miscounting_kernel()), argc, argv);

  const auto stuck = [](u64 n) {
    if (n == 1000) std::this_thread::sleep_for(std::chrono::hours(1));
    return n;
  };
  if (seam == "cluster") return everyn::main(argc, argv, cluster_check());
  if (seam == "stuck")
    return everyn::main(argc, argv, Check("stuck", {0, kMaxU64}, identity, stuck));
  Check odd_one_out("odd-one-out", {0, 99'999}, identity,
                    [](u64 n) { return n == 77'777 ? 0 : n; });
#ifdef EVERYN_WITH_MPI
  if (seam == "mpi-cluster") return mpi_main(argc, argv, cluster_check());
  if (seam == "mpi") return mpi_main(argc, argv, odd_one_out);
#endif
  if (seam == "revised") odd_one_out.revision("2");
  return everyn::main(argc, argv, odd_one_out);
}

}  // namespace
}  // namespace everyn

int main(int argc, char** argv) {
  // With $SEAM it takes only the options of a library program, as the Slurm kit needs.
  if (const std::string seam = everyn::environment_variable("SEAM"); !seam.empty())
    return everyn::run_seam(seam, argc, argv);
  return argc < 2 ? 2 : everyn::run_seam(argv[1], argc - 1, argv + 1);
}
