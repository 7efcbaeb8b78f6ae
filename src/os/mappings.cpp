#include "os/mappings.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

namespace everyn {

// A line is "FIRST-END PERMISSIONS OFFSET DEVICE INODE PATH".
std::vector<MappedRange> mapped_ranges(pid_t process) {
  std::vector<MappedRange> ranges;
  std::ifstream maps(fmt::format("/proc/{}/maps", process));
  for (std::string line; std::getline(maps, line);) {
    std::istringstream fields(line);
    MappedRange& range = ranges.emplace_back();
    std::string mode;
    std::string unused;
    (fields >> std::hex >> range.first).ignore() >> range.end >> mode >> unused >> unused >> unused;
    std::getline(fields >> std::ws, range.file);
    range.readable = mode.find('r') != std::string::npos;
    range.writable = mode.find('w') != std::string::npos;
    range.executable = mode.find('x') != std::string::npos;
  }
  return ranges;
}

}  // namespace everyn
