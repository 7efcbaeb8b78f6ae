#include "process/scratch.hpp"

#include <fcntl.h>

#include <cstdlib>
#include <fstream>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::process {
namespace {

std::string file_part(const Path& path, std::size_t start, std::size_t length) {
  std::string bytes(length, '\0');
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(start))
      .read(bytes.data(), static_cast<std::streamsize>(length));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

}  // namespace

ScratchFolder::ScratchFolder(const Path& parent) {
  std::string name = std::filesystem::absolute(parent / "everyn-XXXXXX");
  if (::mkdtemp(name.data()) == nullptr) {
    throw RunError("cannot make a folder in {}: {}; set TMPDIR", quote(parent.string()),
                   system_error_text());
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path ScratchFolder::write(const std::string& name, std::string_view bytes) const {
  Path path = path_ / name;
  std::filesystem::create_directories(path.parent_path());
  std::filesystem::remove(path);  // ext4 flushes a file that is truncated and written again
  const FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!file || !write_all(file.get(), bytes))
    throw RunError("cannot write {}: {}", quote(path.string()), system_error_text());
  return path;
}

std::size_t size_of_file(const Path& path) {
  std::error_code missing;
  const auto size = std::filesystem::file_size(path, missing);
  return missing ? 0 : size;
}

std::string file_head(const Path& path, std::size_t length) {
  return file_part(path, 0, std::min(length, size_of_file(path)));
}

std::string file_tail(const Path& path, std::size_t length) {
  const std::size_t size = size_of_file(path);
  return file_part(path, size - std::min(length, size), std::min(length, size));
}

}  // namespace everyn::process
