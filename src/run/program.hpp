// The outermost layer of every program: it makes the process safe to run in, and turns whatever
// ends a command into one message and an exit code.
#pragma once

#include "options/command_line.hpp"

namespace everyn {

int run_program(const Program& program, std::vector<std::string> arguments);

}  // namespace everyn
