#include <gmock/gmock.h>
#include <sched.h>

#include <utility>

#include "cli/bench_report.hpp"
#include "os/cores.hpp"

namespace everyn::test {
namespace {

TEST(EachCore, NamesTheOneCoreThatComputesWrongly) {
  static const std::vector<unsigned> cores = allowed_cores();
  counter::Kernel kernel = counter::portable_kernel();
  kernel.moves.scan = [](Range values, const counter::InjectedFault& fault,
                         counter::LaneValues& last) {
    counter::Scan scan = counter::portable_kernel().moves.scan(values, fault, last);
    if (std::cmp_equal(::sched_getcpu(), cores.back())) ++scan.sum;
    return scan;
  };
  const cli::JudgedCores judged =
      cli::judge_cores(counter::measure_cores(kernel, Seconds(0.01)), {});
  ASSERT_EQ(judged.speeds.size(), cores.size());
  for (const counter::CoreSpeed& speed : judged.speeds)
    EXPECT_EQ(speed.fault.has_value(), speed.core == cores.back());
  EXPECT_EQ(judged.exit_code(), ExitCode::error);
  EXPECT_THAT(cli::cores_text(judged, "portable"),
              testing::HasSubstr(fmt::format("Wrong answers from core {}.", cores.back())));
  EXPECT_EQ(allowed_cores(), cores);
}

TEST(EachCore, NamesTheOneCoreThatIsSlow) {
  const auto judged = [](double factor) {
    std::vector<counter::CoreSpeed> speeds;
    for (unsigned core = 0; core < 16; ++core) {
      counter::CoreSpeed& speed = speeds.emplace_back(counter::CoreSpeed{core, 1000});
      for (int turn = 0; turn < 10; ++turn) {
        const Seconds time((core == 5 ? factor : 1) * (1 + 0.003 * turn));
        speed.repetitions.push_back({time, time});
      }
    }
    return cli::judge_cores(speeds, {.threshold = 0.1});
  };
  EXPECT_EQ(judged(1.05).exit_code(), ExitCode::holds);
  EXPECT_EQ(judged(1.2).exit_code(), ExitCode::fails);
  EXPECT_THAT(cli::cores_text(judged(1.2), "portable"),
              testing::HasSubstr("more than 10%: core 5."));
}

}  // namespace
}  // namespace everyn::test
