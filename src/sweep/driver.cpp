#include "sweep/driver.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cmath>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "base/bits.hpp"
#include "sweep/worker.hpp"

namespace everyn {
namespace {

std::atomic<bool> workers_left_behind{false};

// Blocks start at one value and double until they take about the claim's block time. They grow
// faster while nearly all of their time is overhead.
unsigned next_level(unsigned level, Block done, Seconds took, const Claim& claim) {
  const Seconds target = claim.block_time();
  if (done.level > 0 && took < 1.3 * claim.batch_overhead())
    return std::max(level, std::min(done.level + 3, 62U));
  if (took < target / 2) return std::max(level, std::min(done.level + 1, 62U));
  if (took < 2 * target) return done.level;
  return done.level - std::min(done.level, static_cast<unsigned>(std::log2(took / target)));
}

}  // namespace

class Driver::State {
 public:
  State(std::shared_ptr<const Claim> claim, std::shared_ptr<const Inputs> inputs,
        DriverOptions options)
      : claim_(std::move(claim)),
        inputs_(std::move(inputs)),
        options_(options),
        seats_(options.threads),
        finished_(options.listed) {}

  void run_workers() {
    const auto threads = static_cast<int>(options_.threads);
    std::optional<tbb::global_control> oversubscribe;
    if (threads > tbb::info::default_concurrency()) {
      oversubscribe.emplace(tbb::global_control::max_allowed_parallelism, options_.threads);
    }
    tbb::task_arena(threads).execute([&] {
      tbb::parallel_for(
          0, threads, [&](int worker) { work_guarded(seats_[static_cast<std::size_t>(worker)]); },
          tbb::simple_partitioner());
    });
    change([&] { ended_ = true; });
  }

 private:
  friend class Driver;

  struct Seat {
    StopToken stop;
    u64 working_at = 0;
  };

  void stop_all() {
    stopping_ = true;
    for (Seat& seat : seats_) seat.stop.request();
  }

  template <class Change>
  void change(Change apply) {
    const std::scoped_lock lock(mutex_);
    apply();
    changed_.notify_all();
  }

  void enqueue(Range range) {
    queue_.insert(std::ranges::upper_bound(queue_, range.first, {}, &Range::first), range);
    queued_ += range.size();
  }

  [[nodiscard]] bool has_work() const {
    return !stopping_ && !queue_.empty() && queue_.front().first <= last_wanted_;
  }

  void dequeue(Range front) {
    queued_ -= front.size();
    if (front.last == queue_.front().last) {
      queue_.pop_front();
    } else {
      queue_.front().first = front.last + 1;
    }
  }

  std::optional<Block> take(Seat& seat, unsigned level) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return has_work() || closed_ || stopping_; });
    if (!has_work() || seat.stop.requested()) return std::nullopt;
    if (closed_ && options_.threads > 1 && claim_->batch_overhead() == Seconds::zero()) {
      // Smaller blocks near the end let the workers finish together.
      const auto share = static_cast<u64>(queued_ / (2 * Count{options_.threads}));
      level = std::clamp(static_cast<unsigned>(63 - clz(share | 1U)), level - std::min(level, 6U),
                         level);
    }
    const Block block = Block::starting(queue_.front(), level);
    dequeue(block.range());
    seat.working_at = block.first;
    return block;
  }

  void record(Block block, const Findings& findings) {
    const std::scoped_lock lock(mutex_);
    finished_.add(block, findings.tally);
    finished_.add(findings.listed);
    if (!options_.fail_fast || findings.tally.mismatches == 0) return;
    last_wanted_ = std::min(last_wanted_, block.first);
    for (Seat& seat : seats_) {
      if (seat.working_at > block.first) seat.stop.request();
    }
  }

  void work(Seat& seat) {
    std::optional<Worker> worker;
    unsigned level = 0;
    while (const auto block = take(seat, level)) {
      if (!worker) worker.emplace(*claim_, *inputs_, options_.listed, options_.audit);
      try {
        const Stopwatch watch;
        record(*block, worker->check(*block, seat.stop));
        level = next_level(level, *block, watch.elapsed(), *claim_);
      } catch (const SplitBatch&) {
        level = std::max(block->level, 1U) - 1;
        change([&] { enqueue(block->range()); });
      }
    }
  }

  void work_guarded(Seat& seat) {
    try {
      work(seat);
    } catch (const Abandoned&) {
      return;
    } catch (...) {
      change([&] {
        if (!error_) error_ = std::current_exception();
        stop_all();
      });
    }
  }

  const std::shared_ptr<const Claim> claim_;
  const std::shared_ptr<const Inputs> inputs_;
  const DriverOptions options_;

  std::mutex mutex_;  // guards all below
  std::condition_variable changed_;
  std::vector<Seat> seats_;
  std::deque<Range> queue_;
  Count queued_ = 0;
  u64 last_wanted_ = kMaxU64;
  bool stopping_ = false;
  bool closed_ = false;
  bool ended_ = false;
  Coverage finished_;
  std::exception_ptr error_;
};

