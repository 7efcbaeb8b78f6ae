#include "mpi/world.hpp"

#include <mpi.h>
#include <sched.h>

#include <condition_variable>
#include <cstring>
#include <mutex>
#include <thread>

#include "mpi/awake_clock.hpp"
#include "mpi/messages.hpp"
#include "os/console.hpp"
#include "os/exit.hpp"
#include "os/origin.hpp"
#include "os/resources.hpp"
#include "os/signals.hpp"
#include "text/duration.hpp"

namespace everyn::mpi {
namespace {

// While it lives, it calls `look` from a thread of its own with the time that has passed.
class Watchdog {
 public:
  explicit Watchdog(std::function<void(Seconds)> look)
      : thread_([this, look = std::move(look)] {
          AwakeClock clock;
          std::unique_lock lock(mutex_);
          while (!woken_.wait_for(lock, Seconds(0.05), [&] { return dismissed_; }))
            look(clock.now());
        }) {}
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  ~Watchdog() {
    {
      const std::scoped_lock lock(mutex_);
      dismissed_ = true;
    }
    woken_.notify_one();
    thread_.join();
  }

 private:
  std::mutex mutex_;
  std::condition_variable woken_;
  bool dismissed_ = false;
  std::thread thread_;
};

Watchdog exit_after(Seconds limit, int code) {
  return Watchdog([=](Seconds waited) {
    if (waited > limit) exit_at_once(code);
  });
}

Watchdog watch_start(Patience patience, std::optional<Seconds> time_limit) {
  return Watchdog([=, asked_to_stop = Seconds::max()](Seconds waited) mutable {
    if (stop_signal() || waited >= time_limit.value_or(Seconds::max()))
      asked_to_stop = std::min(asked_to_stop, waited);
    // A start that is merely slow gets a moment more, as the run then ends in good order.
    const bool stopped = waited - asked_to_stop > patience.last_results();
    if (!stopped && waited < patience.giving_up()) return;
    inform(fmt::format("MPI has not started on every rank after {}; nothing was checked",
                       duration_text(waited)));
    exit_at_once(static_cast<int>(stopped ? ExitCode::incomplete : ExitCode::error));
  });
}

std::vector<std::string> gather_hosts(int rank) {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  using Name = std::array<char, 1024>;  // host_name() has up to 255 bytes, each perhaps escaped
  Name own{};
  host_name().copy(own.data(), own.size() - 1);
  std::vector<Name> all(rank == kLeader ? static_cast<std::size_t>(ranks) : 0);
  MPI_Gather(own.data(), sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, kLeader,
             MPI_COMM_WORLD);
  std::vector<std::string> hosts;
  for (const Name& name : all) hosts.emplace_back(name.data());
  return hosts;
}

// Room for 8,192 CPUs, the most that Linux is built for.
using CpuMask = std::array<cpu_set_t, 8>;

CpuMask own_cpus() {
  CpuMask mask{};
  ::sched_getaffinity(0, sizeof mask, mask.data());
  return mask;
}

unsigned count_of(const CpuMask& mask) {
  return static_cast<unsigned>(std::max(1, CPU_COUNT_S(sizeof mask, mask.data())));
}

// Each launcher marks binding in another way, or not at all. So a thread asks for every CPU, and
// sees which ones the system grants.
unsigned cores_if_unbound() {
  Surroundings surroundings = Surroundings::current();
  std::thread([&] {
    CpuMask all{};
    std::memset(all.data(), 0xFF, sizeof all);
    ::sched_setaffinity(0, sizeof all, all.data());
    surroundings.affinity_cpus = count_of(own_cpus());
  }).join();
  return usable_threads(surroundings);
}

void survey_node(World& world) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int ranks = 1;
  MPI_Comm_size(node, &ranks);
  const CpuMask own = own_cpus();
  CpuMask joint{};
  MPI_Allreduce(own.data(), joint.data(), sizeof own, MPI_BYTE, MPI_BOR, node);
  MPI_Comm_free(&node);
  world.ranks_on_node = static_cast<unsigned>(ranks);
  world.cores_of_ranks = count_of(joint);
  world.cores_unbound = cores_if_unbound();
}

}  // namespace

World start_mpi(Patience patience, std::optional<Seconds> time_limit) {
  const Watchdog watchdog = watch_start(patience, time_limit);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  World world;
  MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
  survey_node(world);
  // A launcher need not pass the environment on to other nodes.
  double silence = patience.silence.count();
  MPI_Bcast(&silence, 1, MPI_DOUBLE, kLeader, MPI_COMM_WORLD);
  world.patience = {Seconds(silence)};
  world.hosts = gather_hosts(world.rank);
  // By default MPI ends a process that meets a dead rank, and rank 0 would not get to save.
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  return world;
}

void end_mpi(Seconds limit, int code) {
  const Watchdog watchdog = exit_after(limit, code);
  MPI_Finalize();
}

void abort_mpi(int code) {
  // The launcher may still be passing on the report, and drops the rest once it hears of this.
  std::this_thread::sleep_for(Seconds(0.5));
  const Watchdog watchdog = exit_after(Seconds(5), code);
  MPI_Abort(MPI_COMM_WORLD, code);
  exit_at_once(code);
}

}  // namespace everyn::mpi
