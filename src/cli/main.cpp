// The program `everyn`.
#include "cli/commands.hpp"
#include "run/program.hpp"

int main(int argc, char** argv) {
  return everyn::run_program(everyn::cli::everyn_program(), {argv + 1, argv + argc});
}
