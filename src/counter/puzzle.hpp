// The puzzle's own format: a count T, then T values; the answer is one name for each.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "counter/group.hpp"

namespace everyn::counter {

inline constexpr std::size_t kMaxPuzzleLine = std::size_t{1} << 20U;

/// Streams: it holds one line and one group of values at a time.
class PuzzleSolver {
 public:
  /// `name` is the file's, for messages.
  PuzzleSolver(std::string name, const Kernel& kernel)
      : group_(kernel, Question::winner), name_(std::move(name)) {}

  /// Takes the next piece of UTF-8 text. Throws BadInput with the line number.
  void feed(std::string_view text);
  void finish();

  /// The answers to the values read since the last call.
  std::string take_answers();

 private:
  void read_line(std::string_view line);
  void read_word(std::string_view word);
  [[nodiscard]] std::string place() const;

  Group group_;
  std::string name_;
  std::string partial_line_;
  bool after_return_ = false;
  u64 line_ = 1;
  u64 last_used_line_ = 1;
  std::optional<u64> expected_;
  u64 seen_ = 0;
  std::vector<u64> values_;
};

}  // namespace everyn::counter
