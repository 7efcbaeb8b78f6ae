// The program `everyn`.
#include "cli/commands.hpp"
#include "cli/own_tools.hpp"
#include "run/program.hpp"

int main(int argc, char** argv) {
  everyn::cli::offer_own_tools();
  return everyn::run_program(everyn::cli::everyn_program(), {argv + 1, argv + argc});
}
