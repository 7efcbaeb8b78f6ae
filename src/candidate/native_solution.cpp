// Compiles a C or C++ solution: as it is if it is a program, or with harness.c if it is a function.
#include <cctype>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "base/errors.hpp"
#include "candidate/harness.hpp"
#include "candidate/solution.hpp"
#include "os/fingerprint.hpp"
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

// A main() that only shows an example ends without reading, and prints the same for any input.
bool ignores_its_input(const Path& executable, const Path& scratch) {
  constexpr Seconds kLongestExample{10};
  const auto runner = program_runner({executable}, scratch);
  const auto output_for = [&](Batch batch) -> std::optional<std::string> {
    runner->start(batch, true);
    const Stopwatch watch;
    const auto answers = runner->wait([&] { return watch.elapsed() > kLongestExample; });

    return answers ? answers->unprompted_output : std::nullopt;
  };
  const auto for_none = output_for({});
  return for_none && for_none == output_for({2, {}, 2});
}

class Compiler {
 public:
  Compiler(Path file, bool is_c, const process::ScratchFolder& scratch)
      : file_(std::move(file)),
        flags_variable_(is_c ? "CFLAGS" : "CXXFLAGS"),
        command_(words_of_variable(is_c ? "CC" : "CXX", {is_c ? "cc" : "c++"})),
        unit_name_(is_c ? "solution.c" : "solution.cpp"),
        scratch_(scratch) {}

  /// Nothing if the source does not compile in this dialect.
  std::optional<Solution> build(const Dialect& dialect, const std::string& source) {
    flags_ = Words{"-O2", "-w", dialect.standard} + words_of_variable(flags_variable_, {});
    const auto unit = [&](std::string_view before) {
      return fmt::format("{}{}{}{}\n", dialect.prelude, before, line_directive(file_), source);
    };
    if (!compile(unit(""), {"-E", "-P"})) refuse();
    const std::string preprocessed = result_.output;
    const auto function = function_named(preprocessed, "countergame");
    const bool has_main = function_named(preprocessed, "main") == "main";
    if (!has_main && !function) {
      throw BadInput("{} has neither main() nor a function counterGame(n); add one",
                     quote(file_.string()));
    }
    const Path executable = scratch_.path() / "solution";
    const Words link{"-o", executable, "-lm"};
    if (has_main && !compile(unit(""), link)) return std::nullopt;
    const bool is_program =
        has_main && !(function && ignores_its_input(executable, scratch_.path()));
    if (!is_program) {
      const std::string own = unit(has_main ? "#define main everyn_unused_main\n" : "");
      const std::string harness =
          fmt::format("#undef main\n#define EVERYN_FUNCTION {}\n#line 1 \"everyn's harness\"\n{}",
                      function.value_or(""), kNativeHarness);
      if (!compile(own + harness, link)) {
        note_uncallable(own, function.value_or(""));
        return std::nullopt;
      }
    }
    const Path scratch = scratch_.path();
    return Solution{
        fingerprint(fmt::format("{}{}\n{}{}", run({"--version"}).output, joined(flags_, " "),
                                preprocessed, has_main && !is_program ? "\nwithout its main" : "")),
        [is_program, executable, scratch] {
          return is_program ? program_runner({executable}, scratch)
                            : function_runner(executable, scratch);
        },
        is_program};
  }

  [[noreturn]] void refuse() const {
    if (!uncallable_.empty()) {
      throw BadInput(
          "{0} compiles, but its {1} cannot be called as {1}(n). It must be a plain function, and "
          "no "
          "method of a class, that takes one integer and returns a string. For a method, add one "
          "such as: std::string {1}(unsigned long long n) {{ return Solution().{1}(n); }}",
          quote(file_.string()), uncallable_);
    }
    const bool lacks_header = result_.errors.find("No such file") != std::string::npos ||
                              result_.errors.find("file not found") != std::string::npos;
    refuse_source(file_, command_.front(), result_,
                  lacks_header ? fmt::format("Headers are looked for beside the file. Name other "
                                             "folders as in {}='-I FOLDER'",
                                             flags_variable_)
                               : "");
  }

 private:
  [[nodiscard]] process::Captured run(const Words& arguments) const {
    return process::capture(
        command_ + Words{"-iquote", std::filesystem::absolute(file_).parent_path()} + arguments,
        scratch_, kMaxCompileTime);
  }

  bool compile(const std::string& unit, const Words& options) {
    result_ = run(flags_ + Words{scratch_.write(unit_name_, unit)} + options);
    if (!result_.ending) refuse();
    return result_.clean();
  }

  // Errors in the harness would mean nothing to the user, so it says what they stand for.
  void note_uncallable(const std::string& own_code, const std::string& function) {
    if (result_.errors.find("everyn's harness") != std::string::npos &&
        compile(own_code, {"-fsyntax-only"})) {
      uncallable_ = function;
    }
  }

  Path file_;
  const char* flags_variable_;
  Words command_;
  std::string unit_name_;
  const process::ScratchFolder& scratch_;
  Words flags_;
  process::Captured result_;
  std::string uncallable_;
};

}  // namespace

Solution native_solution(const Path& file, const std::string& source, bool is_c,
                         const process::ScratchFolder& scratch) {
  Compiler compiler(file, is_c, scratch);
  for (const Dialect& dialect : dialects(is_c)) {
    if (auto solution = compiler.build(dialect, source)) return std::move(*solution);
  }
  compiler.refuse();
}

}  // namespace everyn::candidate
