// Most faulty processors have one bad core, which would repeat its own error. So workers audit each
// other's samples. To move a thread instead would idle its core for a millisecond each time.
#pragma once

#include <atomic>
#include <mutex>

#include "claim/checker.hpp"
#include "inputs/inputs.hpp"
#include "os/cores.hpp"

namespace everyn {

/// What the fast checker has found on a few indices.
struct AuditSample {
  AuditSample(const Inputs& of, Range at, std::size_t listed)
      : inputs(&of), indices(at), findings(listed) {}

  const Inputs* inputs;
  Range indices;
  Findings findings;
  unsigned core = present_core();
  std::atomic<bool> passed = false;
};

class AuditQueue {
 public:
  /// The offer ends with the sample's life.
  void offer(const std::shared_ptr<AuditSample>& sample) {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(sample);
    is_empty_ = false;
  }

  /// Cheap enough to ask for each page.
  [[nodiscard]] bool empty() const { return is_empty_.load(std::memory_order_relaxed); }

  /// A sample of these inputs from any other core, or null.
  std::shared_ptr<AuditSample> take(const Inputs& inputs, unsigned core) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<AuditSample> taken;
    std::erase_if(waiting_, [&](const std::weak_ptr<AuditSample>& offered) {
      auto sample = offered.lock();
      if (!sample) return true;
      if (taken || sample->inputs != &inputs || sample->core == core) return false;
      taken = std::move(sample);
      return true;
    });
    is_empty_ = waiting_.empty();
    return taken;
  }

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<AuditSample>> waiting_;
  std::atomic<bool> is_empty_ = true;
};

}  // namespace everyn
