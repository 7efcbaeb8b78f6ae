// Users' files come from any editor on any system, and everything after this reads only UTF-8.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace everyn {

/// Turns a text file, as any editor may have saved it, into UTF-8: it drops a byte-order mark and
/// converts UTF-16, with or without one. Input may come in pieces of any size.
class Decoder {
 public:
  /// The result is valid until the next call. An empty piece ends the input.
  std::string_view decode(std::string_view piece);

 private:
  enum class Encoding : std::uint8_t { unknown, utf8, utf16_little, utf16_big };

  void detect();
  void convert_utf16();

  Encoding encoding_ = Encoding::unknown;
  std::string pending_;
  std::string decoded_;
  unsigned high_surrogate_ = 0;
};

/// The same for a whole file.
std::string decoded_text(std::string_view bytes);

}  // namespace everyn
