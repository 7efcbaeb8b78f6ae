// Folders of results, with one file for each run.
//
// The repetitions within a file share one process, with its layout of memory and its moment on the
// machine. Pooling them would overstate the evidence, so each file gives only its median.
#pragma once

#include "benchmarks/results.hpp"
#include "os/files.hpp"

namespace everyn::benchmarks {

inline constexpr std::size_t kMaxFiles = 20'000;

struct SavedRun {
  std::string file;  ///< Its name within the folder.
  Results results;   ///< With at most one time for each benchmark.
};

struct Folder {
  std::vector<SavedRun> runs{};  ///< By name, with run9 before run10. There is at least one.
  std::vector<std::string> notes{};
};

/// Hidden files, subfolders, HTML pages and copies are left out. Throws BadInput.
Folder read_folder(const Path& path, bool cpu_time);

/// One side of a comparison: a file, or a folder whose files are its repetitions. Throws BadInput.
Results read_side(const Path& path, bool cpu_time);

/// Takes each run as one repetition. `runs` is not empty.
Results as_repetitions(const std::vector<SavedRun>& runs);

}  // namespace everyn::benchmarks
