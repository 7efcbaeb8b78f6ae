#include "cli/commands.hpp"

int main(int argc, char** argv) {
  return everyn::run_program(everyn::cli::everyn_program(), {argv + 1, argv + argc});
}
