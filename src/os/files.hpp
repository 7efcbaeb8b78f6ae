// Reading files and writing to descriptors, with errors that name the file and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace everyn {

using Path = std::filesystem::path;

inline constexpr std::size_t kReadBufferSize = std::size_t{64} << 10U;

class FileDescriptor {
 public:
  explicit FileDescriptor(int fd = -1) : fd_(fd) {}
  FileDescriptor(FileDescriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~FileDescriptor() { close(); }

  /// False if it failed, which is where NFS reports a full disk.
  bool close();
  [[nodiscard]] int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

/// What errno says.
std::string system_error_text();

/// Throws BadInput.
FileDescriptor open_to_read(const Path& path);

/// Reads some bytes; none at the end of the file. Throws RunError.
std::string_view read_some(const FileDescriptor& file, std::span<char> buffer, const Path& name);

/// Throws BadInput if the file is missing or longer than `limit` bytes.
std::string read_file(const Path& path, std::size_t limit);

/// Hands on a file's text as UTF-8, in pieces. Only UTF-16 is held whole, up to 1 GiB.
void read_text_in_pieces(const FileDescriptor& file, const Path& name,
                         const std::function<void(std::string_view)>& take);

/// A nameless file in memory, open at its start. Throws RunError.
FileDescriptor file_holding(std::string_view bytes);

/// False, with errno set, if not all of it was written.
bool write_all(int fd, std::string_view bytes);

}  // namespace everyn
