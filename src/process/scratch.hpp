// The temporary files through which everyn talks to the programs that it runs.
#pragma once

#include <string_view>

#include "os/files.hpp"

namespace everyn::process {

/// A private folder that is removed, with all that it holds, on destruction.
class ScratchFolder {
 public:
  /// Throws RunError.
  explicit ScratchFolder(const Path& parent = std::filesystem::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const Path& path() const { return path_; }

  /// Makes a file in it, with no care for crashes, and returns its path. Throws RunError.
  // NOLINTNEXTLINE(modernize-use-nodiscard): the file is its purpose
  Path write(const std::string& name, std::string_view bytes) const;

 private:
  Path path_;
};

/// Up to `length` bytes from the start or the end of a file; none if it is missing.
std::string file_head(const Path& path, std::size_t length);
std::string file_tail(const Path& path, std::size_t length);

/// 0 if it is missing.
std::size_t size_of_file(const Path& path);

}  // namespace everyn::process
