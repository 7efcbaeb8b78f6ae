// `everyn solve`: answers the puzzle in its own format, as a reference for users' solutions.
#include <unistd.h>

#include "base/stop.hpp"
#include "cli/commands.hpp"
#include "counter/puzzle.hpp"
#include "os/console.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

ExitCode run_solve(const Arguments& arguments) {
  const std::string path = arguments.text("FILE").value_or("-");
  const std::string name = path == "-" ? "standard input" : printable(path);
  const FileDescriptor file =
      path == "-" ? FileDescriptor(::dup(STDIN_FILENO)) : open_to_read(path);
  counter::PuzzleSolver solver(name, counter::find_kernel("auto"));
  // Answers are held back a little, so a short file with a fault prints none at all.
  std::string answers;
  try {
    read_text_in_pieces(file, name, [&](std::string_view text) {
      solver.feed(text);
      answers += solver.take_answers();
      const bool due = answers.size() >= kReadBufferSize || is_terminal(file.get());
      if (due && !print(std::exchange(answers, {}))) throw Abandoned();
    });
  } catch (const Abandoned&) {
    return ExitCode::holds;  // the reader has gone
  }
  solver.finish();
  print(answers + solver.take_answers());
  return ExitCode::holds;
}

}  // namespace

Command solve_command() {
  return {"solve",
          "Answer the puzzle: read a count T and T values, print Louise or Richard for each",
          {{"FILE", "", "The input (standard input)"}},
          {R"(printf '2\n6\n132\n' | everyn solve)", "everyn solve input.txt"},
          run_solve};
}

}  // namespace everyn::cli
