// Results go to standard output; progress and warnings go to standard error.
#pragma once

#include <string>
#include <string_view>

#include "report/summary.hpp"

namespace everyn {

/// False if the reader has gone, as after `| head`. Throws RunError on any other failure.
bool print(std::string_view text);

void print_error(std::string_view text);
void warn(const std::string& message);

/// Whether `fd` is a terminal that understands control codes.
bool is_terminal(int fd);
bool use_colour();

/// Prints it as text or JSON and returns its exit code.
ExitCode print_summary(const Summary& summary, bool json);

}  // namespace everyn
