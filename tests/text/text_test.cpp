#include "text/text.hpp"
#include "base/errors.hpp"
#include "support/support.hpp"
#include "text/decoder.hpp"

namespace everyn::test {
namespace {

TEST(Text, NeverRoundsAShareToAllOrNothing) {
  EXPECT_EQ(share_text(kMaxU64 - 1, kMaxU64), "99.9%");
  EXPECT_EQ(share_text(1, kMaxU64), "5.42e-18%");
  EXPECT_EQ(share_text(7, 7), "100%");
}

TEST(Text, NamesTheNearestPowerOfTwo) {
  EXPECT_EQ(near_power_text(kMaxU64), "2^64-1");
  EXPECT_EQ(near_power_text((1ULL << 53U) + 3), "2^53+3");
  EXPECT_EQ(near_power_text(kGolden), std::nullopt);
}

TEST(Text, EscapesWhatCouldSteerATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\n\xff\xc2\x9b é"), "a\\x1b[2J\\x0a\\xff\\xc2\\x9b é");
  const std::string right_to_left{'\xe2', '\x80', '\xae'};
  EXPECT_EQ(printable(right_to_left + "… א"), "\\xe2\\x80\\xae… א");
}

TEST(Decoder, FollowsTheMarkOfByteOrderAndGuessesNothing) {
  using namespace std::string_literals;
  for (const std::string& bytes : {"\xEF\xBB\xBFn\xF0\x9F\x98\x80"s, "\xFF\xFEn\0\x3D\xD8\x00\xDE"s,
                                   "\xFE\xFF\0n\xD8\x3D\xDE\x00"s}) {
    EXPECT_EQ(decoded_text(bytes, "it"), "n\xF0\x9F\x98\x80");
  }
  for (const std::string& unmarked : {"7"s, "7\0"s, "caf\xE9"s})
    EXPECT_EQ(decoded_text(unmarked, "it"), unmarked);
  EXPECT_THROW(decoded_text("\xFF\xFEn\0n"s, "it"), BadInput);
  EXPECT_THROW(decoded_text("\xFF\xFE\x3D\xD8n\0"s, "it"), BadInput);
}

}  // namespace
}  // namespace everyn::test
