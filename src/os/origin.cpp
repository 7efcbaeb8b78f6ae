#include <unistd.h>

#include <array>
#include <ctime>
#include <fstream>

#include "os/fingerprint.hpp"
#include "model/leg.hpp"
#include "text/text.hpp"
#include "base/version.hpp"

namespace everyn {
namespace {

std::string host_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "unknown";
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name") || line.starts_with("CPU part")) {
      return std::string(trimmed(split(line, ':').back()));
    }
  }
  return "unknown";
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &parts)};
}

}  // namespace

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
