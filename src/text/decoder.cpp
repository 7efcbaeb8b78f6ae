#include "text/decoder.hpp"

#include <iconv.h>

#include <bit>

#include "base/errors.hpp"

namespace everyn {

bool has_utf16_mark(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string decoded_text(std::string bytes, std::string_view name) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  if (!has_utf16_mark(bytes)) return bytes;
  iconv_t converter = ::iconv_open("UTF-8", "UTF-16");
  if (std::bit_cast<std::intptr_t>(converter) == -1)
    throw BadInput("{} is UTF-16, which this system cannot convert; save it as UTF-8", name);
  std::string text(bytes.size() / 2 * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  ::iconv(converter, &in, &unread, &out, &room);
  ::iconv_close(converter);
  if (unread > 0)
    throw BadInput("{} is UTF-16, but broken or cut short at byte {}", name, bytes.size() - unread);
  text.resize(text.size() - room);
  return text;
}

}  // namespace everyn
