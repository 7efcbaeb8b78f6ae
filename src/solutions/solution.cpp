#include "solutions/solution.hpp"

#include "base/errors.hpp"

namespace everyn::solutions {

Solution source_solution(const Path& file, const process::ScratchFolder& scratch) {
  if (file.extension() == ".py") return python_solution(file, scratch);
  if (const auto language = toolchain::language_of(file))
    return native_solution(file, *language, scratch);
  throw BadInput(
      "{}: the name must end in .c, .cpp, .cc or .py; for anything else use --program COMMAND",
      quote(file.string()));
}

Solution command_solution(const std::string& command, const process::ScratchFolder& scratch) {
  if (trimmed(command).empty())
    throw BadInput("--program: the command is empty; give one, such as 'java Solution'");
  return {
      {"program", command, "", command}, limited(process::shell_command(command), scratch), true};
}

toolchain::Runnable limited(Words command, const process::ScratchFolder& scratch) {
  return {{.command = std::move(command), .memory_bytes = kMaxMemory, .file_bytes = kMaxOutput},
          std::make_shared<LoadedCode>(),
          scratch.path()};
}

bool ignores_its_input(const toolchain::Runnable& program) {
  constexpr Seconds kLongestExample{10};
  const auto runner = program_runner(program);
  const auto output_for = [&](Batch batch) {
    runner->start(batch, true);
    const Stopwatch watch;
    const auto answers = runner->wait([&] { return watch.elapsed() > kLongestExample; });
    return answers ? answers->unprompted_output : std::nullopt;
  };
  const auto for_two = output_for({2, {}, 2});
  return for_two && for_two == output_for({});
}

std::string main_left_out(const Path& file) {
  return fmt::format(
      "The main program of {} reads no input, so it was left out with all that it sets up, and "
      "only the "
      "function was judged.",
      quote(file.string()));
}

}  // namespace everyn::solutions
