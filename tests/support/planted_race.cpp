// Races on purpose inside the driver's tasks, to show that the suppressions do not hide such a
// race.
#include "sweep/audited_claim.hpp"
#include "sweep/driver.hpp"

namespace everyn {
namespace {

class RacingClaim final : public AuditedClaim {
 public:
  RacingClaim() : AuditedClaim({.domain = {0, kMaxU64}}) {}

  [[nodiscard]] std::unique_ptr<Checker> checker() const override {
    return serial_checker([this](u64 n, Findings& /*findings*/, const StopToken& /*stop*/) {
      ++unguarded_;
      return n;
    });
  }

 private:
  mutable u64 unguarded_ = 0;
};

}  // namespace
}  // namespace everyn

int main() {
  using namespace everyn;
  sweep_inputs(std::make_shared<RacingClaim>(), Inputs::range({0, 9'999'999}), {.threads = 4});
}
