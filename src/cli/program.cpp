// The commands of `everyn`, in the order in which its help lists them.
#include "cli/commands.hpp"

namespace everyn::cli {

Program everyn_program() {
  return {
      "everyn",
      "Checks that two ways to compute something agree on every input",
      {sweep_command(), prove_command(), check_command(), equal_command(), solve_command(),
       play_command(), report_command(), merge_command(), bench_command(), compare_command(),
       trend_command(), outliers_command(), table_command(), list_command(), selftest_command()}};
}

}  // namespace everyn::cli
