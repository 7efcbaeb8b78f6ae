#include "coverage/leg.hpp"
#include "measure.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const everyn::Origin origin = everyn::current_origin();
  benchmark::AddCustomContext("cpu", origin.cpu);
  benchmark::AddCustomContext("compiler", origin.compiler);
  benchmark::AddCustomContext("build_type", EVERYN_BUILD_TYPE);
  benchmark::AddCustomContext("kernel", std::string(everyn::counter::find_kernel("auto").name));
  everyn::bench::add_kernel_benchmarks();
  everyn::bench::add_driver_benchmarks();
  everyn::bench::add_game_benchmarks();
  everyn::bench::add_user_code_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