Driver::Driver(std::shared_ptr<const Claim> claim, std::shared_ptr<const Inputs> inputs,
               DriverOptions options)
    : state_(std::make_shared<State>(std::move(claim), std::move(inputs), options)),
      host_([state = state_] { state->run_workers(); }) {}

Driver::~Driver() { stop(); }

void Driver::feed(const RangeSet& indices) {
  state_->change([&] {
    for (const Range range : indices.ranges()) state_->enqueue(range);
  });
}

void Driver::close() {
  state_->change([&] { state_->closed_ = true; });
}

std::optional<Range> Driver::lend(Count wanted) {
  const std::scoped_lock lock(state_->mutex_);
  if (!state_->has_work()) return std::nullopt;
  const Range front = state_->queue_.front();
  // Ending on a round index keeps the blocks of both machines large.
  const auto bits =
      static_cast<unsigned>(63 - clz(static_cast<u64>(std::min<Count>(wanted, kMaxU64)) | 1U));
  const Count end = (Count{front.first} + std::max<Count>(wanted, 1)) >> bits << bits;
  const Range lent{front.first, static_cast<u64>(std::min<Count>(end - 1, front.last))};
  state_->dequeue(lent);
  return lent;
}

Count Driver::queued() const {
  const std::scoped_lock lock(state_->mutex_);
  return state_->has_work() ? state_->queued_ : 0;
}

bool Driver::wait(Seconds timeout) {
  std::unique_lock lock(state_->mutex_);
  return state_->changed_.wait_for(lock, timeout, [&] { return state_->ended_; });
}

void Driver::stop() {
  if (!host_.joinable()) return;
  state_->change([&] { state_->stop_all(); });
  if (wait(Seconds(0.5))) {
    host_.join();
  } else {
    workers_left_behind = true;
    host_.detach();
  }
}

Coverage Driver::harvest() {
  const std::scoped_lock lock(state_->mutex_);
  return std::exchange(state_->finished_, Coverage(state_->options_.listed));
}

std::exception_ptr Driver::error() const {
  const std::scoped_lock lock(state_->mutex_);
  return state_->error_;
}

bool Driver::left_workers_behind() { return workers_left_behind; }

Coverage sweep_inputs(std::shared_ptr<const Claim> claim, Inputs inputs, DriverOptions options,
                      const std::function<bool()>& should_stop) {
  const RangeSet indices(inputs.spec().indices);
  Driver driver(std::move(claim), std::make_shared<Inputs>(std::move(inputs)), options);
  driver.feed(indices);
  driver.close();
  while (!driver.wait(Seconds(0.02)) && !driver.error() && !(should_stop && should_stop())) {
  }
  driver.stop();
  if (const auto error = driver.error()) std::rethrow_exception(error);
  return driver.harvest();
}

}  // namespace everyn
