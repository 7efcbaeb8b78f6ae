#include "os/origin.hpp"

#include <unistd.h>

#include <fstream>

#include "base/version.hpp"
#include "os/environment.hpp"
#include "os/fingerprint.hpp"
#include "text/duration.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name") || line.starts_with("CPU part")) {
      return std::string(trimmed(split(line, ':').back()));
    }
  }
  return "unknown";
}

}  // namespace

std::string host_name() {
  // Printable, so that the name reads back from a ledger as the very same name.
  if (const std::string chosen = environment_variable("EVERYN_HOST"); !chosen.empty())
    return printable(chosen.substr(0, 255));
  std::array<char, 256> name{};
  return ::gethostname(name.data(), name.size() - 1) == 0 ? printable(name.data()) : "unknown";
}

std::string scheduler_job_id() {
  if (const std::string array = environment_variable("SLURM_ARRAY_JOB_ID"); !array.empty())
    return array + "_" + environment_variable("SLURM_ARRAY_TASK_ID");
  for (const char* name : {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "JOB_ID"}) {
    if (std::string id = environment_variable(name); !id.empty()) return id;
  }
  return "";
}

std::string utc_now() { return date_text(std::chrono::system_clock::now()); }

Origin current_origin() {
  static const std::string build = fingerprint_file("/proc/self/exe");
  return {.version = kVersion,
          .commit = kCommit,
          .build = build,
          .compiler = kCompiler,
          .host = host_name(),
          .cpu = cpu_name(),
          .started = utc_now()};
}

std::string version_text() { return std::string(kVersion) + " (" + kCommit + ")"; }

}  // namespace everyn
