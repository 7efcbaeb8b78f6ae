#include "mpi/launch.hpp"

#include <mpi.h>
#include <unistd.h>

#include <cstdlib>

#include "mpi/follower.hpp"
#include "mpi/leader.hpp"
#include "os/console.hpp"
#include "os/resources.hpp"
#include "os/signals.hpp"
#include "run/program.hpp"
#include "text/text.hpp"

namespace everyn::mpi {
namespace {

unsigned ranks_on_this_node() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int count = 1;
  MPI_Comm_size(node, &count);
  MPI_Comm_free(&node);
  return static_cast<unsigned>(count);
}

// Unbound ranks each see the whole node and must share it. Bound ones may leave much of it idle.
unsigned default_threads(bool warn_if_idle) {
  const auto cores = static_cast<unsigned>(::sysconf(_SC_NPROCESSORS_ONLN));
  const unsigned ranks = ranks_on_this_node();
  const unsigned threads = std::clamp(cores / ranks, 1U, usable_threads());
  const bool bound_by_mpirun = std::getenv("OMPI_MCA_orte_bound_at_launch") != nullptr;
  if (warn_if_idle && bound_by_mpirun && threads * ranks < cores) {
    warn(
        fmt::format("mpirun has bound the ranks, so they use {} of this node's {} cores; give "
                    "mpirun --bind-to none",
                    threads * ranks, cores));
  }
  return threads;
}

int run_rank(Program program, std::vector<std::string> arguments,
             const std::function<ExitCode(const Arguments&)>& run) {
  program.commands.front().run = run;
  return run_program(program, std::move(arguments));
}

}  // namespace

int launch(std::vector<std::string> arguments,
           const std::function<Program(RemoteWorkers&)>& make_program,
           const ClaimFactory& make_claim) {
  catch_stop_signals();
  ::setenv("NO_COLOR", "1",
           1);  // mpirun gives each rank a terminal, even if its own output is a log
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  const bool threads_typed = std::ranges::any_of(
      arguments, [](const std::string& word) { return word.starts_with("--threads"); });
  const unsigned threads = default_threads(own_rank() == kLeader && !threads_typed);
  const auto with_threads = [&](Arguments typed) {
    if (!threads_typed) typed.set("--threads", {std::to_string(threads)});
    return typed;
  };

  Leader leader;
  const Program program = make_program(leader);
  int code = 0;
  if (own_rank() == kLeader) {
    code = run_rank(program, std::move(arguments), [&](const Arguments& typed) {
      return program.commands.front().run(with_threads(typed));
    });
    if (!leader.dismiss()) std::_Exit(code);  // MPI_Finalize would wait for the lost rank for ever
  } else if (const Message job = wait_for_leader(); job.tag == Tag::job) {
    bool answered = false;
    run_rank(program, std::move(arguments), [&](const Arguments& typed) {
      const SweepOptions options = read_sweep_options(with_threads(typed));
      answered = true;
      follow(job, options, make_claim);
      return ExitCode::holds;
    });
    if (!answered) decline(Tag::refusal, "was given bad options");
  }
  MPI_Finalize();
  return code;
}

}  // namespace everyn::mpi
