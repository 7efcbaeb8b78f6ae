// A solution that is any shell command. It cannot be copied, so its files are watched instead.
#include <map>

#include "base/errors.hpp"
#include "candidate/command_files.hpp"
#include "candidate/solution.hpp"
#include "os/fingerprint.hpp"
#include "text/text.hpp"

namespace everyn::candidate {

Solution command_solution(const std::string& command, const process::ScratchFolder& scratch) {
  if (trimmed(command).empty())
    throw BadInput("--program: the command is empty; give one, such as 'java Solution'");
  const CommandFiles named = files_of_command(command);
  std::string identity = command;
  std::map<Path, std::filesystem::file_time_type> written;
  for (const Path& file : named.files) {
    written[file] = std::filesystem::last_write_time(file);
    identity += '\n' + fingerprint_file(file);
  }
  Solution solution;
  solution.fingerprint = fingerprint(identity);
  solution.make_runner = [command, &scratch] {
    return program_runner(process::shell_command(command), scratch.path());
  };
  solution.is_program = true;
  solution.unpinned_by = named.unpinned_by;
  solution.require_unchanged = [written] {
    for (std::error_code gone; const auto& [file, time] : written) {
      if (std::filesystem::last_write_time(file, gone) != time) {
        throw RunError("{} changed during the run, so later answers would be another program's",
                       quote(file.string()));
      }
    }
  };
  return solution;
}

}  // namespace everyn::candidate
