// What the commands that write a page or another file share.
#pragma once

#include "os/replace_file.hpp"
#include "run/output_path.hpp"

namespace everyn::cli {

inline Option html_option() { return {"--html", "FILE", "Also write one self-contained page"}; }

}  // namespace everyn::cli
