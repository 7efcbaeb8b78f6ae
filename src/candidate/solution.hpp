// A user's solution, made ready to run. Each of these throws BadInput.
#pragma once

#include "candidate/native_source.hpp"
#include "candidate/runner.hpp"

namespace everyn::candidate {

inline constexpr std::size_t kMaxSourceBytes = std::size_t{1} << 20U;
inline constexpr Seconds kMaxCompileTime{120};

/// What a proof needs to know of a C or C++ solution.
struct NativeCode {
  Unit unit;
  std::string function;  ///< Empty if it has none.
  Words parameters;      ///< The function's, as they are declared.
};

struct Solution {
  std::string fingerprint;
  std::function<std::unique_ptr<Runner>()> make_runner;

  /// Whether it reads the count of games itself. It may then rely on the puzzle's limit on that.
  bool is_program = false;

  std::string unpinned_by{};  ///< See Candidate::unpinned_by.

  /// Throws RunError if what runs is no longer what the fingerprint was taken of.
  std::function<void()> require_unchanged = [] {};

  std::optional<NativeCode> native{};
};

/// A C, C++ or Python file, told apart by its ending: a whole program or only the function. It is
/// copied into `scratch`, so later edits do not reach the run.
Solution source_solution(const Path& file, const process::ScratchFolder& scratch);

Solution native_solution(const Path& file, const std::string& source, Language language,
                         const process::ScratchFolder& scratch);

/// A shell command, bound to the files that it names.
Solution command_solution(const std::string& command, const process::ScratchFolder& scratch);

/// Refuses the file with what a compiler said of it, and with `advice` if there is any.
[[noreturn]] void refuse_source(const Path& file, const std::string& tool,
                                const process::Captured& result, std::string_view advice = "");

}  // namespace everyn::candidate
