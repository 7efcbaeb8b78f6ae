// The outermost layer of every program: it makes the process safe to run in, and turns whatever
// ends a command into one message and an exit code.
#pragma once

#include <functional>

#include "options/command_line.hpp"

namespace everyn {

/// Every failure ends as exit 2, 3 or 4, so that exit 1 can only mean a mismatch.
int run_guarded(const std::function<ExitCode()>& command);

int run_program(const Program& program, std::vector<std::string> arguments);

}  // namespace everyn
