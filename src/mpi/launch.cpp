#include "mpi/launch.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "mpi/follower.hpp"
#include "mpi/leader.hpp"
#include "mpi/world.hpp"
#include "os/console.hpp"
#include "os/environment.hpp"
#include "os/exit.hpp"
#include "os/resources.hpp"
#include "os/signals.hpp"
#include "run/program.hpp"
#include "text/duration.hpp"
#include "text/number.hpp"

namespace everyn::mpi {
namespace {

using Words = std::vector<std::string>;

Patience read_patience() {
  constexpr const char* kVariable = "EVERYN_MPI_PATIENCE";
  const std::string text = environment_variable(kVariable);
  if (text.empty()) return {};
  const Seconds silence = parse_duration(text, kVariable);
  if (silence < Seconds(0.5)) throw BadInput("{} must be at least 0.5s", kVariable);
  return {silence};
}

// The command line is parsed only once MPI has started, so that one rank alone answers --help.
std::optional<std::string> peek_at(const Words& words, const std::string& option) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == option && i + 1 < words.size()) return words[i + 1];
    if (words[i].starts_with(option + "=")) return words[i].substr(option.size() + 1);
  }
  return std::nullopt;
}

std::optional<Seconds> peek_at_time_limit(const Words& words) {
  try {
    const auto text = peek_at(words, "--time-limit");
    return text ? std::optional(parse_duration(*text, "")) : std::nullopt;
  } catch (const BadInput&) {
    return std::nullopt;  // the parser will say what is wrong
  }
}

// Unbound ranks each see the whole node and must share it. Bound ones may leave much of it idle.
Arguments with_threads(Arguments typed, const Words& words, const World& world) {
  if (peek_at(words, "--threads")) return typed;
  if (world.rank == kLeader && world.cores_of_ranks < world.cores_unbound) {
    warn(fmt::format(
        "the ranks are bound, so they use {} of this node's {} cores; give mpirun --bind-to none",
        world.cores_of_ranks, world.cores_unbound));
  }
  const unsigned threads =
      std::clamp(world.cores_of_ranks / world.ranks_on_node, 1U, usable_threads());
  typed.set("--threads", {std::to_string(threads)});
  return typed;
}

// MPICH's mpirun exits 0 once it has passed on a signal, unless a rank aborts. An unfinished run
// would then look like one that holds.
bool launcher_would_hide(int code) {
  const bool started_by_hydra = !environment_variable("MPI_LOCALNRANKS").empty();
  return code != 0 && started_by_hydra && stop_signal();
}

// With --enable-recovery, Open MPI's mpirun exits 0 even after an abort. Only a signal changes
// that.
void make_recovering_launcher_fail() {
  if (environment_variable("OMPI_MCA_orte_enable_recovery") != "1") return;
  std::error_code gone;
  const pid_t parent = ::getppid();
  const Path program = std::filesystem::read_symlink(fmt::format("/proc/{}/exe", parent), gone);
  if (program.filename() != "orterun" && program.filename() != "orted") return;
  std::this_thread::sleep_for(Seconds(0.5));  // it may still be passing on the report
  ::kill(parent, SIGTERM);
  std::this_thread::sleep_for(Seconds(2));
}

// Under the launcher of another MPI, each process believes that it is alone.
void require_own_launcher(const World& world) {
  // The innermost launcher comes first.
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const auto started = read_decimal(environment_variable(variable));
    if (!started) continue;
    if (*started <= world.hosts.size()) return;
    throw BadInput(
        "{} processes were started, but MPI has not joined them, so each would run the whole job; "
        "use the launcher of the MPI that this was built with, or give srun --mpi=pmix",
        *started);
  }
}

// Runs the program with `sweep` as its command, and then calls `leave` with the exit code.
int run_rank(Program program, const Words& words, const World& world,
             const std::function<ExitCode(const Arguments&)>& sweep,
             const std::function<void(int)>& leave) {
  program.commands.front().run = [&](const Arguments& typed) {
    const ExitCode code = sweep(with_threads(typed, words, world));
    // run_program() then ends the process, which a launcher would take for a crash.
    if (is_clean_up_forbidden()) leave(static_cast<int>(code));
    return code;
  };
  const int code = run_program(program, words);
  leave(code);
  return code;
}

int run_leader(const Words& words, const World& world,
               const std::function<Program(RemoteWorkers&)>& make_program) {
  Leader leader(world.hosts, world.patience);
  const Program program = make_program(leader);
  const auto sweep = [&](const Arguments& arguments) {
    require_own_launcher(world);
    return program.commands.front().run(arguments);
  };
  return run_rank(program, words, world, sweep, [&](int code) {
    const bool all_left = leader.dismiss();
    if (code != 0) make_recovering_launcher_fail();
    if (!all_left || launcher_would_hide(code)) abort_mpi(code);
    end_mpi(world.patience.silence, code);
  });
}

void run_follower(const Words& words, const World& world, const Program& program,
                  const ClaimFactory& make_claim) {
  LeaderLink link(world.rank, world.patience);
  const auto leave = [&] {
    link.hang_up();
    end_mpi(world.patience.giving_up(), static_cast<int>(ExitCode::error));
  };
  const std::optional<Message> job = link.wait();
  if (!job) {
    leave();
    return;
  }
  bool answered = false;
  const auto sweep = [&](const Arguments& typed) {
    const SweepOptions options = read_sweep_options(typed);
    answered = true;
    follow(link, *job, options, make_claim);
    return ExitCode::holds;
  };
  run_rank(program, words, world, sweep, [&](int /*code*/) {
    if (!answered) link.send({.tag = Tag::refusal, .text = "was given bad options"});
    leave();
  });
}

}  // namespace

int launch(const std::vector<std::string>& arguments,
           const std::function<Program(RemoteWorkers&)>& make_program,
           const ClaimFactory& make_claim) {
  catch_stop_signals();
  survive_failed_writes();
  // mpirun gives each rank a terminal, even if its own output is a log.
  ::setenv("NO_COLOR", "1", 1);
  Patience patience;
  try {
    patience = read_patience();
  } catch (const BadInput& error) {
    inform(error.what());
    return static_cast<int>(ExitCode::bad_input);
  }
  const World world = start_mpi(patience, peek_at_time_limit(arguments));
  if (world.rank == kLeader) return run_leader(arguments, world, make_program);
  RemoteWorkers none;
  run_follower(arguments, world, make_program(none), make_claim);
  return 0;
}

}  // namespace everyn::mpi
