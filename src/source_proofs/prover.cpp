#include "source_proofs/prover.hpp"

#include "base/errors.hpp"
#include "source_proofs/bit_fields.hpp"
#include "source_proofs/compiler_flags.hpp"
#include "source_proofs/same_program.hpp"
#include "text/text.hpp"

namespace everyn::source_proofs {

extern const char* const kLibraryModel;  // library_model.c and stream_model.c

namespace {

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

// With the flags that stand in CC or CXX itself, and the standard that GCC takes by default.
Words clang_for(const toolchain::Unit& unit) {
  return Words{kClang, unit.language == toolchain::Language::c ? "-std=gnu17" : "-std=gnu++17"} +
         flags_in_compiler(unit.language);
}

std::optional<std::string> other_program(const toolchain::Unit& unit, std::string_view layouts,
                                         const process::ScratchFolder& scratch) {
  const auto lines = user_lines(clang_for(unit), unit, clang_options(), scratch);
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

// clang works out a constant before the sanitizer sees it, and GCC may give it another value. Only
// their warnings show such a fault, and each has places where it is silent.
std::optional<std::string> undefined_constant(const toolchain::Unit& unit,
                                              const process::ScratchFolder& scratch) {
  const Words shifts{"-fsyntax-only",
                     "-fdiagnostics-color=never",
                     "-Wno-error",
                     "-Werror=shift-count-overflow",
                     "-Werror=shift-count-negative",
                     "-Werror=shift-overflow"};
  const std::string text = unit.text();
  auto result =
      toolchain::compile(clang_for(unit), unit, text,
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
    result =
        toolchain::compile(toolchain::own_compiler(unit.language), unit, text, shifts, scratch);
  }
  if (result.clean()) return std::nullopt;
  return "a constant may be undefined, or differ between compilers: " + first_error(result);
}

}  // namespace

std::optional<std::string> missing_for_proofs() {
  if (!std::filesystem::exists(prover_path())) {
    return "a proof of code needs everyn-prover, which is not beside everyn; install llvm-14-dev "
           "and libbdd-dev, and build again";
  }
  if (!process::find_program(kClang))
    return fmt::format("a proof of code needs {}, which was not found; install it", kClang);
  return std::nullopt;
}

Prover::Prover(std::vector<Module> modules, const process::ScratchFolder& scratch)
    : modules_(std::move(modules)), scratch_(scratch), model_(scratch.path() / "model.bc") {
  for (const Module& module : modules_) {
    obstacle_ = write_ir(module).value_or("");
    if (!obstacle_.empty()) return;
  }
  const auto model = process::capture(
      {{kClang, "-w", "-fno-builtin", "-fsigned-char", "-Xclang", "-disable-O0-optnone",
        "-emit-llvm", "-c", scratch.write("model.c", kLibraryModel), "-o", model_}},
      scratch, toolchain::kMaxCompileTime);
  if (!model.clean())
    throw RunError("{} cannot compile everyn's library model: {}", kClang, first_error(model));
}

// Returns the obstacle, if there is one.
std::optional<std::string> Prover::write_ir(const Module& module) {
  const toolchain::Unit& unit = module.unit;
  if (auto flag = unknown_flag_in(flags_in_compiler(unit.language) + unit.flags() +
                                  toolchain::own_link_flags()))
    return flag;
  code_.push_back(scratch_.path() / fmt::format("code{}.bc", code_.size()));
  const Words options = clang_options() + Words{"-emit-llvm", "-c",      "-o",
                                                code_.back(), "-Xclang", "-fdump-record-layouts"};
  const auto code =
      toolchain::compile(clang_for(unit), unit, unit.text(module.addition), options, scratch_);
  if (!code.clean())
    return fmt::format("{} does not take what your compiler takes: {}", kClang, first_error(code));
  return other_program(unit, code.output, scratch_);
}

std::optional<std::string> Prover::doubt() const {
  for (const Module& module : modules_) {
    if (auto found = undefined_constant(module.unit, scratch_)) return found;
  }
  return std::nullopt;
}

Answer Prover::ask(Question question, Seconds limit) const {
  if (!obstacle_.empty()) return {.obstacle = obstacle_};
  question.code = code_;
  question.library_model = model_;
  const auto run =
      process::capture({.command = {prover_path(), scratch_.write("question", to_text(question))},
                        .memory_bytes = kProverMemory},
                       scratch_, limit);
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

}  // namespace everyn::source_proofs
