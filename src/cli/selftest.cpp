// `everyn selftest`: the long form of the check that every Counter sweep starts with.
#include "cli/commands.hpp"
#include "counter/group.hpp"
#include "counter/self_check.hpp"
#include "os/console.hpp"

namespace everyn::cli {
namespace {

ExitCode run_selftest(const Arguments& arguments) {
  const auto name = arguments.text("--kernel");
  const auto kernels =
      name ? std::vector{counter::find_kernel(*name)} : counter::available_kernels();
  ExitCode code = ExitCode::holds;
  for (const counter::Kernel& kernel : kernels) {
    for (const auto question : {counter::Question::moves, counter::Question::winner}) {
      std::string outcome;
      try {
        const std::size_t answers = counter::check_known_answers(kernel, question, kMaxU64);
        outcome = fmt::format("ok: {} known answers, {} wrong closed forms caught", answers,
                              counter::check_wrong_closed_forms(kernel, question));
      } catch (const RunError& failure) {
        outcome = failure.what();
        code = ExitCode::error;
      }
      print(fmt::format("{:<9} {:<15} {}\n", kernel.name, counter::claim_info(question).name,
                        outcome));
    }
  }
  print(code == ExitCode::holds ? "selftest passed\n"
                                : "selftest FAILED: do not trust this build on this machine\n");
  return code;
}

}  // namespace

Command selftest_command() {
  return {"selftest",
          "Check that every kernel gives known answers and catches wrong ones",
          {{"--kernel", "NAME", "Check only this one"}},
          {"everyn selftest"},
          run_selftest};
}

}  // namespace everyn::cli
