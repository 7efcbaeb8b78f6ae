#include "source_proofs/user_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <span>

#include "text/text.hpp"

namespace everyn::source_proofs {
namespace {

constexpr std::string_view kMainFile = "everyn's source";
constexpr std::size_t kMaxHeaderBytes = std::size_t{1} << 28U;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Of the token or comment that `code` starts with. One that is never closed takes all the rest.
std::size_t length_of_first(std::string_view code) {
  const auto through = [&](std::string_view end, std::size_t from) {
    const std::size_t found = code.find(end, from);
    return found == std::string_view::npos ? code.size() : found + end.size();
  };
  if (code.starts_with("/*")) return through("*/", 2);
  if (code.starts_with("//")) return through("\n", 2);
  std::size_t i = 1;
  if (code[0] == '"' || code[0] == '\'') {
    while (i < code.size() && code[i] != code[0] && code[i] != '\n') i += code[i] == '\\' ? 2U : 1U;
    return std::min(i + 1, code.size());
  }
  if (!is_name_letter(code[0])) return 1;
  while (i < code.size() && (is_name_letter(code[i]) || (code[i] == '\'' && is_digit(code[0])))) {
    ++i;
  }
  if (code[i - 1] != 'R' || !code.substr(i).starts_with('"')) return i;
  return through(fmt::format("){}\"", code.substr(i + 1, code.find('(', i) - i - 1)), i);
}

bool is_comment(std::string_view token) {
  return token.starts_with("/*") || token.starts_with("//");
}

std::vector<std::string> bare_lines(std::string_view code) {
  std::vector<std::string> lines(1);
  while (!code.empty()) {
    const std::string_view token = code.substr(0, length_of_first(code));
    const bool is_blanked = is_comment(token) || token.ends_with('"');
    for (const char c : token) {
      if (c == '\n') {
        lines.emplace_back();
      } else {
        lines.back() += is_blanked ? ' ' : c;
      }
    }
    code.remove_prefix(token.size());
  }
  return lines;
}

// clang writes the bytes that are not ASCII in octal.
std::string file_named(std::string_view literal) {
  std::string name;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    const bool is_escaped = literal[i] == '\\';
    if (is_escaped) ++i;
    if (!is_escaped || !is_digit(literal[i])) {
      name += literal[i];
      continue;
    }
    const std::string_view digits = literal.substr(i, 3);
    unsigned byte = 0;
    std::from_chars(digits.begin(), digits.end(), byte, 8);
    name += static_cast<char>(byte);
    i += 2;
  }
  return name;
}

}  // namespace

std::string UserLine::place() const { return fmt::format("{}:{}", file, number); }

std::vector<std::string_view> tokens_of(std::string_view code) {
  std::vector<std::string_view> tokens;
  while (!code.empty()) {
    const std::string_view token = code.substr(0, length_of_first(code));
    if (std::isspace(static_cast<unsigned char>(token[0])) == 0 && !is_comment(token))
      tokens.push_back(token);
    code.remove_prefix(token.size());
  }
  return tokens;
}

TokenStream::TokenStream(const UserLines& user_lines) {
  for (const UserLine& line : user_lines.kept) {
    const std::vector<std::string_view> own = tokens_of(line.text);
    if (!own.empty() && own.front() == "#") continue;
    tokens.insert(tokens.end(), own.begin(), own.end());
    lines.resize(tokens.size(), &line);
  }
}

bool TokenStream::has_at(std::size_t i, std::initializer_list<std::string_view> wanted) const {
  return i + wanted.size() <= tokens.size() &&
         std::ranges::equal(wanted, std::span(tokens).subspan(i, wanted.size()));
}

std::string not_modelled(std::string_view construct, const UserLine& line) {
  return fmt::format("{} at {} is not modelled", construct, line.place());
}

std::optional<UserLines> user_lines(const Words& compiler, const toolchain::Unit& unit,
                                    const Words& options, const process::ScratchFolder& scratch) {
  const auto result = toolchain::compile(
      compiler, unit, fmt::format("{}#line 1 \"{}\"\n{}\n", unit.prelude, kMainFile, unit.source),
      options + Words{"-w", "-E", "-dD", "-dI"}, scratch);
  if (!result.clean()) return std::nullopt;
  UserLines lines;
  std::string file;
  std::size_t number = 0;
  for (const std::string_view line : split(result.output, '\n')) {
    if (!line.starts_with("# ") || line.size() < 3 || !is_digit(line[2])) {
      if (!trimmed(line).empty() && lines.written.contains(file))
        lines.kept.push_back({file, number, std::string(line)});
      ++number;
      continue;
    }
    // A marker is a line's number, a file, and flags: 1 enters the file, and 3 is a system header.
    const std::vector<std::string_view> marker = tokens_of(line);
    if (marker.size() < 3) return std::nullopt;
    std::from_chars(marker[1].begin(), marker[1].end(), number);
    const std::string name = file_named(marker[2]);
    file = (name == kMainFile ? unit.file : Path(name)).lexically_normal();
    if (lines.written.contains(file)) continue;
    if (name == kMainFile) {
      lines.written[file] = bare_lines(unit.source);
    } else if (marker.size() == 4 && marker[3] == "1" && !name.starts_with('<')) {
      lines.written[file] = bare_lines(process::file_head(name, kMaxHeaderBytes));
    }
  }
  if (!lines.written.contains(unit.file.lexically_normal())) return std::nullopt;
  return lines;
}

}  // namespace everyn::source_proofs
