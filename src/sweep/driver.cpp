#include "sweep/driver.hpp"

#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <condition_variable>
#include <mutex>

#include "base/contract.hpp"
#include "os/exit.hpp"
#include "sweep/thread_settings.hpp"
#include "sweep/work_queue.hpp"

namespace everyn {
namespace {

// What the assignment still lacks. A worker that returned other indices, or one twice, would let a
// sweep count an N that it never played.
RangeSet unfinished_part(const Assignment& assignment, const Coverage& finished) {
  Count size = 0;
  for (const Tile& tile : finished.tiles()) size += tile.indices.size();
  const RangeSet covered = finished.covered();
  ensure(covered.count() == size && RangeSet(assignment.indices).contains(covered),
         "a worker returns only what it was given, and each index once");
  return RangeSet(assignment.indices).without(covered);
}

}  // namespace

class Driver::State {
 public:
  State(std::shared_ptr<const Claim> claim, std::shared_ptr<const Inputs> inputs,
        DriverOptions options)
      : claim_(std::move(claim)),
        inputs_(std::move(inputs)),
        options_(options),
        settings_(claim_->threads_with(options.threads)),
        slots_(settings_.threads()),
        harvest_{Coverage(options.listed)} {
    options_.scale.job_size = inputs_->spec().indices.size();
  }

  // The host thread joins the arena whenever there is work, and sleeps while there is none.
  void host() {
    try {
      tbb::task_arena arena(static_cast<int>(settings_.threads()));
      while (wait_for_work()) {
        arena.execute([&] {
          tbb::task_group tasks;
          tasks.run_and_wait([&] { change([&] { start_tasks(tasks); }); });
        });
      }
    } catch (...) {
      change([&] { fail(std::current_exception()); });
    }
    // Here and not in a destructor, so that the workers' child processes end with the sweep.
    for (Slot& slot : slots_) slot.worker.reset();
    change([&] { ended_ = true; });
  }

 private:
  friend class Driver;

  // One for each thread. A task holds a slot while it runs.
  struct Slot {
    std::unique_ptr<Worker> worker;
    StopToken stop;
    bool busy = false;
    u64 working_at = 0;
  };

  template <class Change>
  void change(Change apply) {
    const std::scoped_lock lock(mutex_);
    apply();
    changed_.notify_all();
  }

  [[nodiscard]] bool has_work() const { return !draining_ && !queue_.empty(); }

  bool wait_for_work() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return has_work() || closed_ || draining_; });
    return has_work();
  }

  void stop_all() {
    draining_ = true;
    for (Slot& slot : slots_) slot.stop.request();
  }

  void fail(std::exception_ptr error) {
    errors_.push_back(std::move(error));
    stop_all();
  }

  void start_tasks(tbb::task_group& tasks) {
    for (Slot& slot : slots_) {
      if (slot.busy || !has_work()) continue;
      slot.busy = true;
      tasks.run([this, &slot, &tasks] { run_task(slot, tasks); });
    }
  }

  void run_task(Slot& slot, tbb::task_group& tasks) {
    // A user's function may wait in a oneTBB loop of its own. Isolation keeps its thread from
    // taking another of these tasks meanwhile, and so entering that function a second time.
    tbb::this_task_arena::isolate([&] { run_with_full_stack([&] { work_once(slot); }); });
    const std::scoped_lock lock(mutex_);
    slot.busy = false;
    start_tasks(tasks);
  }

  std::optional<Assignment> take(Slot& slot) {
    std::unique_lock lock(mutex_);
    if (has_work() && !slot.worker) {
      lock.unlock();  // making one can take a while
      const auto number = static_cast<unsigned>(&slot - slots_.data());
      slot.worker = number < claim_->devices() ? claim_->device_worker(*inputs_, number)
                                               : claim_->worker(*inputs_);
      lock.lock();
    }
    if (!has_work()) return std::nullopt;
    const auto indices = queue_.take(slot.worker->wanted(), closed_ ? settings_.threads() : 1);
    if (!indices) return std::nullopt;
    slot.stop.reset();
    slot.working_at = indices->first;
    return Assignment{*indices, options_.scale.host_level(finished_, finished_)};
  }

  void work_once(Slot& slot) {
    try {
      const auto assignment = take(slot);
      if (!assignment) return;
      WorkDone done{Coverage(options_.listed)};
      bool abandoned = false;
      std::exception_ptr error;
      try {
        slot.worker->work(*assignment, done, slot.stop);
      } catch (const Abandoned&) {
        abandoned = true;
      } catch (...) {
        error = std::current_exception();
      }
      const RangeSet rest = unfinished_part(*assignment, done.finished);
      const std::scoped_lock lock(mutex_);
      if (error) fail(error);
      // A worker that gives up unasked has met a signal or the time limit before the owner did.
      if (abandoned && !slot.stop.requested()) stop_all();
      finished_ += assignment->indices.size() - rest.count();
      queue_.put_back(rest);
      record(std::move(done));
    } catch (...) {
      change([&] { fail(std::current_exception()); });
    }
  }

  void record(WorkDone done) {
    for (const Tile& tile : done.finished.tiles()) {
      if (options_.fail_fast && tile.tally.mismatches > 0) stop_above(tile.indices.last);
    }
    left_in_doubt_ |= done.left_in_doubt;
    std::ranges::move(done.remarks, std::back_inserter(harvest_.remarks));
    harvest_.finished.add(std::move(done.finished));
  }

  void stop_above(u64 index) {
    queue_.drop_above(index);
    for (Slot& slot : slots_) {
      if (slot.working_at > index) slot.stop.request();
    }
  }

  const std::shared_ptr<const Claim> claim_;
  const std::shared_ptr<const Inputs> inputs_;
  DriverOptions options_;
  const ThreadSettings settings_;

  std::mutex mutex_;  // guards all below
  std::condition_variable changed_;
  std::vector<Slot> slots_;
  WorkQueue queue_;
  Count finished_ = 0;
  bool closed_ = false;
  bool draining_ = false;
  bool ended_ = false;
  bool left_in_doubt_ = false;
  Harvest harvest_;
  std::vector<std::exception_ptr> errors_;
};

