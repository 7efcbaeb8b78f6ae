#include "slurm/notices.hpp"

#include <unistd.h>

#include "os/environment.hpp"
#include "report/json_report.hpp"
#include "slurm/results.hpp"
#include "text/names.hpp"

namespace everyn::slurm {
namespace {

// Only one process can make a folder, even over NFS.
bool is_first_to_tell(const Campaign& campaign, Event event) {
  return !campaign.notify.empty() &&
         std::filesystem::create_directory(campaign.told_mark(name_of(event)));
}

}  // namespace

void tell_user(const Campaign& campaign, const std::vector<Event>& events, const Summary& summary) {
  Notifier notifier(campaign.notify);
  for (const Event event : events) {
    if (is_first_to_tell(campaign, event)) notifier.tell(event, summary);
  }
}

ExitCode pass_on_event(const Campaign& campaign) {
  const auto event = parse_name<Event>(environment_variable("EVERYN_EVENT"), "EVERYN_EVENT");
  if (event == Event::end || std::filesystem::exists(campaign.told_mark(name_of(event))))
    return ExitCode::holds;
  const FileDescriptor report = file_holding(json_report(read_results(campaign).summary));
  if (!is_first_to_tell(campaign, event)) return ExitCode::holds;
  ::dup2(report.get(), STDIN_FILENO);
  ::execl("/bin/sh", "sh", "-c", campaign.notify.c_str(), nullptr);
  throw RunError("cannot start /bin/sh: {}", system_error_text());
}

}  // namespace everyn::slurm
