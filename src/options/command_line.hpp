// Commands declare their options here as data. Only command_line.cpp includes CLI11, which is slow
// to compile, and the man page and the completion script are made from the same data.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "base/types.hpp"
#include "text/duration.hpp"

namespace everyn {

struct Option {
  std::string name;   ///< "--from", "-p,--parameter", or a positional such as "CLAIM".
  std::string value;  ///< "N"; empty for a flag or a positional.
  std::string help;
  bool repeats = false;
  bool required = false;

  [[nodiscard]] bool positional() const { return !name.starts_with('-'); }
  [[nodiscard]] std::string long_name() const { return name.substr(name.rfind(',') + 1); }
};

/// What was typed, by long name. Values stay text: CLI11 reads -1 as 2^64-1 and 010 as 8.
class Arguments {
 public:
  void set(const std::string& name, std::vector<std::string> values) {
    typed_[name] = std::move(values);
  }

  [[nodiscard]] bool has(const std::string& name) const { return typed_.contains(name); }
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  [[nodiscard]] std::optional<u64> number(const std::string& name,
                                          Range allowed = {0, kMaxU64}) const;
  [[nodiscard]] std::optional<Seconds> duration(const std::string& name) const;

  /// A percentage such as "5%", as a share above 0 and up to 1.
  [[nodiscard]] std::optional<double> share(const std::string& name) const;

  /// Throws BadInput if more than one of them was typed.
  void at_most_one_of(const std::vector<std::string>& names) const;

 private:
  std::map<std::string, std::vector<std::string>> typed_;
};

inline constexpr std::string_view kExitStatusHelp =
    "0 holds, 1 a mismatch was found, 2 bad input, 3 not finished, 4 cannot be trusted or saved";

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::vector<std::string> examples;
  std::function<ExitCode(const Arguments&)> run;
  std::string_view exit_status = kExitStatusHelp;
};

struct Program {
  std::string name;
  std::string summary;
  std::vector<Command> commands;
  bool first_command_is_default = false;
};

/// Runs the command that the arguments name, or prints help. Throws BadInput.
ExitCode parse_and_run(const Program& program, std::vector<std::string> arguments);

}  // namespace everyn