Driver::Driver(std::shared_ptr<const Claim> claim, std::shared_ptr<const Inputs> inputs,
               DriverOptions options)
    : state_(std::make_shared<State>(std::move(claim), std::move(inputs), options)),
      host_([state = state_] { state->host(); }) {}

Driver::~Driver() { stop(); }

unsigned Driver::threads() const { return state_->settings_.threads(); }

void Driver::feed(const std::vector<Range>& indices) {
  state_->change([&] {
    for (const Range range : indices) {
      ensure(state_->inputs_->spec().indices.contains(range), "all work lies within the job");
      state_->queue_.push(range);
    }
  });
}

void Driver::close() {
  state_->change([&] { state_->closed_ = true; });
}

Count Driver::queued() const {
  const std::scoped_lock lock(state_->mutex_);
  return state_->has_work() ? state_->queue_.size() : 0;
}

bool Driver::wait(Seconds timeout) {
  std::unique_lock lock(state_->mutex_);
  return state_->changed_.wait_for(lock, timeout, [&] { return state_->ended_; });
}

void Driver::drain() {
  state_->change([&] { state_->draining_ = true; });
}

void Driver::stop() {
  state_->change([&] { state_->stop_all(); });
  host_.join();
}

void Driver::stop_or_leave_behind() {
  state_->change([&] { state_->stop_all(); });
  if (wait(Seconds(0.5))) {
    host_.join();
  } else {
    forbid_clean_up();
    host_.detach();
  }
}

Harvest Driver::harvest() {
  const std::scoped_lock lock(state_->mutex_);
  return std::exchange(state_->harvest_, {Coverage(state_->options_.listed)});
}

std::vector<std::exception_ptr> Driver::errors() const {
  const std::scoped_lock lock(state_->mutex_);
  return state_->errors_;
}

bool Driver::left_in_doubt() const {
  const std::scoped_lock lock(state_->mutex_);
  return state_->left_in_doubt_;
}

SweepResult run_to_end(Driver& driver, Count job_size, const std::function<bool()>& should_stop) {
  SweepResult result{Coverage(0)};
  const auto gather = [&](std::size_t most_tiles) {
    Harvest harvest = driver.harvest();
    std::ranges::move(harvest.remarks, std::back_inserter(result.remarks));
    Coverage& finished = result.finished;
    if (finished.tiles().empty()) {
      finished = std::move(harvest.finished);
    } else {
      finished.add(std::move(harvest.finished));
    }
    if (finished.tiles().size() > most_tiles)
      finished.merge({[&](Count covered) { return tile_level(job_size, covered); }});
  };
  while (!driver.wait(Seconds(0.02))) {
    if (should_stop && should_stop()) {
      driver.stop_or_leave_behind();
      result.left_in_doubt = !driver.wait(Seconds(0));
      break;
    }
    gather(4 * kMaxTiles);  // so that memory does not grow with the length of the run
  }
  gather(0);
  result.left_in_doubt |= driver.left_in_doubt();
  for (const std::exception_ptr& error : driver.errors()) {
    try {
      std::rethrow_exception(error);
    } catch (const GivenUp& reason) {
      result.given_up = reason.what();
    } catch (...) {
      if (!result.error) result.error = error;
    }
  }
  return result;
}

Coverage sweep_inputs(std::shared_ptr<const Claim> claim, Inputs inputs, DriverOptions options) {
  const Range indices = inputs.spec().indices;
  Driver driver(std::move(claim), std::make_shared<Inputs>(std::move(inputs)), options);
  driver.feed({indices});
  driver.close();
  SweepResult result = run_to_end(driver, indices.size());
  result.rethrow_error();
  return std::move(result.finished);
}

}  // namespace everyn
