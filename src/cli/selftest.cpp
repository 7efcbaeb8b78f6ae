// `everyn selftest`: the long form of the check that every Counter sweep starts with.
#include "cli/claims.hpp"
#include "cli/commands.hpp"
#include "counter/group.hpp"
#include "counter/self_check.hpp"
#include "gpu/choice.hpp"
#include "options/sweep_options.hpp"
#include "os/console.hpp"
#include "sweep/driver.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

constexpr std::array kQuestions{counter::Question::moves, counter::Question::winner};

// The sweep is that of a real run, so it is played on the device and audited by the CPU.
std::string check_on_device(const std::string& device, const std::string& claim) {
  constexpr Range kAtTheTop{kMaxU64 - 70'000, kMaxU64};
  std::size_t caught = 0;
  for (const char* formula : {"", "popcount(n - 1) ^ (n % 9973 == 0) << n % 7"}) {
    ClaimRequest request{.name = claim};
    if (*formula != '\0') request.candidate = {CandidateKind::formula, formula};
    const Tally right = sweep_inputs(make_claim(request), Inputs::range(kAtTheTop), {}).sum();
    request.devices = device;
    const auto on_device = make_claim(request);
    on_device->self_check();
    if (sweep_inputs(on_device, Inputs::range(kAtTheTop), {}).sum() != right)
      throw RunError("its result differs from the CPU's");
    caught += static_cast<std::size_t>(right.mismatches);
  }
  return fmt::format("ok: known answers, and {} of a wrong formula", counted(caught, "mismatch"));
}

ExitCode run_selftest(const Arguments& arguments) {
  const gpu::DeviceChoice choice = gpu::choose_devices(arguments.text("--device").value_or("cpu"));
  std::vector<counter::Kernel> kernels;
  if (const auto name = arguments.text("--kernel")) {
    kernels = {counter::find_kernel(*name)};
  } else if (choice.uses_cpu) {
    kernels = counter::available_kernels();
  }
  ExitCode code = ExitCode::holds;
  const auto run = [&](std::string_view name, const auto& check) {
    for (const counter::Question question : kQuestions) {
      std::string outcome;
      try {
        outcome = check(question);
      } catch (const RunError& failure) {
        outcome = failure.what();
        code = ExitCode::error;
      }
      print(fmt::format("{:<9} {:<15} {}\n", name, counter::claim_info(question).name, outcome));
    }
  };
  for (const counter::Kernel& kernel : kernels) {
    run(kernel.name, [&](counter::Question question) {
      const std::size_t answers = counter::check_known_answers(kernel, question, kMaxU64);
      return fmt::format("ok: {} known answers, {} wrong closed forms caught", answers,
                         counter::check_wrong_closed_forms(kernel, question));
    });
  }
  for (const gpu::cl::DeviceInfo& device : choice.devices) {
    const std::string name = fmt::format("opencl:{}", device.number);
    run(name, [&](counter::Question question) {
      return check_on_device(name, counter::claim_info(question).name) + ", on " + device.name;
    });
  }
  print(code == ExitCode::holds ? "selftest passed\n"
                                : "selftest FAILED: do not trust this build on this machine\n");
  return code;
}

}  // namespace

Command selftest_command() {
  return {"selftest",
          "Check that every kernel gives known answers and catches wrong ones",
          {{"--kernel", "NAME", "Check only this one"}, device_option()},
          {"everyn selftest", "everyn selftest --device gpu"},
          run_selftest};
}

}  // namespace everyn::cli
