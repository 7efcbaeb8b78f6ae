#include "functions/pair_claim.hpp"

#include "functions/scan_checker.hpp"
#include "sweep/audited_claim.hpp"

namespace everyn {
namespace {

class PairClaim final : public AuditedClaim {
 public:
  PairClaim(FunctionPair pair, std::optional<Seconds> hang_limit)
      : AuditedClaim(pair.info), run_(std::make_unique<PairRun>(std::move(pair), hang_limit)) {}

  [[nodiscard]] std::unique_ptr<Checker> checker() const override {
    return run_->pair.scan ? make_scan_checker(*run_) : make_column_checker(*run_, Method::fastest);
  }

  [[nodiscard]] std::unique_ptr<Checker> auditor() const override {
    return make_column_checker(*run_, Method::plain);
  }

  [[nodiscard]] std::string kernel() const override { return run_->pair.kernel; }
  [[nodiscard]] std::vector<CodeFile> loaded_code() const override {
    return run_->pair.loaded_code();
  }

 private:
  std::unique_ptr<PairRun> run_;
};

}  // namespace

std::shared_ptr<const Claim> pair_claim(FunctionPair pair, std::optional<Seconds> hang_limit) {
  return std::make_shared<PairClaim>(std::move(pair), hang_limit);
}

}  // namespace everyn
