// Compiles a C or C++ solution: as it is if it is a program, or with harness.c if it is a function.
#include <cctype>

#include "base/errors.hpp"
#include "candidate/harness.hpp"
#include "candidate/solution.hpp"
#include "os/fingerprint.hpp"
#include "text/text.hpp"

namespace everyn::candidate {
namespace {

// The first name before a '(' that, in lower case and without underscores, is `wanted`.
std::optional<std::string> function_named(std::string_view code, std::string_view wanted) {
  for (std::size_t end = 0; end < code.size(); ++end) {
    std::string name;
    std::string plain;
    for (; end < code.size() && is_name_letter(code[end]); ++end) {
      name += code[end];
      if (code[end] != '_')
        plain += static_cast<char>(std::tolower(static_cast<unsigned char>(code[end])));
    }
    const std::size_t next = code.find_first_not_of(" \t\n", end);
    if (plain == wanted && next != std::string_view::npos && code[next] == '(') return name;
  }
  return std::nullopt;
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

class Builder {
 public:
  explicit Builder(const process::ScratchFolder& scratch) : scratch_(scratch) {}

  /// Nothing if the source does not compile in this reading.
  std::optional<Solution> build(const Unit& unit) {
    unit_ = unit;
    if (!compiles(unit.text(), {"-E", "-P"})) refuse();
    const std::string preprocessed = result_.output;
    const std::string function = function_named(preprocessed, "countergame").value_or("");
    const bool has_main = function_named(preprocessed, "main") == "main";
    if (!has_main && function.empty()) {
      throw BadInput("{} has neither main() nor a function counterGame(n); add one",
                     quote(unit.file.string()));
    }
    const Path executable = scratch_.path() / "solution";
    const Words link{"-o", executable, "-lm"};
    if (has_main && !compiles(unit.text(), link)) return std::nullopt;
    const bool is_program =
        has_main && (function.empty() || !ignores_its_input(executable, scratch_.path()));
    const std::string harness =
        fmt::format("#define EVERYN_FUNCTION {}\n{}", function, kNativeHarness);
    if (!is_program && !compiles(unit.text_with(harness), link)) {
      note_uncallable(function);
      return std::nullopt;
    }
    const Path scratch = scratch_.path();
    const std::string version = process::capture(own_compiler(unit.language) + Words{"--version"},
                                                 scratch_, kMaxCompileTime)
                                    .output;
    Solution solution{
        fingerprint(fmt::format("{}{}\n{}{}", version, joined(unit.flags, " "), preprocessed,
                                has_main && !is_program ? "\nwithout its main" : "")),
        [is_program, executable, scratch] {
          return is_program ? program_runner({executable}, scratch)
                            : function_runner(executable, scratch);
        },
        is_program};
    solution.native =
        NativeCode{unit, function, declared_parameters(preprocessed, function).value_or(Words())};
    return solution;
  }

  [[noreturn]] void refuse() const {
    if (!uncallable_.empty()) {
      throw BadInput(
          "{0} compiles, but its {1} cannot be called as {1}(n). It must be a plain function, and "
          "no "
          "method of a class, that takes one integer and returns a string. For a method, add one "
          "such as: std::string {1}(unsigned long long n) {{ return Solution().{1}(n); }}",
          quote(unit_.file.string()), uncallable_);
    }
    refuse_unit(unit_, result_);
  }

 private:
  bool compiles(const std::string& text, const Words& options) {
    result_ = compile(own_compiler(unit_.language), unit_, text, options, scratch_);
    if (!result_.ending) refuse();
    return result_.clean();
  }

  // Errors in the harness would mean nothing to the user, so it says what they stand for.
  void note_uncallable(const std::string& function) {
    if (result_.errors.find("everyn's harness") != std::string::npos &&
        compiles(unit_.text_with(""), {"-fsyntax-only"})) {
      uncallable_ = function;
    }
  }

  const process::ScratchFolder& scratch_;
  Unit unit_;
  process::Captured result_;
  std::string uncallable_;
};

}  // namespace

Solution native_solution(const Path& file, const std::string& source, Language language,
                         const process::ScratchFolder& scratch) {
  Builder builder(scratch);
  for (const Unit& unit : readings_of(file, language, source)) {
    if (auto solution = builder.build(unit)) return std::move(*solution);
  }
  builder.refuse();
}

}  // namespace everyn::candidate
