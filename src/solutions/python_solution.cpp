// Makes a Python solution ready to run, through harness.py.
#include "base/errors.hpp"
#include "os/fingerprint.hpp"
#include "solutions/solution.hpp"
#include "text/decoder.hpp"

namespace everyn::solutions {

extern const char* const kPythonHarness;  // harness.py

Solution python_solution(const Path& file, const process::ScratchFolder& scratch) {
  const std::string source =
      decoded_text(read_file(file, toolchain::kMaxSourceBytes), quote(file.string()));
  const Words arguments{scratch.write("everyn_harness.py", kPythonHarness),
                        scratch.write("solution", source), file};
  const auto ask = [&](const std::string& python, const char* question) {
    const auto result = process::capture({Words{python, "-B"} + arguments + Words{question}},
                                         scratch, toolchain::kMaxCompileTime);
    if (result.clean()) return words_of(result.output, "\n");
    const bool is_syntax = result.errors.find("SyntaxError") != std::string::npos ||
                           result.errors.find("TabError") != std::string::npos;
    toolchain::refuse(
        file, "python3", result,
        is_syntax ? fmt::format("It is read as Python 3. If it is Python 2, use --program {}",
                                shell_word("python2 " + shell_word(file.string())))
                  : "");
  };
  // The interpreter itself, as a version manager's shim can take longer to start than Python.
  const std::string python = ask("python3", "compile").at(0);
  const auto run_as = [&](const Words& mode) {
    toolchain::Runnable runnable = limited(Words{python} + arguments + mode, scratch);
    runnable.code->add({file, fingerprint(source)});
    return runnable;
  };
  const toolchain::Runnable program = run_as({"program"});
  if (!ignores_its_input(program))
    return {{"program", "__main__", "__main__", file}, program, true};

  const Words found = ask(python, "describe");
  if (found.size() < 3)
    throw BadInput("{} ends while it is imported, and reads no input", quote(file.string()));
  const toolchain::Runnable function = run_as({"function", found[0]});
  toolchain::Host::load(function, file);
  return {{"function", found[0], found[1], found[2],
           found.size() > 3 ? Words{main_left_out(file)} : Words()},
          function};
}

}  // namespace everyn::solutions
