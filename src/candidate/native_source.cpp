#include "candidate/native_source.hpp"

#include <cctype>
#include <iterator>
#include <sstream>

#include "base/errors.hpp"
#include "candidate/solution.hpp"
#include "os/environment.hpp"
#include "text/text.hpp"

namespace everyn::candidate {
namespace {

constexpr std::string_view kCPrelude =
    "#include <assert.h>\n#include <ctype.h>\n#include <limits.h>\n#include <math.h>\n#include "
    "<stdbool.h>\n"
    "#include <stddef.h>\n#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include "
    "<string.h>\n";
constexpr std::string_view kCppPrelude = "#include <bits/stdc++.h>\nusing namespace std;\n";

const char* flags_variable(Language language) {
  return language == Language::c ? "CFLAGS" : "CXXFLAGS";
}

Words words_of_variable(const char* name) {
  std::istringstream stream(environment_variable(name));
  return {std::istream_iterator<std::string>(stream), {}};
}

// So that the compiler's messages name the user's file and lines.
std::string line_directive(const Path& file) {
  std::string name = printable(file.string());
  std::ranges::replace_if(name, [](char c) { return c == '"' || c == '\\'; }, '_');
  return fmt::format("#line 1 \"{}\"\n", name);
}

// The place after a string or a character that starts at `start`.
std::size_t end_of_literal(std::string_view code, std::size_t start) {
  std::size_t i = start + 1;
  while (i < code.size() && code[i] != code[start] && code[i] != '\n')
    i += code[i] == '\\' ? 2U : 1U;
  return i + 1;
}

// `list` starts just after the opening parenthesis.
std::vector<std::string> split_parameters(std::string_view list) {
  std::vector<std::string> parameters(1);
  int depth = 0;
  for (const char c : list) {
    if (c == '(') ++depth;
    if (c == ')' && depth-- == 0) break;
    if (c == ',' && depth == 0) {
      parameters.emplace_back();
    } else {
      parameters.back() += c;
    }
  }
  if (const auto last = trimmed(parameters.back()); last.empty() || last == "void")
    parameters.pop_back();
  return parameters;
}

}  // namespace

Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

bool is_name_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::optional<Language> language_of(const Path& file) {
  const std::string ending = file.extension();
  if (ending == ".c") return Language::c;
  for (const char* cpp : {".cpp", ".cc", ".cxx", ".c++", ".C", ".CPP", ".hpp", ".h"}) {
    if (ending == cpp) return Language::cpp;
  }
  return std::nullopt;
}

std::string Unit::text() const {
  return fmt::format("{}{}{}\n", prelude, line_directive(file), source);
}

std::string Unit::text_with(std::string_view addition) const {
  return fmt::format(
      "{}#define main everyn_unused_main\n{}{}\n#undef main\n#line 1 \"everyn's harness\"\n{}",
      prelude, line_directive(file), source, addition);
}

// The template's names can clash with a solution's own, so C++ is first tried without them.
std::vector<Unit> readings_of(const Path& file, Language language, const std::string& source) {
  const auto reading = [&](const char* standard, std::string_view prelude) {
    return Unit{file, language, Words{"-O2", "-w", standard} + own_flags(language),
                std::string(prelude), source};
  };
  if (language == Language::c) return {reading("-std=gnu17", kCPrelude), reading("-std=gnu17", "")};
  return {reading("-std=gnu++17", ""), reading("-std=gnu++17", kCppPrelude),
          reading("-std=gnu++20", kCppPrelude)};
}

Words own_compiler(Language language) {
  const bool is_c = language == Language::c;
  Words named = words_of_variable(is_c ? "CC" : "CXX");
  if (named.empty()) named.emplace_back(is_c ? "cc" : "c++");
  return named;
}

Words own_flags(Language language) { return words_of_variable(flags_variable(language)); }

process::Captured compile(const Words& compiler, const Unit& unit, std::string_view text,
                          const Words& options, const process::ScratchFolder& scratch) {
  const Path copy =
      scratch.write(unit.language == Language::c ? "solution.c" : "solution.cpp", text);
  return process::capture(compiler +
                              Words{"-iquote", std::filesystem::absolute(unit.file).parent_path()} +
                              unit.flags + Words{copy} + options,
                          scratch, kMaxCompileTime);
}

void refuse_unit(const Unit& unit, const process::Captured& result) {
  const bool lacks_header = result.errors.find("No such file") != std::string::npos ||
                            result.errors.find("file not found") != std::string::npos;
  refuse_source(unit.file, own_compiler(unit.language).front(), result,
                lacks_header ? fmt::format("Headers are looked for beside the file. Name other "
                                           "folders as in {}='-I FOLDER'",
                                           flags_variable(unit.language))
                             : "");
}

std::optional<std::vector<std::string>> declared_parameters(std::string_view code,
                                                            std::string_view function) {
  int depth = 0;
  for (std::size_t i = 0; i < code.size();) {
    const std::size_t start = i;
    while (i < code.size() && is_name_letter(code[i])) ++i;
    if (i > start) {
      const std::size_t next = code.find_first_not_of(" \t\n)", i);
      if (depth == 0 && code.substr(start, i - start) == function &&
          next != std::string_view::npos && code[next] == '(') {
        return split_parameters(code.substr(next + 1));
      }
    } else if (code[i] == '"' || code[i] == '\'') {
      i = end_of_literal(code, i);
    } else {
      if (code[i] == '{') ++depth;
      if (code[i++] == '}') --depth;
    }
  }
  return std::nullopt;
}

}  // namespace everyn::candidate
