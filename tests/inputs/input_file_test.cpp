#include "inputs/input_file.hpp"

#include "inputs/input_reader.hpp"
#include "inputs/input_text.hpp"
#include "process/scratch.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

constexpr Axis kAnyDouble{ValueFormat::float64, 64, {0, kMaxU64}};
constexpr Axis kAnyInteger{ValueFormat::signed_number, 64, {0, kMaxU64}};

// The inputs of a file, ascending, and parted by " | ".
std::string listed_in(const std::string& text, const Axes& axes, const Words& ranges = {}) {
  const process::ScratchFolder folder;
  ClaimInfo claim{.name = "f", .domain = domain_of(axes).value_or(Range()), .axes = axes};
  if (!ranges.empty()) narrow_domain(claim, ranges);
  Words inputs;
  for (const Keys& keys : read_input_keys(folder.write("list", text), claim))
    inputs.push_back(joined(argument_texts(keys, claim), " "));
  return joined(inputs, " | ");
}

std::string doubt_in(const std::string& text, const Axes& axes) {
  return refusal_of([&] { listed_in(text, axes); });
}

TEST(InputFile, ReadsIntegersAsTheyAreKept) {
  EXPECT_EQ(
      listed_in("n\n5ULL,\n6.0\n0xFu\n-7L\n\"4,294,967,295\"\n1,000,000\n8#eight\n", {kAnyInteger}),
      "-7 | 5 | 6 | 8 | 15 | 1000000 | 4294967295");
}

TEST(InputFile, ReadsFloatsAsTheyAreKept) {
  EXPECT_EQ(
      listed_in("#TODO more\n+snan\n-snan\n+nan\n-1.#INF00\n-1.#IND\n0x1.8\n+0x0\n", {kAnyDouble}),
      "-nan | -nan(0x4000000000000) | -inf | 0x0p+0 | 0x1.8p+0 | nan(0x4000000000000) | nan");
}

TEST(InputFile, ReadsTwoJoinedTablesOfTwoDoubles) {
  const std::string header = "\uFEFFx,y (radians)\r\n";
  EXPECT_EQ(listed_in(header + "0x1p-1074,\u00A02\r\n" + header + "\u00A0-1;+inf\r\n",
                      {kAnyDouble, kAnyDouble}),
            "-0x1p+0 inf | 0x1p-1074 0x1p+1");
}

TEST(InputFile, ALineInDoubtIsRefusedWithItsNumber) {
  for (const char* line : {"100,200,300", "-1U", "010,", "-017L", "1,500", "#N/A", "#DIV/0!",
                           "5,#VALUE!", "5.000", "5.5", "1\u00A0000", "name"})
    EXPECT_THAT(doubt_in(fmt::format("1\n{}\n", line), {kAnyInteger}), HasSubstr("line 2")) << line;
  for (const char* line : {"1.#J", "0.1f", "max"})
    EXPECT_THAT(doubt_in(fmt::format("0.5f\n{}\n", line), {kAnyDouble}), HasSubstr("line 2"))
        << line;
}

TEST(InputFile, AFirstLineThatMayBeAValueIsNoHeader) {
  for (const char* line : {"DBL_MAX", "infy", "O.5", "ff", "NA", "pi", "x 1"})
    EXPECT_THAT(doubt_in(fmt::format("{}\n1\n", line), {kAnyDouble}), HasSubstr("line 1")) << line;
}

TEST(InputFile, RangesLeaveOutWhatIsBeyondThem) {
  EXPECT_EQ(listed_in("1 5\n2 9\n3 5\n4 5\n", {kAnyInteger, kAnyInteger}, {"2..3", "min..5"}),
            "3 5");
  for (const char* range : {"3..2", "1...5", "7", "..5"})
    EXPECT_THAT(refusal_of([&] { listed_in("1", {kAnyDouble}, {range}); }), HasSubstr("--range"))
        << range;
}

}  // namespace
}  // namespace everyn::test
