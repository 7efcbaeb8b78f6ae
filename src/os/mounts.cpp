#include "os/mounts.hpp"

#include <mntent.h>

#include <algorithm>
#include <array>
#include <memory>

namespace everyn {

bool has_only_local_locks(const Path& file, const char* mount_table) {
  std::error_code ignored;
  const std::string path = std::filesystem::canonical(file, ignored).string();
  const std::unique_ptr<FILE, int (*)(FILE*)> table(::setmntent(mount_table, "r"), ::endmntent);
  std::size_t longest = 0;
  bool is_local = false;
  std::array<char, 8192> line{};
  for (mntent mount{};
       table && ::getmntent_r(table.get(), &mount, line.data(), line.size()) != nullptr;) {
    const std::string folder = (Path(mount.mnt_dir) / "").string();
    if (!path.starts_with(folder) || folder.size() < longest) continue;
    longest = folder.size();
    is_local = std::ranges::any_of(
        std::array{"localflock", "nolock", "local_lock=all", "local_lock=posix"},
        [&](const char* option) { return ::hasmntopt(&mount, option) != nullptr; });
  }
  return is_local;
}

}  // namespace everyn
