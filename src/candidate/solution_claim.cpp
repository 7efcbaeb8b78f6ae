#include "candidate/solution_claim.hpp"

#include "candidate/solution_worker.hpp"
#include "counter/group.hpp"
#include "counter/self_check.hpp"

namespace everyn::candidate {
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
  Experience experience;
};

class SolutionClaim final : public Claim {
 public:
  SolutionClaim(ClaimInfo info, std::unique_ptr<Prepared> prepared, const counter::Kernel& kernel)
      : Claim(std::move(info)), prepared_(std::move(prepared)), kernel_(kernel) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Inputs& inputs) const override {
    return solution_worker(prepared_->solution, prepared_->experience, kernel_, inputs);
  }
  void self_check() const override {
    counter::quick_self_check(kernel_, counter::Question::winner);
  }
  [[nodiscard]] std::string kernel() const override { return std::string(kernel_.name); }

 private:
  std::unique_ptr<Prepared> prepared_;
  counter::Kernel kernel_;
};

}  // namespace

std::shared_ptr<const Claim> make_solution_claim(const Candidate& candidate,
                                                 const counter::Kernel& kernel) {
  auto prepared = std::make_unique<Prepared>(candidate);
  ClaimInfo info = counter::claim_info(counter::Question::winner);
  info.candidate = {candidate.kind, candidate.text, prepared->solution.fingerprint,
                    prepared->solution.unpinned_by};
  return std::make_shared<SolutionClaim>(std::move(info), std::move(prepared), kernel);
}

}  // namespace everyn::candidate
