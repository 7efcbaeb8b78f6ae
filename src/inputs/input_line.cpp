#include "inputs/input_line.hpp"

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";
constexpr std::string_view kCapitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::string_view kFieldSeparators = ",; \t";
constexpr std::size_t kNowhere = std::string_view::npos;

bool has_digit_at(std::string_view text, std::size_t place) {
  return place < text.size() && kDecimalDigits.find(text[place]) != kNowhere;
}

bool is_shouted(std::string_view word) {
  return std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
}

// A mark of byte order is in mid-file where two files were joined.
void replace_invisible(std::string& line) {
  if (std::ranges::none_of(line, [](unsigned char c) { return c >= 0x80; })) return;
  std::string plain;
  for (std::size_t at = 0; at < line.size();) {
    constexpr std::array<std::string_view, 4> kSpaces{"\uFEFF", "\u00A0", "\u2007", "\u202F"};
    const auto* const space = std::ranges::find_if(kSpaces, [&](std::string_view s) {
      return std::string_view(line).substr(at).starts_with(s);
    });
    if (space == kSpaces.end()) {
      plain += line[at++];
      continue;
    }
    if (has_digit_at(line, at - 1) && has_digit_at(line, at + space->size())) {
      throw BadInput(
          "a no-break space between digits may group one number or part two; take it out, or "
          "write a plain space");
    }
    plain += ' ';
    at += space->size();
  }
  line = std::move(plain);
}

// A '#' also starts the errors of a spreadsheet, and is part of 1.#INF.
std::size_t start_of_comment(std::string_view line) {
  const std::size_t slashes = line.find("//");
  for (std::size_t at = line.find('#'); at < slashes; at = line.find('#', at + 1)) {
    const std::string_view word = line.substr(at + 1, line.find_first_of(",; \t\"", at) - at - 1);
    const bool is_capital = !word.empty() && kCapitals.find(word.front()) != kNowhere;
    if (is_capital && at > 0 && line[at - 1] == '.') continue;
    if (word == "N/A" ||
        (is_capital && is_shouted(word) && (word.ends_with('!') || word.ends_with('?')))) {
      throw BadInput(
          "{} is how a spreadsheet shows a missing value; mend the line, or if it is a comment, "
          "put a space after the #",
          quote(line.substr(at, word.size() + 1)));
    }
    return at;
  }
  return slashes;
}

// No list has a number that starts with 0, so 1,000,000 is one number.
void require_one_number(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == kNowhere || !has_digit_at(text, comma + 3) || text.find(",0") != kNowhere) return;
  throw BadInput(
      "{} may be one number or several; write one input on each line, without commas or in quotes",
      quote(text));
}

// A line with a suffix or a comma at its end may be from C, where 010 is eight.
void require_no_octal(std::string_view line) {
  if (line.find_first_of(",uUlL", line.size() - 1) == kNowhere) return;
  for (std::string word : words_of(line, ",;{}() \t")) {
    word.erase(word.find_last_not_of("uUlL") + 1);
    word.erase(0, word.find_first_not_of("+-"));
    const bool is_octal = word.starts_with('0') && word.find_first_not_of("01234567") == kNowhere;
    if (is_octal && word.find_first_not_of('0') < word.size() - 1)
      throw BadInput("{} may be octal, as in C, or decimal; write it without the first 0",
                     quote(word));
  }
}

}  // namespace

std::string input_of_line(std::string line, std::size_t arguments) {
  replace_invisible(line);
  line.resize(std::min(line.size(), start_of_comment(line)));
  const bool is_one_cell = trimmed(line).starts_with('"') && std::erase(line, '"') == 2;
  std::erase(line, '"');
  const std::string_view text =
      trimmed(std::string_view(line).substr(0, line.find_last_not_of(kFieldSeparators) + 1));
  if (arguments == 1 && !is_one_cell) require_one_number(text);
  if (arguments > 1 || text.find(',') == kNowhere) require_no_octal(trimmed(line));
  return std::string(text);
}

// Constants such as DBL_MAX, bits such as ff, and slips such as infy or O.5 may be meant as inputs.
bool is_header(std::string_view text) {
  const auto may_be_a_value = [](std::string word) {
    const bool is_constant = word.find('_') != kNowhere && is_shouted(word);
    for (char& c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    const bool is_hex = word.size() > 1 && word.find_first_not_of("0123456789abcdef") == kNowhere;
    const Words values{"na", "n/a", "pi", "e", "null", "true", "false", "min", "max"};
    return word.front() < 'a' || word.front() > 'z' || word.find('.') != kNowhere || is_constant ||
           is_hex || word.starts_with("inf") || word.find("nan") != kNowhere ||
           std::ranges::count(values, word) > 0;
  };
  return std::ranges::none_of(words_of(text, ",; \t()[]"), may_be_a_value);
}

}  // namespace everyn
