// The command line of a program that is made with the library: one check, or a suite of them.
#pragma once

#include "library/check.hpp"
#include "options/command_line.hpp"
#include "run/remote_workers.hpp"

namespace everyn {

/// A program whose one command is `sweep`. `path` is how it was started.
Program user_program(const char* path, std::vector<NamedClaim> claims, RemoteWorkers& remote);

}  // namespace everyn
