#include "code_proofs/prover.hpp"

#include "base/errors.hpp"
#include "code_proofs/checked_build.hpp"
#include "text/text.hpp"

namespace everyn::code_proofs {
namespace {

// AddressSanitizer reserves far more than any limit allows.
#ifdef __SANITIZE_ADDRESS__
constexpr std::optional<u64> kProverMemory;
#else
constexpr std::optional<u64> kProverMemory = kProofMemory;
#endif

Path prover_path() {
  return std::filesystem::canonical("/proc/self/exe").parent_path() / "everyn-prover";
}

}  // namespace

std::optional<std::string> missing_for_proofs() {
#ifdef __x86_64__
  if (std::filesystem::exists(prover_path())) return std::nullopt;
  return "a proof of code needs everyn-prover, which is not beside everyn; run scripts/build, or "
         "install Valgrind and BuDDy and build again";
#else
  return "a proof of code needs an x86-64 processor, since only its instructions are modelled";
#endif
}

// Undefined behaviour comes first, as it may be the cause of whatever the real build does.
Prover::Prover(const std::vector<Code>& code, const process::ScratchFolder& scratch)
    : scratch_(scratch) {
  for (const auto& [build, recipe] : code) {
    if (recipe) {
      const CheckedBuild checked =
          checked_build(*recipe, fmt::format("checked-{}", builds_.size()), scratch);
      if (checked.problem.empty()) {
        builds_.push_back(build);
        builds_.back().executable = checked.executable;
        builds_.back().is_checked = true;
      } else {
        obstacle_ = checked.problem;
      }
    }
    builds_.push_back(build);
  }
}

Answer Prover::ask(Question question, Seconds limit) const {
  if (question.as_smt && !obstacle_.empty()) return {.obstacle = obstacle_};
  question.builds = builds_;
  // The diagrams are read at random, so huge pages make them a quarter quicker.
  const auto run =
      process::capture({.command = {prover_path(), scratch_.write("question", to_text(question))},
                        .environment = {{"GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"}},
                        .memory_bytes = kProverMemory},
                       scratch_, limit);
  if (!run.ending) {
    return {.obstacle = "the decision diagrams were not done in " + duration_text(limit),
            .too_large = true};
  }
  if (!run.clean())
    throw RunError("everyn-prover failed ({}): {}", run.ending->text(),
                   printable(trimmed(run.errors)));
  Answer answer = answer_from(run.output);
  if (obstacle_.empty()) return answer;
  answer.obstacle = obstacle_;
  answer.exact = false;
  answer.decided = !answer.causes.empty();
  return answer;
}

}  // namespace everyn::code_proofs
