#include "solutions/solution_claim.hpp"

#include "counter/group.hpp"
#include "counter/self_check.hpp"
#include "solutions/solution_worker.hpp"

namespace everyn::solutions {
namespace {

// All that must live for as long as the solution may run.
struct Prepared {
  explicit Prepared(const Candidate& candidate)
      : solution(candidate.kind == CandidateKind::code
                     ? source_solution(candidate.text, scratch)
                     : command_solution(candidate.text, scratch)) {}

  process::ScratchFolder scratch;
  process::OrphanKeeper orphans{scratch};
  Solution solution;
  Profile profile;
};

class SolutionClaim final : public Claim {
 public:
  SolutionClaim(ClaimInfo info, std::unique_ptr<Prepared> prepared, const counter::Kernel& kernel)
      : Claim(std::move(info)), prepared_(std::move(prepared)), kernel_(kernel) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Inputs& inputs) const override {
    return solution_worker(prepared_->solution, prepared_->profile, kernel_, inputs);
  }
  void self_check() const override {
    counter::quick_self_check(kernel_, counter::Question::winner);
  }
  [[nodiscard]] std::string kernel() const override { return std::string(kernel_.name); }
  [[nodiscard]] std::vector<CodeFile> loaded_code() const override {
    return prepared_->solution.runnable.code->files();
  }

 private:
  std::unique_ptr<Prepared> prepared_;
  counter::Kernel kernel_;
};

}  // namespace

std::shared_ptr<const Claim> make_solution_claim(const Candidate& candidate,
                                                 const counter::Kernel& kernel) {
  auto prepared = std::make_unique<Prepared>(candidate);
  ClaimInfo info = counter::claim_info(counter::Question::winner);
  info.revision.clear();
  info.candidate = candidate;
  info.runs_elsewhere = true;
  info.judged = {prepared->solution.judged};
  info.code = prepared->solution.runnable.code->files();
  return std::make_shared<SolutionClaim>(std::move(info), std::move(prepared), kernel);
}

}  // namespace everyn::solutions
