#include "os/fingerprint.hpp"

#include <fmt/format.h>

#include <vector>

#include "os/files.hpp"

#define XXH_INLINE_ALL
#define XXH_NO_INLINE_HINTS 1  // forced inlining does not compile at -Og
#include <xxhash.h>

namespace everyn {
namespace {

std::string hash_text(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string fingerprint(std::string_view bytes) {
  return hash_text(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string fingerprint_pieces(const std::function<std::string_view()>& next_piece) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  while (true) {
    const std::string_view bytes = next_piece();
    if (bytes.empty()) return hash_text(XXH3_128bits_digest(&state));
    XXH3_128bits_update(&state, bytes.data(), bytes.size());
  }
}

std::string fingerprint_file(const std::string& path) {
  const FileDescriptor file = open_to_read(path);
  std::vector<char> buffer(kReadBufferSize);
  return fingerprint_pieces([&] { return read_some(file, buffer, path); });
}

}  // namespace everyn
