// One file for each command: its options, and the wiring from them to the library.
#pragma once

#include "run/command_line.hpp"
#include "run/peers.hpp"

namespace everyn::cli {

/// With `peers`, it leads them.
Command sweep_command(Peers* peers = nullptr);
Command prove_command();
Command check_command();
Command solve_command();
Command play_command();
Command report_command();
Command merge_command();
Command compare_command();
Command table_command();
Command list_command();
Command selftest_command();

Program everyn_program();

}  // namespace everyn::cli
