#include "source_proofs/bit_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "text/text.hpp"

namespace everyn::source_proofs {
namespace {

// Whether the member at `i`, with the path to it, is the first thing in its statement, or is cast
// at once.
bool starts_statement(const TokenStream& stream, std::size_t i) {
  const auto& tokens = stream.tokens;
  while (i > 0 && (is_name_letter(tokens[i - 1][0]) || tokens[i - 1] == "." ||
                   (i > 1 && stream.has_at(i - 2, {"-", ">"})))) {
    i -= tokens[i - 1] == ">" ? 2U : 1U;
  }
  // A parenthesis before a name closes a condition or a cast, and one before a dot an operand.
  return i > 0 && is_name_letter(tokens[i][0]) && tokens[i - 1].find_first_of(";{})") == 0;
}

std::map<std::string_view, unsigned> widest_of_each_name(std::string_view layouts) {
  std::map<std::string_view, unsigned> widths;
  for (const std::string_view layout : split(layouts, '\n')) {
    // A bit field reads "0:3-42 | unsigned long name", with its first and its last bit.
    const std::vector<std::string_view> field = tokens_of(layout);
    if (field.size() < 7 || field[1] != ":" || field[3] != "-" || field[5] != "|") continue;
    unsigned first = 0;
    unsigned last = 0;
    std::from_chars(field[2].begin(), field[2].end(), first);
    std::from_chars(field[4].begin(), field[4].end(), last);
    const unsigned width = last - first + 1;
    if (width != 64 && !layout.ends_with(' '))
      widths[field.back()] = std::max(widths[field.back()], width);
  }
  return widths;
}

// GCC computes in the field's own width, and clang in that of its type.
std::optional<std::string> wide_field(std::string_view name, unsigned width, bool is_c) {
  if (!is_c || width <= 32) return std::nullopt;
  return fmt::format("the {}-bit field {} in C", width, name);
}

// GCC promotes these results as it would the field, and clang leaves them unsigned.
std::optional<std::string_view> doubtful_use(const TokenStream& stream, std::size_t i, bool is_c) {
  std::size_t next = i + 1;
  while (stream.has_at(next, {")"})) ++next;
  if (stream.has_at(next, {"+", "+"}) || stream.has_at(next, {"-", "-"})) {
    const bool is_unused = stream.has_at(next + 2, {";"}) && starts_statement(stream, i);
    if (!is_unused) return "the value of ++ or -- after";
  }
  if (is_c && stream.has_at(next, {";", "}", ")"})) return "a statement expression that ends in";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> doubtful_bit_field_in(const UserLines& by_clang,
                                                 toolchain::Language language,
                                                 std::string_view layouts) {
  const auto widths = widest_of_each_name(layouts);
  if (widths.empty()) return std::nullopt;
  const bool is_c = language == toolchain::Language::c;
  const TokenStream stream(by_clang);
  const bool selects_by_type = std::ranges::count(stream.tokens, "_Generic") > 0;
  for (std::size_t i = 0; i < stream.tokens.size(); ++i) {
    const auto field = widths.find(stream.tokens[i]);
    if (field == widths.end()) continue;
    const auto& [name, width] = *field;
    const auto refusal = [&](const std::string& construct) {
      return not_modelled(construct, *stream.lines[i]);
    };
    if (const auto wide = wide_field(name, width, is_c)) return refusal(*wide);
    if (selects_by_type) return refusal(fmt::format("_Generic beside the bit field {}", name));
    if (const auto use = doubtful_use(stream, i, is_c))
      return refusal(fmt::format("{} the bit field {}", *use, name));
  }
  // A system header's own code can compute with one, and then the user's lines never name it.
  for (const auto& [name, width] : widths) {
    if (const auto wide = wide_field(name, width, is_c)) return *wide + " is not modelled";
  }
  return std::nullopt;
}

}  // namespace everyn::source_proofs
