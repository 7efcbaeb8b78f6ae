// The program `everyn-slurm-sweep`: one sweep as a Slurm campaign. It is also what both kinds of
// job run, so a campaign's folder holds all that it needs. Every failure ends here as exit 2 or 4,
// so that exit 1 can only mean a mismatch.
#include "os/console.hpp"
#include "os/signals.hpp"
#include "slurm/commands.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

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

ExitCode dispatch_guarded(const Words& arguments) {
  try {
    return dispatch(arguments);
  } catch (const BadInput& error) {
    inform(error.what());
    return ExitCode::bad_input;
  } catch (const std::exception& error) {
    inform(printable(error.what()));
    return ExitCode::error;
  }
}

}  // namespace
}  // namespace everyn::slurm

int main(int argc, char** argv) {
  everyn::reserve_standard_descriptors();
  everyn::survive_failed_writes();
  return static_cast<int>(everyn::slurm::dispatch_guarded({argv + 1, argv + argc}));
}
