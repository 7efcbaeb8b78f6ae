#include "slurm/undo.hpp"

#include <ranges>

#include "os/console.hpp"
#include "os/replace_file.hpp"

namespace everyn::slurm {

Undo::~Undo() {
  std::error_code ignored;
  for (const auto& [file, bytes] : files_) {
    try {
      if (bytes) {
        replace_file(file, *bytes);
      } else {
        std::filesystem::remove(file, ignored);
      }
    } catch (const std::exception& error) {
      warn(error.what());
    }
  }
  // Only an empty folder goes, so nothing that another process wrote is lost.
  for (const Path& folder : folders_ | std::views::reverse)
    std::filesystem::remove(folder, ignored);
}

void Undo::protect(const Path& file) {
  if (files_.contains(file)) return;
  files_[file] = std::filesystem::exists(file)
                     ? std::optional{read_file(file, std::size_t{1} << 31U)}
                     : std::nullopt;
}

void Undo::make_folder(const Path& folder) {
  if (std::filesystem::is_directory(folder)) return;
  make_folder(folder.parent_path());
  if (std::filesystem::create_directory(folder)) folders_.push_back(folder);
}

void Undo::commit() {
  files_.clear();
  folders_.clear();
}

}  // namespace everyn::slurm
