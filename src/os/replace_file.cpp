#include "os/replace_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <optional>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

using FileStatus = struct stat;

constexpr int kMaxLinks = 40;  // as in the kernel

std::optional<FileStatus> status_of(const Path& path) {
  FileStatus status{};
  return ::stat(path.c_str(), &status) == 0 ? std::optional{status} : std::nullopt;
}

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

// The links in /proc/self/fd stand for open descriptors, and not for the files that they point at.
bool lies_in_proc(const Path& path) {
  struct statfs system{};
  return ::statfs(folder_of(path).c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

std::optional<int> own_output_to(const FileStatus& file) {
  for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) {
    FileStatus open{};
    if (S_ISREG(file.st_mode) && ::fstat(fd, &open) == 0 && open.st_dev == file.st_dev &&
        open.st_ino == file.st_ino) {
      return fd;
    }
  }
  return std::nullopt;
}

bool append_to_stream(const Path& path, std::string_view bytes) {
  // The descriptor itself, so that what is printed later follows these bytes.
  if (const auto status = status_of(path)) {
    if (const auto fd = own_output_to(*status)) return write_all(*fd, bytes);
  }
  const FileDescriptor file(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  return file && write_all(file.get(), bytes);
}

// Only root can keep the owner, and only a member the group. Some file systems keep neither.
void copy_permissions(const FileStatus& from, const FileDescriptor& to) {
  const bool group_kept = ::fchown(to.get(), from.st_uid, from.st_gid) == 0 ||
                          ::fchown(to.get(), static_cast<uid_t>(-1), from.st_gid) == 0;
  // Another group gets no more than everyone has.
  const mode_t others = from.st_mode & 07U;
  ::fchmod(to.get(), from.st_mode & (group_kept ? 0777U : 0707U | others << 3U));
}

bool write_synced(const Path& path, std::string_view bytes, const std::optional<FileStatus>& like) {
  ::unlink(path.c_str());  // it may be a leftover link to a file that must not change
  FileDescriptor file(
      ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, like ? 0600 : 0666));
  if (file && like) copy_permissions(*like, file);
  return file && write_all(file.get(), bytes) && ::fsync(file.get()) == 0 && file.close();
}

// A hard link costs nothing and never leaves `path` missing. Some file systems have none.
bool keep_copy(const Path& path, const Path& copy) {
  ::unlink(copy.c_str());
  return ::link(path.c_str(), copy.c_str()) == 0 ||
         write_synced(copy, read_file(path, SIZE_MAX), status_of(path));
}

bool sync_folder_of(const Path& path) {
  const FileDescriptor file(::open(folder_of(path).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some file systems cannot sync a folder, and some folders may be written but not read.
  return !file || ::fsync(file.get()) == 0 || errno == EINVAL || errno == ENOTSUP;
}

[[noreturn]] void refuse_write(const Path& path, const std::string& cause) {
  throw RunError("cannot write {}: {}", quote(path.string()), cause);
}

}  // namespace

Path follow_links(const Path& path) {
  Path target = path;
  for (int links = 0; links <= kMaxLinks; ++links) {
    std::error_code not_a_link;
    const Path next = std::filesystem::read_symlink(target, not_a_link);
    if (not_a_link || lies_in_proc(target)) return target;
    target = target.parent_path() / next;
  }
  throw BadInput("{} is a symbolic link that leads round in a loop; name a file",
                 quote(path.string()));
}

bool is_stream(const Path& path) {
  const auto status = status_of(path);
  return status &&
         (!S_ISREG(status->st_mode) || lies_in_proc(follow_links(path)) || own_output_to(*status));
}

void replace_file(const Path& path, std::string_view bytes, const Path& keep_old_as) {
  if (is_stream(path)) {
    if (!append_to_stream(path, bytes)) refuse_write(path, system_error_text());
    return;
  }
  const Path target = follow_links(path);
  const Path draft = Path(target) += ".everyn-draft";
  const auto old = status_of(target);
  if (!write_synced(draft, bytes, old) ||
      (old && !keep_old_as.empty() && !keep_copy(target, keep_old_as)) ||
      ::rename(draft.c_str(), target.c_str()) != 0 || !sync_folder_of(target)) {
    const std::string cause = system_error_text();
    ::unlink(draft.c_str());
    refuse_write(path, cause);
  }
}

Path unused_name(const Path& path) {
  Path name = path;
  FileStatus status{};
  for (int number = 2; ::lstat(name.c_str(), &status) == 0; ++number)
    name = fmt::format("{}.{}", path.string(), number);
  return name;
}

}  // namespace everyn
