// The program `everyn-slurm-sweep`: one sweep as a Slurm campaign. It is also what both kinds of
// job run, so a campaign's folder holds all that it needs.
#include <fcntl.h>
#include <unistd.h>

#include "os/console.hpp"
#include "run/program.hpp"
#include "slurm/commands.hpp"
#include "slurm/notices.hpp"
#include "text/number.hpp"

namespace everyn::slurm {
namespace {

ExitCode dispatch(const Words& arguments) {
  if (arguments.size() >= 2 && arguments[0].starts_with("--as-")) {
    set_patience(Seconds(120));  // nobody is there to try again
    const Path dir = arguments[1];
    if (arguments[0] == "--as-merge") return run_merge_job(dir);
    if (arguments[0] == "--as-notify") return pass_on_event(Campaign::load(dir));
    if (arguments[0] == "--as-task")
      return run_task(Campaign::load(dir), parse_number(arguments.back(), "the offset"));
  }

  const Request request = read_request(arguments);
  if (request.action == Action::help) {
    print(usage_text());
    return ExitCode::holds;
  }
  if (!find_program("sbatch")) throw BadInput("sbatch was not found; run this on a Slurm cluster");
  if (request.action == Action::cancel) return cancel_campaign(request.dir);
  if (request.action == Action::submit) {
    // With --json, only the result may go to standard output.
    const FileDescriptor output(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    if (request.json) ::dup2(STDERR_FILENO, STDOUT_FILENO);
    const ExitCode code = start_or_go_on(request);
    ::dup2(output.get(), STDOUT_FILENO);
    if (!request.wait) return code;
  }
  if (request.wait) wait_for_end(request.dir);
  const Campaign campaign = Campaign::load(request.dir);
  return request.action == Action::status ? show_status(campaign, request.json)
                                          : show_result(campaign, request.json);
}

}  // namespace
}  // namespace everyn::slurm

int main(int argc, char** argv) {
  return everyn::run_guarded([&] { return everyn::slurm::dispatch({argv + 1, argv + argc}); });
}
