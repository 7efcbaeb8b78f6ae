#include <cctype>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "candidate/harness.hpp"
#include "candidate/solution.hpp"
#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::candidate {
namespace {

using Words = std::vector<std::string>;

// A bare function relies on what the puzzle's template had included.
constexpr std::string_view kCPrelude =
    "#include <assert.h>\n#include <ctype.h>\n#include <limits.h>\n#include <math.h>\n#include "
    "<stdbool.h>\n"
    "#include <stddef.h>\n#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include "
    "<string.h>\n";
constexpr std::string_view kCppPrelude = "#include <bits/stdc++.h>\nusing namespace std;\n";

struct Dialect {
  const char* standard;
  std::string_view prelude;
};

// The template's names can clash with a solution's own, so C++ is first tried without them.
std::vector<Dialect> dialects(bool is_c) {
  if (is_c) return {{"-std=gnu17", kCPrelude}, {"-std=gnu17", ""}};
  return {{"-std=gnu++17", ""}, {"-std=gnu++17", kCppPrelude}, {"-std=gnu++20", kCppPrelude}};
}

Words words_of_variable(const char* name, const Words& otherwise) {
  const char* const value = std::getenv(name);
  std::istringstream stream(value != nullptr ? value : "");
  const Words words(std::istream_iterator<std::string>(stream), {});
  return words.empty() ? otherwise : words;
}

Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

// The first name before a '(' that, in lower case and without underscores, is `wanted`.
std::optional<std::string> function_named(std::string_view code, std::string_view wanted) {
  const auto is_letter = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
  };
  for (std::size_t end = 0; end < code.size(); ++end) {
    std::string name;
    std::string plain;
    for (; end < code.size() && is_letter(code[end]); ++end) {
      name += code[end];
      if (code[end] != '_')
        plain += static_cast<char>(std::tolower(static_cast<unsigned char>(code[end])));
    }
    const std::size_t next = code.find_first_not_of(" \t\n", end);
    if (plain == wanted && next != std::string_view::npos && code[next] == '(') return name;
  }
  return std::nullopt;
}

// So that the compiler's messages name the user's file and lines.
std::string line_directive(const Path& file) {
  std::string name = printable(file.string());
  std::ranges::replace_if(name, [](char c) { return c == '"' || c == '\\'; }, '_');
  return fmt::format("#line 1 \"{}\"\n", name);
}

}  // namespace

Solution native_solution(const Path& file, const std::string& source, bool is_c,
                         const process::ScratchFolder& scratch) {
  const Words compiler = words_of_variable(is_c ? "CC" : "CXX", {is_c ? "cc" : "c++"});
  const Words own_flags = words_of_variable(is_c ? "CFLAGS" : "CXXFLAGS", {});
  const std::string unit_name = is_c ? "solution.c" : "solution.cpp";
  const Path executable = scratch.path() / "solution";
  const auto run = [&](const Words& arguments) {
    return process::capture(
        compiler + Words{"-iquote", std::filesystem::absolute(file).parent_path()} + arguments,
        scratch, kMaxCompileTime);
  };

  process::Captured result;
  for (const Dialect& dialect : dialects(is_c)) {
    const Words flags = Words{"-O2", "-w", dialect.standard} + own_flags;
    const std::string unit = fmt::format("{}{}{}\n", dialect.prelude, line_directive(file), source);
    result = run(flags + Words{"-E", "-P", scratch.write(unit_name, unit)});
    if (!result.clean()) break;
    const std::string preprocessed = result.output;

    const bool is_program = function_named(preprocessed, "main") == "main";
    if (!is_program) {
      const auto function = function_named(preprocessed, "countergame");
      if (!function)
        throw BadInput("{} has neither main() nor a function counterGame(n); add one",
                       quote(file.string()));
      scratch.write(unit_name,
                    fmt::format("{}#define EVERYN_FUNCTION {}\n#line 1 \"everyn's harness\"\n{}",
                                unit, *function, kNativeHarness));
    }
    result = run(flags + Words{scratch.path() / unit_name, "-o", executable, "-lm"});
    if (!result.ending) break;
    if (!result.clean()) continue;
    return {fingerprint(fmt::format("{}{}\n{}", run({"--version"}).output, joined(flags, " "),
                                    preprocessed)),
            [is_program, executable, &scratch] {
              return is_program ? program_runner({executable}, scratch.path())
                                : function_runner(executable, scratch.path());
            }};
  }
  refuse_source(file, compiler.front(), result);
}

}  // namespace everyn::candidate
