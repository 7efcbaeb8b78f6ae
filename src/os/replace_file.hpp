// Writing a whole file so that a crash cannot leave half of it, and so that the user's own
// arrangements (links, permissions, redirected output) survive the write.
#pragma once

#include "os/files.hpp"

namespace everyn {

/// The file that `path` names after any symbolic links, whether or not it exists yet. Throws
/// BadInput for links that form a loop.
Path follow_links(const Path& path);

/// Whether `path` stands for something that can only be written into: a device, a pipe, an open
/// descriptor such as /dev/stdout, or the file to which this process's own output goes.
bool is_stream(const Path& path);

/// Writes beside the file, syncs, renames and syncs the folder: after a crash it holds the old
/// bytes or the new. Its mode and group are kept. With `keep_old_as`, the old file stays under that
/// name. A stream is appended to instead. Throws RunError.
void replace_file(const Path& path, std::string_view bytes, const Path& keep_old_as = {});

/// `path` if nothing has that name; else the first free one of path.2, path.3 and so on.
Path unused_name(const Path& path);

}  // namespace everyn
