#include "os/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <vector>

#include "base/errors.hpp"
#include "text/decoder.hpp"
#include "text/text.hpp"

namespace everyn {

bool FileDescriptor::close() { return fd_ < 0 || ::close(std::exchange(fd_, -1)) == 0; }

std::string system_error_text() { return std::generic_category().message(errno); }

FileDescriptor open_to_read(const Path& path) {
  FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw BadInput("cannot read {}: {}", quote(path.string()), system_error_text());
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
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
  if (const auto size = std::filesystem::file_size(path, unknown); !unknown && size > limit)
    refuse_size();
  std::string contents;
  std::vector<char> buffer(kReadBufferSize);
  while (true) {
    const std::string_view bytes = read_some(file, buffer, path);
    if (bytes.empty()) return contents;
    contents += bytes;
    if (contents.size() > limit) refuse_size();
  }
}

void read_text_in_pieces(const FileDescriptor& file, const Path& name,
                         const std::function<void(std::string_view)>& take) {
  constexpr std::size_t kLongestMark = 3;
  constexpr std::size_t kMaxUtf16Bytes = std::size_t{1} << 30U;
  std::vector<char> buffer(kReadBufferSize);
  std::string start;
  bool ended = false;
  while (!ended && (start.size() < kLongestMark || has_utf16_mark(start))) {
    const std::string_view bytes = read_some(file, buffer, name);
    ended = bytes.empty();
    start += bytes;
    if (start.size() > kMaxUtf16Bytes)
      throw BadInput("{} is more than 1 GiB of UTF-16; save it as UTF-8", quote(name.string()));
  }
  take(decoded_text(std::move(start), quote(name.string())));
  for (std::string_view bytes; !ended && !(bytes = read_some(file, buffer, name)).empty();)
    take(bytes);
}

FileDescriptor file_holding(std::string_view bytes) {
  FileDescriptor file(::memfd_create("everyn", MFD_CLOEXEC));
  if (!file || !write_all(file.get(), bytes) || ::lseek(file.get(), 0, SEEK_SET) != 0)
    throw RunError("cannot make a file in memory: {}", system_error_text());
  return file;
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(fd, bytes.data(), bytes.size()));
    if (written < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace everyn
