#include "benchmarks/name_pattern.hpp"

#include <array>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::benchmarks {

NamePattern::NamePattern(std::string text) : text_(std::move(text)) {
  if (text_.empty() || text_.size() > kMaxPatternLength)
    throw BadInput("--ignore takes a pattern of 1 to {} characters", kMaxPatternLength);
  // The library would read \d as the letter d, and say nothing.
  for (std::size_t i = 0; i + 1 < text_.size(); ++i) {
    if (text_[i] != '\\') continue;
    if (text_[++i] == 'd')
      throw BadInput("--ignore {}: write [0-9] for \\d, as in grep -E", quote(text_));
  }
  auto compiled = std::make_unique<regex_t>();
  if (const int error = ::regcomp(compiled.get(), text_.c_str(), REG_EXTENDED | REG_NOSUB);
      error != 0) {
    std::array<char, 200> cause{};
    ::regerror(error, compiled.get(), cause.data(), cause.size());
    throw BadInput("--ignore {}: {}", quote(text_), cause.data());
  }
  compiled_.reset(compiled.release(), [](regex_t* pattern) {
    ::regfree(pattern);
    delete pattern;
  });
}

bool NamePattern::matches(const std::string& name) const {
  return ::regexec(compiled_.get(), name.c_str(), 0, nullptr, 0) == 0;
}

std::string pattern_for(const std::vector<std::string>& names) {
  std::vector<std::string> patterns;
  for (const std::string& name : names) {
    std::string pattern = "^";
    for (const char c : name) {
      if (std::string_view("\\^$.|?*+()[{").find(c) != std::string_view::npos) pattern += '\\';
      pattern += c;
    }
    patterns.push_back(pattern + '$');
  }
  return joined(patterns, "|");
}

}  // namespace everyn::benchmarks
