#include "text/decoder.hpp"

#include <array>
#include <utility>

namespace everyn {
namespace {

constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

void append_utf8(std::string& text, unsigned code) {
  constexpr std::array<unsigned, 4> kLead{0x00, 0xC0, 0xE0, 0xF0};
  const unsigned tail = static_cast<unsigned>(code >= 0x80) + static_cast<unsigned>(code >= 0x800) +
                        static_cast<unsigned>(code >= 0x10000);
  text += static_cast<char>(kLead[tail] | code >> (6 * tail));
  for (unsigned i = tail; i-- > 0;) text += static_cast<char>(0x80U | (code >> (6 * i) & 0x3FU));
}

}  // namespace

void Decoder::detect() {
  encoding_ = Encoding::utf8;
  if (pending_.starts_with("\xEF\xBB\xBF")) {
    pending_.erase(0, 3);
  } else if (pending_.starts_with("\xFF\xFE") || pending_.starts_with("\xFE\xFF")) {
    encoding_ = pending_[0] == '\xFF' ? Encoding::utf16_little : Encoding::utf16_big;
    pending_.erase(0, 2);
  } else if (pending_.size() >= 2 && (pending_[0] == '\0') != (pending_[1] == '\0')) {
    encoding_ = pending_[1] == '\0' ? Encoding::utf16_little : Encoding::utf16_big;
  }
}

void Decoder::convert_utf16() {
  const std::size_t high = encoding_ == Encoding::utf16_little ? 1 : 0;
  const auto byte = [&](std::size_t i) {
    return unsigned{static_cast<unsigned char>(pending_[i])};
  };
  std::size_t used = 0;
  for (; used + 2 <= pending_.size(); used += 2) {
    const unsigned unit = byte(used + high) << 8U | byte(used + 1 - high);
    const unsigned first = std::exchange(high_surrogate_, 0);
    if (first != 0 && unit >= 0xDC00 && unit < 0xE000) {
      append_utf8(decoded_, 0x10000 + ((first - 0xD800) << 10U) + (unit - 0xDC00));
      continue;
    }
    if (first != 0) decoded_ += kReplacement;
    if (unit >= 0xD800 && unit < 0xDC00) {
      high_surrogate_ = unit;
    } else {
      append_utf8(decoded_, unit);
    }
  }
  pending_.erase(0, used);
}

std::string_view Decoder::decode(std::string_view piece) {
  if (encoding_ == Encoding::utf8) return piece;
  pending_ += piece;
  if (encoding_ == Encoding::unknown) {
    if (pending_.size() < 3 && !piece.empty()) return {};
    detect();
    if (encoding_ == Encoding::utf8) return pending_;
  }
  decoded_.clear();
  convert_utf16();
  // Half a character at the end means that the file was cut; it must not vanish.
  if (piece.empty() && (!pending_.empty() || high_surrogate_ != 0)) decoded_ += kReplacement;
  return decoded_;
}

std::string decoded_text(std::string_view bytes) {
  Decoder decoder;
  std::string text(decoder.decode(bytes));
  return text += decoder.decode({});
}

}  // namespace everyn
