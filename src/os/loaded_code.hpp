// The files whose code a run has used. A ledger is bound to their bytes, so that changed code never
// inherits a result. The kernel says which they are: nothing is guessed from a name or a text.
#pragma once

#include <sys/types.h>

#include <map>
#include <mutex>
#include <vector>

#include "base/types.hpp"
#include "os/files.hpp"

namespace everyn {

struct CodeFile {
  std::string path;  ///< Only for people, unless it is late: a copy elsewhere is the same code.
  std::string fingerprint;
  bool late = false;  ///< It was loaded during a run, so the next run finds it by its path.
};

/// The fingerprint of the file at that path now. That of a missing file equals no other.
CodeFile code_file(const Path& path);

/// How a later run is to find a file that was loaded from `path`. If a folder of LD_LIBRARY_PATH or
/// PYTHONPATH holds it, the variable's name stands for that folder.
std::string late_path(const Path& path);

/// What a new process would load in the place of that late file.
CodeFile found_now(const CodeFile& late);

/// This process's shared libraries, by the names that the loader opened, which may be links.
std::vector<Path> opened_libraries();

/// The file whose code a process has at that address; empty if there is none.
std::string file_mapped_at(pid_t process, u64 address);

/// Any thread may use it.
class LoadedCode {
 public:
  /// For a build in a scratch folder, which goes by the name of its source.
  void add(CodeFile build);

  /// These return the first file that is new to it.
  std::optional<Path> add_files(const std::vector<Path>& paths);
  std::optional<Path> add_mapped(pid_t process, const Path& except = "");

  [[nodiscard]] std::vector<CodeFile> files() const;

  /// Throws RunError if a new process would load other bytes from one of the files.
  void require_unchanged() const;

 private:
  mutable std::mutex mutex_;
  std::vector<CodeFile> files_;
  std::map<Path, std::filesystem::file_time_type> written_;
};

/// Throws RunError.
[[noreturn]] void refuse_changed_code(const Path& file);

}  // namespace everyn
