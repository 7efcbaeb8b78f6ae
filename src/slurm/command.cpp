#include "slurm/command.hpp"

#include <unistd.h>

#include "text/text.hpp"

namespace everyn::slurm {

std::string Answer::complaint() const {
  const Words lines = words_of(errors, "\n");
  return lines.empty() ? ending.text() : printable(joined(lines, "; "));
}

Answer run_to_end(const Words& command, const Words& hidden, const Variables& added) {
  constexpr std::size_t kMaxOutput = std::size_t{256} << 20U;
  Words prefix{"env"};
  for (const auto& [name, value] : variables_starting(hidden)) {
    if (!added.contains(name)) prefix = std::move(prefix) + Words{"-u", name};
  }
  // Not process::capture, which sets TMPDIR: sbatch would hand that on to the jobs.
  const process::ScratchFolder scratch;
  const process::Launch launch{.command = prefix.size() > 1 ? prefix + command : command,
                               .environment = added,
                               .output = scratch.path() / "output",
                               .errors = scratch.path() / "errors"};
  const auto ending = process::Child(launch).wait([](Seconds /*waited*/) { return false; });
  return {ending.value_or(process::Ending{}), process::file_head(launch.output, kMaxOutput),
          process::file_head(launch.errors, 8192)};
}

Variables variables_starting(const Words& prefixes) {
  Variables found;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::size_t equals = text.find('=');
    if (std::ranges::any_of(prefixes, [&](const std::string& p) { return text.starts_with(p); }))
      found.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return found;
}

}  // namespace everyn::slurm
