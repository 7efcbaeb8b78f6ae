#include "os/console.hpp"

#include <poll.h>
#include <unistd.h>

#include <cstdlib>

#include "os/files.hpp"
#include "report/json_report.hpp"
#include "report/text_report.hpp"

namespace everyn {
namespace {

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

bool print(std::string_view text) {
  if (write_all(STDOUT_FILENO, text)) return true;
  if (errno == EPIPE) return false;
  throw RunError("cannot write to standard output: {}", system_error_text());
}

void print_error(std::string_view text) {
  // A reader that has stalled must not hold up the next save.
  pollfd ready{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
  if (::poll(&ready, 1, 100) != 0) write_all(STDERR_FILENO, text);
}

void warn(const std::string& message) {
  print_error(fmt::format("everyn: warning: {}\n", message));
}

bool is_terminal(int fd) { return ::isatty(fd) == 1 && variable("TERM") != "dumb"; }

bool use_colour() { return is_terminal(STDOUT_FILENO) && variable("NO_COLOR").empty(); }

ExitCode print_summary(const Summary& summary, bool json) {
  if (!summary.error.empty()) print_error(fmt::format("everyn: {}\n", summary.error));
  print(json ? json_report(summary) : text_report(summary, use_colour()));
  return summary.exit_code();
}

}  // namespace everyn
