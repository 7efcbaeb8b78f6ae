#include "coverage/leg.hpp"

#include "text/duration.hpp"

namespace everyn {

void HostWork::add(const HostWork& more) {
  if (cpu != more.cpu) cpu = "several";
  if (kernel != more.kernel) kernel = "several";
  checked += more.checked;
  seconds += more.seconds;
  thread_seconds += more.thread_seconds;
}

std::vector<HostWork> Leg::work_by_host() const {
  if (!hosts.empty()) return hosts;
  return {{origin.host, origin.cpu, kernel, checked, seconds, seconds * threads}};
}

HostFault HostFault::of(const AuditFailure& failure, std::string host) {
  return {utc_now(),      std::move(host),
          failure.what(), dynamic_cast<const OutsideKill*>(&failure) != nullptr,
          failure.core,   failure.device};
}

bool Leg::seems_to_run() const {
  // A leg saves every few seconds. The rest allows for a slow disk and for clocks that differ.
  constexpr Seconds kSilentAfter{30};
  const auto saved = read_date(ended);
  return runs == 1 && stopped_by.empty() && saved &&
         std::chrono::system_clock::now() - *saved < kSilentAfter;
}

}  // namespace everyn
