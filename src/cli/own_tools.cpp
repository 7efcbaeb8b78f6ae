#include "cli/own_tools.hpp"

#include <cstdlib>

#include "os/environment.hpp"
#include "os/files.hpp"

namespace everyn::cli {

void offer_own_tools() {
  std::error_code ignored;
  const Path program = std::filesystem::canonical("/proc/self/exe", ignored);
  const Path tools = program.parent_path() / "environment" / "bin";
  if (program.empty() || !std::filesystem::is_directory(tools, ignored)) return;
  // An empty entry would stand for the working folder.
  const std::string path = environment_variable("PATH");
  ::setenv("PATH", ((path.empty() ? "/usr/bin:/bin" : path) + ':' + tools.string()).c_str(), 1);
}

}  // namespace everyn::cli
