// What the way in which a file system is mounted means for a ledger.
#pragma once

#include "os/files.hpp"

namespace everyn {

/// Whether several machines share the file, but each keeps its locks to itself, as with Lustre's
/// `localflock` and NFS's `nolock`. `file` exists.
bool has_only_local_locks(const Path& file, const char* mount_table = "/proc/self/mounts");

}  // namespace everyn
