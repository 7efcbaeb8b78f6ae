// A user's solution, made ready to run. Each of these throws BadInput.
#pragma once

#include "solutions/runner.hpp"
#include "toolchain/build.hpp"

namespace everyn::solutions {

/// What a proof needs to know of a C or C++ solution.
struct NativeCode {
  toolchain::Recipe recipe;
  toolchain::Signature function;  ///< It has no name if there is none.
};

struct Solution {
  Judged judged;
  toolchain::Runnable runnable;

  /// Whether it reads the count of games itself. It may then rely on the puzzle's limit on that.
  bool is_program = false;

  std::optional<NativeCode> native{};

  [[nodiscard]] std::unique_ptr<Runner> make_runner() const {
    return is_program ? program_runner(runnable) : function_runner(runnable);
  }
};

/// A C, C++ or Python file, told apart by its ending: a whole program or only the function. It is
/// copied into `scratch`, so later edits do not reach the run.
Solution source_solution(const Path& file, const process::ScratchFolder& scratch);
Solution native_solution(const Path& file, toolchain::Language language,
                         const process::ScratchFolder& scratch);
Solution python_solution(const Path& file, const process::ScratchFolder& scratch);

/// A shell command. Nothing tells which code that runs.
Solution command_solution(const std::string& command, const process::ScratchFolder& scratch);

/// The command under a solution's limits, with no code known yet.
toolchain::Runnable limited(Words command, const process::ScratchFolder& scratch);

/// Whether it ends without reading, and prints the same for any input, as an example does.
bool ignores_its_input(const toolchain::Runnable& program);

/// For a function whose file has such a main program.
std::string main_left_out(const Path& file);

}  // namespace everyn::solutions
