// One side of a comparison on disk: a file, or a folder whose files are its repetitions.
//
// The repetitions within a file share one process, with its layout of memory and its moment on the
// machine. Pooling them would overstate the evidence, so each file gives only its median.
#pragma once

#include "compare/results.hpp"
#include "os/files.hpp"

namespace everyn::compare {

/// A folder's hidden files and subfolders are left out. Throws BadInput.
Results read_side(const Path& path, bool cpu_time);

/// Takes each run as one repetition. `runs` is not empty.
Results as_repetitions(const std::vector<Results>& runs);

}  // namespace everyn::compare
