#include "os/crew.hpp"

#include <utility>

namespace everyn {

Crew::Crew(unsigned wanted) {
  try {
    for (unsigned member = 1, most = wanted > 1 ? startable_threads(wanted) : 1; member < most;
         ++member)
      threads_.emplace_back([this, member] { serve(member); });
  } catch (...) {
    dismiss();
    throw;
  }
}

void Crew::run(const std::function<void(unsigned)>& job) {
  std::unique_lock lock(mutex_);
  job_ = &job;
  ++jobs_;
  busy_ = size();
  changed_.notify_all();
  lock.unlock();
  take_part(0);
  lock.lock();
  changed_.wait(lock, [&] { return busy_ == 0; });
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
}

void Crew::serve(unsigned member) {
  for (unsigned long done = 0;; ++done) {
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return jobs_ > done; });
      if (job_ == nullptr) return;
    }
    take_part(member);
  }
}

void Crew::take_part(unsigned member) {
  std::exception_ptr thrown;
  try {
    (*job_)(member);
  } catch (...) {
    thrown = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  if (!thrown_) thrown_ = thrown;
  if (--busy_ == 0) changed_.notify_all();
}

void Crew::dismiss() {
  const std::scoped_lock lock(mutex_);
  job_ = nullptr;
  ++jobs_;
  changed_.notify_all();
}

}  // namespace everyn
