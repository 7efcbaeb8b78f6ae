#include "run/output_path.hpp"

#include <array>

#include "ledger/format.hpp"
#include "os/replace_file.hpp"
#include "text/text.hpp"

namespace everyn {

std::optional<Path> output_path(const Arguments& arguments, const std::string& option) {
  const auto path = arguments.text(option);
  if (!path) return std::nullopt;
  if (path->empty()) throw BadInput("{}: the file name is empty; name a file", option);
  // Through the links, so that a loop of them is refused before any work.
  if (std::error_code ignored; std::filesystem::is_regular_file(follow_links(*path), ignored)) {
    std::array<char, kLedgerMagic.size()> start{};
    if (read_some(open_to_read(*path), start, *path) == kLedgerMagic) {
      throw BadInput("{} {}: that is a ledger, and was left untouched; name another file", option,
                     quote(*path));
    }
  }
  return path;
}

}  // namespace everyn
