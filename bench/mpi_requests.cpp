// mpirun -n 17 everyn-mpi-requests: how many requests for work rank 0 serves in a second. The other
// ranks never compute: each request returns the last lease as finished.
#include <thread>

#include "counter/group.hpp"
#include "mpi/leader.hpp"
#include "mpi/leader_link.hpp"
#include "mpi/world.hpp"
#include "sweep/audited_claim.hpp"

namespace everyn::bench {
namespace {

using mpi::Tag;

constexpr int kRequests = 50'000;
constexpr Range kJob{1, u64{1} << 52U};
constexpr unsigned kThreads = 64;

// A power of two, so that each lease is as large as was asked for.
constexpr u64 kLease = u64{1} << 32U;
constexpr u64 kRagged = ~low_mask(22);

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

void pretend_to_check(Range range, Coverage& finished) {
  for_each_block(range, 64, [&](Block block) {
    finished.add(Tile{block.range(),
                      {.totals = {32 * block.range().size(), block.range().size() / 2},
                       .digest = Digest(mix(block.first))}});
  });
}

void lead(const Work& work, const mpi::World& world) {
  // Each rank stands for a host of its own, with its own territory.
  std::vector<std::string> hosts;
  for (std::size_t rank = 0; rank < world.hosts.size(); ++rank)
    hosts.push_back(fmt::format("node{}", rank));
  mpi::Leader leader(hosts, world.patience);
  const Plan plan{.work = work, .ledger = {work.job()}, .to_do = {kJob}, .driver = {}};
  LegRecorder leg(plan);
  leader.start(plan, leg);
  Driver driver(work.claim, work.inputs, {});
  leader.share_out(plan, driver);
  const Stopwatch watch;
  while (leg.checked() < Count{kRequests} * kLease) leader.serve(driver, Seconds(0.01), leg);
  fmt::print("{:.0f}\n", kRequests / watch.elapsed().count());
  leader.finish(leg);
}

void ask(const Work& work, const mpi::World& world) {
  mpi::LeaderLink link(world.rank, world.patience);
  link.wait();
  link.send(mpi::Readiness{kThreads, current_origin().build, "cpu", "kernel"}.message());
  for (Coverage finished;;) {
    link.send({Tag::request,
               {kLease},
               mpi::harvest_text(work.job(), {std::exchange(finished, Coverage())})});
    const auto message = link.wait();
    if (!message) break;
    for (const Range range : mpi::Lease::from(*message).indices) {
      // A real rank reports part of one lease with part of the next, so its ends are ragged.
      const u64 cut = range.first + (mix(range.first) % (range.last - range.first + 1) & kRagged);
      if (cut > range.first) pretend_to_check({range.first, cut - 1}, finished);
      pretend_to_check({cut, range.last}, finished);
    }
  }
  link.hang_up();
}

}  // namespace
}  // namespace everyn::bench

int main() {
  using namespace everyn;
  const mpi::World world = mpi::start_mpi({}, std::nullopt);
  const Work work{std::make_shared<bench::IdleClaim>(),
                  std::make_shared<Inputs>(Inputs::range(bench::kJob))};
  if (world.rank == mpi::kLeader) {
    bench::lead(work, world);
  } else {
    bench::ask(work, world);
  }
  mpi::end_mpi(world.patience.silence, 1);
}
