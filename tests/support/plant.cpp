// everyn-plant KIND [sweep options]: a real sweep with one fault planted in a claim that runs in
// this process. KIND is kernel, formula (which serves the games too) or library. The environment
// says what to plant; tests/cli/test_mutation.py describes it.
#include <sys/syscall.h>
#include <unistd.h>

#include <fstream>
#include <mutex>
#include <thread>

#include "cli/claims.hpp"
#include "cli/commands.hpp"
#include "counter/claim.hpp"
#include "everyn/everyn.hpp"
#include "formula/formula.hpp"
#include "os/environment.hpp"
#include "run/program.hpp"
#include "run/sweep_run.hpp"
#include "text/number.hpp"

namespace everyn {
namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a test that sets no number should crash
const u64 planted_n = parse_number("0" + environment_variable("PLANT_N"), "PLANT_N");

// Call this once for each answer at the planted N. True if that answer is to be wrong.
bool fires() {
  static const u64 planted_call = parse_number(environment_variable("PLANT_CALL"), "PLANT_CALL");
  static std::atomic<u64> calls{0};
  if (++calls != planted_call && planted_call != 0) return false;
  std::ofstream("fired") << "fired";
  const std::string fault = environment_variable("PLANT_FAULT");
  if (fault == "crash") std::abort();
  // The kernel's self-check runs on the main thread, where no time limit can end it.
  if (fault == "hang" && ::syscall(SYS_gettid) == ::getpid()) ::alarm(5);
  if (fault == "hang") std::this_thread::sleep_for(std::chrono::hours(1));
  return true;
}

// The quick self-check plants faults of its own, which must stay as they are.
counter::InjectedFault fault_for(bool plays_planted_n, const counter::InjectedFault& own) {
  if (own.n != 0 || !plays_planted_n || !fires()) return own;
  return {.n = planted_n, .in_simulator = environment_variable("PLANT_SIDE") == "reference"};
}

template <counter::Question kQuestion>
counter::KernelFunctions planted_functions() {
  static const counter::KernelFunctions real = counter::find_kernel("auto").functions(kQuestion);
  return {
      [](Range values, const counter::InjectedFault& fault, counter::LaneValues& last_group) {
        return real.scan(values, fault_for(values.contains(planted_n), fault), last_group);
      },
      [](Range values, const counter::InjectedFault& fault, counter::Trace& trace) {
        real.trace_range(values, fault_for(values.contains(planted_n), fault), trace);
      },
      [](std::span<const u64> values, const counter::InjectedFault& fault, counter::Trace& trace) {
        real.trace_list(values, fault_for(std::ranges::count(values, planted_n) > 0, fault), trace);
      },
      [](Range values, const counter::InjectedFault& fault, std::span<counter::LaneValues> groups) {
        return real.simulate(values, fault_for(values.contains(planted_n), fault), groups);
      }};
}

class PlantedFormula final : public UserFormula {
 public:
  PlantedFormula(const std::string& text, std::size_t heaps) : real_(text, heaps) {}

  [[nodiscard]] Candidate candidate() const override { return real_.candidate(); }

  [[nodiscard]] u64 value(std::span<const u64> variables) const override {
    return real_.value(variables) ^ (variables[0] == planted_n && fires() ? 1U : 0U);
  }

  [[nodiscard]] std::unique_ptr<Evaluator> evaluator() const override {
    struct Planted final : Evaluator {
      std::span<const u64> values(std::span<const u64> n) override {
        const std::span<const u64> right = real->values(n);
        results.assign(right.begin(), right.end());
        for (std::size_t i = 0; i < n.size(); ++i)
          results[i] ^= n[i] == planted_n && fires() ? 1U : 0U;
        return results;
      }
      std::unique_ptr<Evaluator> real;
      std::vector<u64> results;
    };
    auto planted = std::make_unique<Planted>();
    planted->real = real_.evaluator();
    return planted;
  }

 private:
  formula::Formula real_;
};

std::shared_ptr<const Claim> planted_claim(const ClaimRequest& request) {
  using counter::Question;
  const auto question = counter::question_named(request.name);
  if (question && request.candidate.kind == CandidateKind::built_in) {
    return counter::make_claim(*question, {"planted", planted_functions<Question::moves>(),
                                           planted_functions<Question::winner>()});
  }
  const auto formula = std::make_shared<PlantedFormula>(request.candidate.text, question ? 0 : 1);
  if (question) return counter::make_claim(*question, counter::find_kernel("auto"), formula);
  games::ParameterReader parameters(request.name, request.parameters);
  auto game = cli::require_game(request.name).make(parameters);
  return std::make_shared<games::GameClaim>(std::move(game), parameters, formula);
}

int run_planted(std::string_view kind, int argc, char** argv) {
  if (kind == "library") {
    const auto right = [](u64 n) { return n / 3; };
    const auto planted = [](u64 n) { return n / 3 + (n == planted_n && fires() ? 1 : 0); };
    if (environment_variable("PLANT_SIDE") == "reference")
      return everyn::main(argc, argv, Check("planted", {0, kMaxU64}, planted, right));
    return everyn::main(argc, argv, Check("planted", {0, kMaxU64}, right, planted));
  }
  Command sweep = cli::sweep_command();
  sweep.run = [](const Arguments& arguments) {
    return run_sweep(read_sweep_options(arguments), planted_claim);
  };
  return run_program({"everyn-plant", "", {sweep}, true}, {argv + 1, argv + argc});
}

}  // namespace
}  // namespace everyn

int main(int argc, char** argv) {
  return argc < 2 ? 2 : everyn::run_planted(argv[1], argc - 1, argv + 1);
}
