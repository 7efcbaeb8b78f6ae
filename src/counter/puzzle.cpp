#include "counter/puzzle.hpp"

#include <charconv>

#include "base/errors.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::counter {
namespace {

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

// The length of the space that starts `text`: also the no-break space that web pages leave behind.
std::size_t space_length(std::string_view text) {
  if (text.front() == ' ' || text.front() == '\t') return 1;
  return text.starts_with("\xC2\xA0") ? 2 : 0;
}

}  // namespace

std::string PuzzleSolver::place() const { return fmt::format("{}, line {}", name_, line_); }

void PuzzleSolver::feed(std::string_view text) {
  while (!text.empty()) {
    if (std::exchange(after_return_, false) && text.front() == '\n') {
      text.remove_prefix(1);
      continue;
    }
    const auto end =
        static_cast<std::size_t>(std::ranges::find_if(text, is_line_end) - text.begin());
    if (partial_line_.size() + end > kMaxPuzzleLine) {
      throw BadInput("{}: the line is longer than {} bytes; put one value on each line", place(),
                     grouped(kMaxPuzzleLine));
    }
    partial_line_ += text.substr(0, end);
    if (end == text.size()) return;
    read_line(partial_line_);
    partial_line_.clear();
    ++line_;
    after_return_ = text[end] == '\r';
    text.remove_prefix(end + 1);
  }
}

void PuzzleSolver::read_line(std::string_view line) {
  while (!line.empty()) {
    std::size_t length = 0;
    while (length < line.size() && space_length(line.substr(length)) == 0) ++length;
    if (length > 0) read_word(line.substr(0, length));
    line.remove_prefix(length > 0 ? length : space_length(line));
  }
}

void PuzzleSolver::read_word(std::string_view word) {
  last_used_line_ = line_;
  u64 value = 0;
  const char* const end = std::to_address(word.end());
  const auto [stop, error] = std::from_chars(std::to_address(word.begin()), end, value);
  if (stop != end || error != std::errc{} || value == 0) {
    // A spreadsheet writes large values as 1.15292E+18, and their low digits are gone.
    if (word.find("E+") != std::string_view::npos || word.find("e+") != std::string_view::npos) {
      throw BadInput("{}: {} looks rounded by a spreadsheet; write all its digits", place(),
                     quote(word));
    }
    value = parse_number(word, place() + (expected_ ? ": value" : ": the count"),
                         expected_ ? kDomain : Range{0, kMaxU64});
  }
  if (!expected_) {
    expected_ = value;
    return;
  }
  if (seen_++ == *expected_) {
    throw BadInput("{}: {} is one value too many; the count at the top says {}", place(),
                   quote(word), *expected_);
  }
  values_.push_back(value);
}

void PuzzleSolver::finish() {
  read_line(partial_line_);
  line_ = last_used_line_;
  if (!expected_)
    throw BadInput("{}: the input is empty; it starts with the number of games", place());
  if (seen_ < *expected_) {
    throw BadInput("{}: the input ends after {}; the count at the top says {}", place(),
                   counted(seen_, "value"), *expected_);
  }
}

std::string PuzzleSolver::take_answers() {
  std::string answers;
  Tally unused;
  group_.play(values_, unused, [&] {
    for_each_value(group_.lanes(), [&](u64 lane) {
      (answers += player_name(group_.simulated().at(lane))) += '\n';
    });
  });
  values_.clear();
  return answers;
}

}  // namespace everyn::counter
