// A summary for a terminal or a log: the verdict, the facts, and then the tables, each cut short.
#pragma once

#include <string>

#include "report/tables.hpp"

namespace everyn {

std::string text_report(const Summary& summary, bool colour);

/// Columns padded to a common width, each line indented by two spaces.
std::string aligned_text(const TextTable& table);

/// Prints it as text or JSON, with any error on standard error too, and returns its exit code.
ExitCode print_summary(const Summary& summary, bool json);

}  // namespace everyn
