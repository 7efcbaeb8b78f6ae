#include "library/user_claim.hpp"

#include "library/scan_checker.hpp"
#include "sweep/audited_claim.hpp"

namespace everyn {
namespace {

class UserClaim final : public AuditedClaim {
 public:
  UserClaim(const UserCheck& check, std::optional<Seconds> hang_limit)
      : AuditedClaim(check.info), run_(std::make_unique<UserRun>(check, hang_limit)) {}

  [[nodiscard]] std::unique_ptr<Checker> checker() const override {
    return run_->check.may_scan ? make_scan_checker(*run_)
                                : make_column_checker(*run_, Method::fastest);
  }

  [[nodiscard]] std::unique_ptr<Checker> auditor() const override {
    return make_column_checker(*run_, Method::plain);
  }

  [[nodiscard]] std::string kernel() const override { return "inlined"; }

 private:
  std::unique_ptr<UserRun> run_;
};

}  // namespace

NamedClaim user_claim(const Check& check) {
  return {name_of_check(check),
          [&check, modes = FloatModes::current()](const ClaimRequest& request) {
            return std::make_shared<UserClaim>(examine(check, modes), request.hang_limit);
          }};
}

}  // namespace everyn
