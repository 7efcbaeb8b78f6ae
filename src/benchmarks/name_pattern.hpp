// The benchmarks that --ignore sets aside. The patterns are POSIX's, as in `grep -E`, because
// std::regex overflows its stack on the long names that templates give.
#pragma once

#include <regex.h>

#include <memory>
#include <string>
#include <vector>

namespace everyn::benchmarks {

inline constexpr std::size_t kMaxPatternLength = 1000;

class NamePattern {
 public:
  /// Throws BadInput.
  explicit NamePattern(std::string text);

  /// Whether it matches any part of `name`.
  [[nodiscard]] bool matches(const std::string& name) const;
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::shared_ptr<regex_t> compiled_;
};

/// A pattern for just these names.
std::string pattern_for(const std::vector<std::string>& names);

}  // namespace everyn::benchmarks
