// The program `everyn-slurm-sweep`: one sweep as a Slurm campaign. It is also what both kinds of
// job run, so a campaign's folder holds all that it needs.
#include "os/console.hpp"
#include "run/program.hpp"
#include "slurm/commands.hpp"
#include "text/number.hpp"

namespace everyn::slurm {
namespace {

ExitCode dispatch(const Words& arguments) {
  if (arguments.size() == 3 && arguments[0] == "--as-task")
    return run_task(Campaign::load(arguments[1]), parse_number(arguments[2], "the offset"));
  if (arguments.size() == 2 && arguments[0] == "--as-merge") return run_merge_job(arguments[1]);

  const Request request = read_request(arguments);
  if (request.action == Action::help) {
    print(usage_text());
    return ExitCode::holds;
  }
  if (!find_program("sbatch")) throw BadInput("sbatch was not found; run this on a Slurm cluster");
  if (request.action == Action::status) return show_status(Campaign::load(request.dir));
  return request.action == Action::cancel ? cancel_campaign(request.dir) : start_or_go_on(request);
}

}  // namespace
}  // namespace everyn::slurm

int main(int argc, char** argv) {
  return everyn::run_guarded([&] { return everyn::slurm::dispatch({argv + 1, argv + argc}); });
}
