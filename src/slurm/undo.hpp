// A command that is refused must change nothing. But a task may start the moment that sbatch takes
// it, so its files must be written before anyone knows whether sbatch will. This puts them back.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "os/files.hpp"

namespace everyn::slurm {

class Undo {
 public:
  Undo() = default;
  Undo(const Undo&) = delete;
  Undo& operator=(const Undo&) = delete;
  ~Undo();

  /// Call it before the file is written or removed.
  void protect(const Path& file);

  /// With any folders above it that are missing.
  void make_folder(const Path& folder);

  /// The changes stay.
  void commit();

 private:
  std::map<Path, std::optional<std::string>> files_;
  std::vector<Path> folders_;
};

}  // namespace everyn::slurm
