#include "os/console.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/errors.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace everyn {

void reserve_standard_descriptors() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // open() takes the lowest free number, which is this one.
    if (::fcntl(fd, F_GETFD) < 0) ::open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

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

void inform(const std::string& message) { print_error(fmt::format("everyn: {}\n", message)); }
void warn(const std::string& message) { inform("warning: " + message); }

bool is_terminal(int fd) { return ::isatty(fd) == 1 && environment_variable("TERM") != "dumb"; }

bool use_colour() { return is_terminal(STDOUT_FILENO) && environment_variable("NO_COLOR").empty(); }

}  // namespace everyn
