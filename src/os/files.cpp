#include "os/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <vector>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

namespace fs = std::filesystem;

bool write_synced(const Path& path, std::string_view bytes) {
  ::unlink(path.c_str());  // it may be a leftover link to a file that must not change
  FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  return file && write_all(file.get(), bytes) && ::fsync(file.get()) == 0 && file.close();
}

// A link costs nothing and never leaves `path` missing. Some file systems have no links.
bool keep_copy(const Path& path, const Path& copy) {
  ::unlink(copy.c_str());
  if (::link(path.c_str(), copy.c_str()) == 0 || errno == ENOENT) return true;
  return write_synced(copy, read_file(path, SIZE_MAX));
}

bool sync_folder_of(const Path& path) {
  const Path folder = path.has_parent_path() ? path.parent_path() : ".";
  const FileDescriptor file(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some file systems cannot sync a folder, and some folders may be written but not read.
  return !file || ::fsync(file.get()) == 0 || errno == EINVAL || errno == ENOTSUP;
}

[[noreturn]] void refuse_write(const Path& path, const std::string& cause) {
  throw RunError("cannot write {}: {}", quote(path.string()), cause);
}

}  // namespace

bool FileDescriptor::close() { return fd_ < 0 || ::close(std::exchange(fd_, -1)) == 0; }

std::string system_error_text() { return std::generic_category().message(errno); }

FileDescriptor open_to_read(const Path& path) {
  FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw BadInput("cannot read {}: {}", quote(path.string()), system_error_text());
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    throw BadInput("cannot read {}: it is a folder; name a file", quote(path.string()));
  }
  return file;
}

std::string_view read_some(const FileDescriptor& file, std::span<char> buffer, const Path& name) {
  const ssize_t length = TEMP_FAILURE_RETRY(::read(file.get(), buffer.data(), buffer.size()));
  if (length < 0) throw RunError("cannot read {}: {}", quote(name.string()), system_error_text());
  return {buffer.data(), static_cast<std::size_t>(length)};
}

std::string read_file(const Path& path, std::size_t limit) {
  const FileDescriptor file = open_to_read(path);
  const auto refuse_size = [&] {
    throw BadInput("{} is too large: the limit is {} bytes", quote(path.string()), grouped(limit));
  };
  std::error_code unknown;
  if (const auto size = fs::file_size(path, unknown); !unknown && size > limit) refuse_size();
  std::string contents;
  std::vector<char> buffer(kReadBufferSize);
  while (true) {
    const std::string_view bytes = read_some(file, buffer, path);
    if (bytes.empty()) return contents;
    contents += bytes;
    if (contents.size() > limit) refuse_size();
  }
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(fd, bytes.data(), bytes.size()));
    if (written < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

void replace_file(const Path& path, std::string_view bytes, const Path& keep_old_as) {
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    const FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file || !write_all(file.get(), bytes)) refuse_write(path, system_error_text());
    return;
  }
  const Path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path) : path;
  const Path draft = Path(target) += ".everyn-draft";
  if (!write_synced(draft, bytes) || (!keep_old_as.empty() && !keep_copy(target, keep_old_as)) ||
      ::rename(draft.c_str(), target.c_str()) != 0 || !sync_folder_of(target)) {
    const std::string cause = system_error_text();
    ::unlink(draft.c_str());
    refuse_write(path, cause);
  }
}

}  // namespace everyn
