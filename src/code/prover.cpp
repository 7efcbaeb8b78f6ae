#include "code/prover.hpp"

#include <unistd.h>

#include "base/errors.hpp"
#include "candidate/solution.hpp"
#include "code/bit_fields.hpp"
#include "code/compiler_flags.hpp"
#include "code/embedded.hpp"
#include "code/same_program.hpp"
#include "os/environment.hpp"
#include "text/text.hpp"

namespace everyn::code {
namespace {

using candidate::Words;
using candidate::operator+;  // NOLINT(misc-unused-using-decls): it is used on Words

constexpr const char* kClang = "clang-14";

// AddressSanitizer reserves far more than any limit allows.
#ifdef __SANITIZE_ADDRESS__
constexpr std::optional<u64> kProverMemory;
#else
constexpr std::optional<u64> kProverMemory = kProofMemory;
#endif

Path prover_path() {
  return std::filesystem::canonical("/proc/self/exe").parent_path() / "everyn-prover";
}

// The front end runs as it does for an optimised build, so that it marks each variable's lifetime
// and each access's type. No optimiser runs, as it could hide undefined behaviour. The sanitizers'
// checks make that a branch with a line number.
Words clang_options() {
  const std::string checks =
      "signed-integer-overflow,shift,integer-divide-by-zero,builtin,array-bounds,bool,enum,return,"
      "unreachable,vla-bound";
  return {"-O1", "-Xclang", "-disable-llvm-passes", "-fno-sanitize=all", "-fsanitize=" + checks,
          "-fsanitize-trap=" + checks, "-gline-tables-only", "-fdebug-compilation-dir=.",
          "-U_FORTIFY_SOURCE", "-fno-stack-protector",
          // This also puts all of std::string into the IR.
          "-D_GLIBCXX_ASSERTIONS", "-Wno-everything", "-Werror=unsequenced",
          "-fno-discard-value-names", "-fsized-deallocation"};
}

std::optional<std::string> other_program(const candidate::Unit& unit, std::string_view layouts,
                                         const process::ScratchFolder& scratch) {
  const auto lines = user_lines({kClang}, unit, clang_options(), scratch);
  if (!lines) return fmt::format("{} does not show with -E which lines it keeps", kClang);
  if (auto found = compiler_test_in(*lines, unit, scratch)) return found;
  if (auto found = extension_in(*lines)) return found;
  return doubtful_bit_field_in(*lines, unit.language, layouts);
}

std::string first_error(const process::Captured& result) {
  for (const std::string_view line : split(result.errors, '\n')) {
    if (line.find("error") != std::string_view::npos) return std::string(line);
  }
  return result.ending ? result.ending->text() : "it took too long";
}

candidate::Unit with_warnings(candidate::Unit unit) {
  std::erase(unit.flags, "-w");
  return unit;
}

// clang works out a constant before the sanitizer sees it, and GCC may give it another value. Only
// their warnings show such a fault, and each has places where it is silent.
std::optional<std::string> undefined_constant(const candidate::Unit& unit,
                                              const candidate::Unit& for_clang,
                                              const process::ScratchFolder& scratch) {
  const Words shifts{"-fsyntax-only",
                     "-fdiagnostics-color=never",
                     "-Wno-error",
                     "-Werror=shift-count-overflow",
                     "-Werror=shift-count-negative",
                     "-Werror=shift-overflow"};
  const std::string text = unit.text_with("");
  auto result =
      candidate::compile({kClang}, with_warnings(for_clang), text,
                         Words{"-Wno-everything", "-Werror=integer-overflow",
                               "-Werror=implicitly-unsigned-literal", "-Winitializer-overrides"} +
                             shifts,
                         scratch);
  // In {.p = d, .p.a = 5}, clang keeps the rest of d and GCC does not.
  for (const std::string_view line : split(result.errors, '\n')) {
    if (line.find("warning: initializer partially overrides") != std::string_view::npos)
      return "the compilers may keep different parts of an initialiser: " + std::string(line);
  }
  if (result.clean()) {
    result = candidate::compile(candidate::own_compiler(unit.language), with_warnings(unit), text,
                                shifts, scratch);
  }
  if (result.clean()) return std::nullopt;
  return "a constant may be undefined, or differ between compilers: " + first_error(result);
}

candidate::Unit as_clang_gets(candidate::Unit unit) {
  unit.flags = flags_in_compiler(unit.language) + unit.flags;
  return unit;
}

}  // namespace

bool is_installed(const std::string& program) {
  const std::string path = environment_variable("PATH");
  return std::ranges::any_of(split(path, ':'), [&](std::string_view folder) {
    return ::access((Path(folder) / program).c_str(), X_OK) == 0;
  });
}

std::optional<std::string> missing_for_proofs() {
  if (!std::filesystem::exists(prover_path())) {
    return "a proof of code needs everyn-prover, which is not beside everyn; install llvm-14-dev "
           "and libbdd-dev, and build again";
  }
  if (!is_installed(kClang))
    return fmt::format("a proof of code needs {}, which was not found; install it", kClang);
  return std::nullopt;
}

Prover::Prover(const candidate::Unit& unit, std::string_view text,
               const process::ScratchFolder& scratch)
    : unit_(unit),
      scratch_(scratch),
      code_(scratch.path() / "code.bc"),
      model_(scratch.path() / "model.bc") {
  const candidate::Unit for_clang = as_clang_gets(unit);
  obstacle_ = unknown_flag_in(for_clang.flags).value_or("");
  if (!obstacle_.empty()) return;
  const Words options =
      clang_options() + Words{"-emit-llvm", "-c", "-o", code_, "-Xclang", "-fdump-record-layouts"};
  const auto code = candidate::compile({kClang}, with_warnings(for_clang), text, options, scratch);
  if (!code.clean()) {
    obstacle_ =
        fmt::format("{} does not take what your compiler takes: {}", kClang, first_error(code));
    return;
  }
  obstacle_ = other_program(for_clang, code.output, scratch).value_or("");
  if (!obstacle_.empty()) return;
  const auto model = process::capture(
      {kClang, "-w", "-fno-builtin", "-fsigned-char", "-Xclang", "-disable-O0-optnone",
       "-emit-llvm", "-c", scratch.write("model.c", kLibraryModel), "-o", model_},
      scratch, candidate::kMaxCompileTime);
  if (!model.clean())
    throw RunError("{} cannot compile everyn's library model: {}", kClang, first_error(model));
}

std::optional<std::string> Prover::doubt() const {
  return undefined_constant(unit_, as_clang_gets(unit_), scratch_);
}

Answer Prover::ask(Question question, Seconds limit) const {
  if (!obstacle_.empty()) return {.obstacle = obstacle_};
  question.code = code_;
  question.library_model = model_;
  const auto run = process::capture({prover_path(), scratch_.write("question", to_text(question))},
                                    scratch_, limit, kProverMemory);
  if (!run.ending) {
    return {.obstacle = "the decision diagrams were not done in " + duration_text(limit),
            .too_large = true};
  }
  if (run.ending->not_runnable())
    throw BadInput("everyn-prover cannot be started; install libllvm14: {}", quote(run.errors));
  if (!run.clean())
    throw RunError("everyn-prover failed ({}): {}", run.ending->text(),
                   printable(trimmed(run.errors)));
  return answer_from(run.output);
}

}  // namespace everyn::code
