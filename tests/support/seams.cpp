// everyn-seams SEAM [sweep options]: the real run loop around claims that misbehave on purpose.
#include <thread>

#include "counter/claim.hpp"
#include "everyn/mpi.hpp"
#include "run/sweep_run.hpp"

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
  kernel.moves.scan = [](Range values, const counter::Fault& fault) {
    counter::Scan scan = counter::portable_kernel().moves.scan(values, fault);
    ++scan.sum;
    return scan;
  };
  return kernel;
}

u64 identity(u64 n) { return n; }

int run_seam(std::string_view seam, int argc, char** argv) {
  using counter::Question;
  if (seam == "bit-flip") {
    const counter::Fault flip{.n = 5'000'000, .plane = 2, .in_simulator = true};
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
  if (seam == "stuck")
    return everyn::main(argc, argv, Check("stuck", {0, kMaxU64}, identity, stuck));
  Check odd_one_out("odd-one-out", {0, 99'999}, identity,
                    [](u64 n) { return n == 77'777 ? 0 : n; });
#ifdef EVERYN_WITH_MPI
  if (seam == "mpi") return mpi_main(argc, argv, odd_one_out);
#endif
  if (seam == "revised") odd_one_out.revision("2");
  return everyn::main(argc, argv, odd_one_out);
}

}  // namespace
}  // namespace everyn

int main(int argc, char** argv) {
  return argc < 2 ? 2 : everyn::run_seam(argv[1], argc - 1, argv + 1);
}
