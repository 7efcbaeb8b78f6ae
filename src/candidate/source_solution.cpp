// Tells a source file's language by its name, and makes a Python solution ready to run.
#include "base/errors.hpp"
#include "candidate/harness.hpp"
#include "candidate/solution.hpp"
#include "os/fingerprint.hpp"
#include "text/decoder.hpp"
#include "text/text.hpp"

namespace everyn::candidate {
namespace {

Solution python_solution(const Path& file, const std::string& source,
                         const process::ScratchFolder& scratch) {
  const Path copy = scratch.write("everyn_solution.py", source);
  const Path harness = scratch.write("everyn_harness.py", kPythonHarness);
  const auto inspected =
      process::capture({"python3", harness, "inspect", copy, file}, scratch, kMaxCompileTime);
  const auto lines = split(inspected.output, '\n');
  if (!inspected.clean() || lines.size() < 3) {
    const bool is_syntax = inspected.errors.find("SyntaxError") != std::string::npos ||
                           inspected.errors.find("TabError") != std::string::npos;
    refuse_source(file, "python3", inspected,
                  is_syntax
                      ? fmt::format("It is read as Python 3. If it is Python 2, use --program {}",
                                    shell_word("python2 " + shell_word(file.string())))
                      : "");
  }

  std::string identity = fmt::format("{}\n{}", lines[2], source);
  for (const std::string_view module : std::span(lines).subspan(3)) {
    if (module.empty()) continue;
    const std::string text = read_file(file.parent_path() / module, kMaxSourceBytes);
    scratch.write(std::string(module), text);
    identity += text;
  }

  // The interpreter itself, as a version manager's shim can take longer to start than Python.
  const std::string python(lines[1]);
  std::vector<std::string> command{python, copy};
  if (lines[0] != "program") command = {python, harness, "run", copy, std::string(lines[0])};
  return {fingerprint(identity),
          [command, &scratch] { return program_runner(command, scratch.path()); },
          lines[0] == "program"};
}

}  // namespace

void refuse_source(const Path& file, const std::string& tool, const process::Captured& result,
                   std::string_view advice) {
  if (!result.ending)
    throw BadInput("{} did not finish with {} in {}", tool, quote(file.string()),
                   duration_text(kMaxCompileTime));
  if (result.ending->not_runnable())
    throw BadInput("{} needs {}, which was not found; install it", quote(file.string()),
                   quote(tool));
  std::vector<std::string> lines;
  for (const std::string_view line : split(trimmed(result.errors), '\n'))
    lines.push_back(printable(line));
  if (!advice.empty()) lines.emplace_back(advice);
  throw BadInput("{} cannot be built or loaded:\n{}", quote(file.string()), joined(lines, "\n"));
}

Solution source_solution(const Path& file, const process::ScratchFolder& scratch) {
  const std::string source = decoded_text(read_file(file, kMaxSourceBytes));
  if (file.extension() == ".py") return python_solution(file, source, scratch);
  if (const auto language = language_of(file))
    return native_solution(file, source, *language, scratch);
  throw BadInput(
      "{}: the name must end in .c, .cpp, .cc or .py; for anything else use --program COMMAND",
      quote(file.string()));
}

}  // namespace everyn::candidate
