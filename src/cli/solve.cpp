// `everyn solve`: answers the puzzle in its own format, as a reference for users' solutions.
#include <unistd.h>

#include "cli/commands.hpp"
#include "counter/puzzle.hpp"
#include "os/console.hpp"
#include "text/decoder.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

ExitCode run_solve(const Arguments& arguments) {
  const std::string path = arguments.text("FILE").value_or("-");
  const std::string name = path == "-" ? "standard input" : printable(path);
  const FileDescriptor file =
      path == "-" ? FileDescriptor(::dup(STDIN_FILENO)) : open_to_read(path);
  counter::PuzzleSolver solver(name, counter::find_kernel("auto"));
  Decoder decoder;
  std::vector<char> buffer(kReadBufferSize);
  // Answers are held back a little, so a short file with a fault prints none at all.
  std::string answers;
  while (true) {
    const std::string_view bytes = read_some(file, buffer, name);
    solver.feed(decoder.decode(bytes));
    if (bytes.empty()) solver.finish();
    answers += solver.take_answers();
    const bool due = bytes.empty() || answers.size() >= kReadBufferSize || is_terminal(file.get());
    if ((due && !print(std::exchange(answers, {}))) || bytes.empty()) return ExitCode::holds;
  }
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
