// `everyn play`: one Counter game, move by move.
#include "cli/commands.hpp"
#include "counter/rules.hpp"
#include "counter/transcript.hpp"
#include "os/console.hpp"

namespace everyn::cli {

Command play_command() {
  return {"play",
          "Show one Counter game, move by move",
          {{.name = "N",
            .value = "",
            .help = "Where the counter starts, 1 to 2^64-1",
            .required = true}},
          {"everyn play 132", "everyn play 2^53+3"},
          [](const Arguments& arguments) {
            print(counter::transcript(arguments.number("N", counter::kDomain).value_or(1)));
            return ExitCode::holds;
          }};
}

}  // namespace everyn::cli
