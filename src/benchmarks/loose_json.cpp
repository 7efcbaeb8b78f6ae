#include "benchmarks/loose_json.hpp"

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::benchmarks {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// The first character after `place` that is not blank.
char next_visible(std::string_view text, std::size_t place) {
  place = text.find_first_not_of(" \t\r\n", place + 1);
  return place == kNowhere ? '\0' : text[place];
}

// A brace in other output is seldom followed by a quote.
std::size_t object_start(std::string_view text) {
  std::size_t place = text.find('{');
  while (place != kNowhere && next_visible(text, place) != '"') place = text.find('{', place + 1);
  return place;
}

// Whether JSON allows these characters after a backslash.
bool is_escape(std::string_view rest) {
  if (rest.starts_with('u'))
    return rest.size() > 4 &&
           rest.substr(1, 4).find_first_not_of("0123456789abcdefABCDEF") == kNowhere;
  return !rest.empty() && std::string_view("\"\\/bfnrt").find(rest.front()) != kNowhere;
}

// The length of the string that starts `text`. It ends with its line at the latest.
std::size_t string_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n')
    end += text[end] == '\\' ? 2U : 1U;
  return std::min(end + 1, text.size());
}

bool is_plain(char c) { return c >= ' ' && c <= '~' && c != '\\'; }

std::string mended_string(std::string_view string) {
  const std::string shown = printable(string);
  std::string mended;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    mended += shown[i];
    if (shown[i] == '\\')
      mended += is_escape(std::string_view(shown).substr(i + 1)) ? shown[++i] : '\\';
  }
  return mended;
}

bool take_not_a_number(std::string_view& text) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"-nan(ind)", "-NaN", "NaN", "-nan", "nan", "-Infinity", "Infinity", "-inf", "inf"});
  const auto* const word =
      std::ranges::find_if(kWords, [&](std::string_view w) { return text.starts_with(w); });
  if (word != kWords.end()) text.remove_prefix(word->size());
  return word != kWords.end();
}

}  // namespace

std::optional<std::string> next_object(std::string_view& text) {
  const std::size_t start = object_start(text);
  if (start == kNowhere) return std::nullopt;
  text.remove_prefix(start);
  std::string object;
  std::size_t depth = 0;
  do {
    const char c = text.front();
    if (c == '"') {
      const std::string_view string = text.substr(0, string_length(text));
      if (std::ranges::all_of(string, is_plain)) {
        object += string;
      } else {
        object += mended_string(string);
      }
      text.remove_prefix(string.size());
    } else if (c == ' ' && object.back() <= ' ') {
      text.remove_prefix(1);  // indentation is much of a file, and the parser is slow
    } else if ((c == '-' || c >= 'I') && take_not_a_number(text)) {
      object += "null";
    } else {
      if ((c == '[' || c == '{') && ++depth > kMaxJsonDepth)
        throw BadInput("it nests more than {} deep", kMaxJsonDepth);
      if (c == ']' || c == '}') --depth;
      object += c;
      text.remove_prefix(1);
    }
  } while (depth > 0 && !text.empty());
  return object;
}

bool mentions_results(std::string_view text) {
  constexpr auto kKeys = std::to_array<std::string_view>(
      {R"("benchmarks")", R"("num_cpus")", R"("results")", R"("digest")", R"("claim")"});
  return std::ranges::any_of(kKeys, [&](std::string_view key) {
    std::size_t place = text.find(key);
    while (place != kNowhere && next_visible(text, place + key.size() - 1) != ':')
      place = text.find(key, place + 1);
    return place != kNowhere;
  });
}

bool looks_like_json(std::string_view text) {
  text = trimmed(text);
  const bool opens_a_list =
      text.starts_with('[') && std::string_view("[{\"").find(next_visible(text, 0)) != kNowhere;
  return text.starts_with('{') || opens_a_list || object_start(text) != kNowhere ||
         mentions_results(text);
}

}  // namespace everyn::benchmarks
