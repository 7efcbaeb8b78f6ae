// One file for each command: its options, and the wiring from them to the library.
#pragma once

#include "options/command_line.hpp"
#include "run/remote_workers.hpp"

namespace everyn::cli {

/// With `remote`, it leads them.
Command sweep_command(RemoteWorkers* remote = nullptr);
Command prove_command();
Command check_command();
Command equal_command();
Command solve_command();
Command play_command();
Command report_command();
Command merge_command();
Command bench_command();
Command compare_command();
Command trend_command();
Command outliers_command();
Command table_command();
Command list_command();
Command selftest_command();

Program everyn_program();

}  // namespace everyn::cli
