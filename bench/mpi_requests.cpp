// mpirun -n 17 everyn-mpi-requests: how many requests for work rank 0 serves in a second. The other
// ranks never compute: each request returns the last lease as finished.
#include <mpi.h>

#include <thread>

#include "counter/group.hpp"
#include "mpi/follower.hpp"
#include "mpi/leader.hpp"
#include "sweep/audited_claim.hpp"

namespace everyn::bench {
namespace {

using mpi::Tag;

constexpr int kRequests = 50'000;
constexpr u64 kLease = 3'000'000'000;

// Keeps rank 0's own worker out of the way.
class IdleClaim final : public AuditedClaim {
 public:
  IdleClaim() : AuditedClaim(counter::claim_info(counter::Question::moves)) {}

  [[nodiscard]] std::unique_ptr<Checker> checker() const override {
    return serial_checker([](u64 n, Findings& /*findings*/, const StopToken& /*stop*/) {
      std::this_thread::sleep_for(Seconds(0.1));
      return n;
    });
  }
};

void lead(const Work& work) {
  mpi::Leader leader;
  const Plan plan{.work = work, .ledger = {work.job()}, .to_do = {counter::kDomain}, .driver = {}};
  LegRecorder leg(plan, false);
  leader.start(plan, leg);
  Driver driver(work.claim, work.inputs, {});
  leader.share_out(plan, driver);
  const Stopwatch watch;
  while (leg.checked() < Count{kRequests} * kLease) leader.serve(driver, Seconds(0.01), leg);
  fmt::print("{:.0f}\n", kRequests / watch.elapsed().count());
  leader.dismiss();
}

void ask(const Work& work) {
  mpi::wait_for_leader();
  mpi::send(mpi::kLeader,
            {.tag = Tag::ready, .text = current_origin().build + "\nhost\ncpu\nkernel"});
  mpi::wait_for_leader();
  for (Coverage finished;;) {
    mpi::send(mpi::kLeader,
              {.tag = Tag::request,
               .first = kLease,
               .text = mpi::harvest_text(work.job(), {std::exchange(finished, Coverage())})});
    const mpi::Message lease = mpi::wait_for_leader();
    if (lease.tag == Tag::stop) break;
    for_each_block({lease.first, lease.last}, 64, [&](Block block) {
      finished.add(Tile{block,
                        {.totals = {32 * block.range().size(), block.range().size() / 2},
                         .digest = Digest(mix(block.first))}});
    });
  }
  mpi::send(mpi::kLeader, {.tag = Tag::done});
}

}  // namespace
}  // namespace everyn::bench

int main() {
  using namespace everyn;
  MPI_Init(nullptr, nullptr);
  const Work work{std::make_shared<bench::IdleClaim>(),
                  std::make_shared<Inputs>(Inputs::range(counter::kDomain))};
  if (mpi::own_rank() == mpi::kLeader) {
    bench::lead(work);
  } else {
    bench::ask(work);
  }
  MPI_Finalize();
}
