#include "gpu/device_claim.hpp"

#include "gpu/device_check.hpp"
#include "gpu/device_worker.hpp"
#include "text/text.hpp"

namespace everyn::gpu {
namespace {

class DeviceClaim final : public Claim {
 public:
  DeviceClaim(std::shared_ptr<const AuditedClaim> on_cpu,
              std::vector<std::shared_ptr<Device>> devices, bool uses_cpu)
      : Claim(on_cpu->info()),
        on_cpu_(std::move(on_cpu)),
        devices_(std::move(devices)),
        uses_cpu_(uses_cpu) {}

  [[nodiscard]] unsigned devices() const override { return static_cast<unsigned>(devices_.size()); }
  [[nodiscard]] bool uses_cpu() const override { return uses_cpu_; }

  [[nodiscard]] std::unique_ptr<Worker> worker(const Inputs& inputs) const override {
    return on_cpu_->worker(inputs);
  }

  [[nodiscard]] std::unique_ptr<Worker> device_worker(const Inputs& inputs,
                                                      unsigned device) const override {
    return gpu::device_worker(devices_[device], *on_cpu_, inputs);
  }

  // The CPU's kernel audits the devices, so it is checked even if it gets no work of its own.
  void self_check() const override {
    on_cpu_->self_check();
    for (const auto& device : devices_) check_device(device, *on_cpu_);
  }

  [[nodiscard]] std::string kernel() const override {
    Words names;
    for (const auto& device : devices_) names.push_back(device->name());
    if (uses_cpu_) names.push_back(on_cpu_->kernel());
    return joined(names, " + ");
  }

 private:
  std::shared_ptr<const AuditedClaim> on_cpu_;
  std::vector<std::shared_ptr<Device>> devices_;
  bool uses_cpu_;
};

}  // namespace

std::shared_ptr<const Claim> device_claim(std::shared_ptr<const AuditedClaim> on_cpu,
                                          std::vector<std::shared_ptr<Device>> devices,
                                          bool uses_cpu) {
  return std::make_shared<DeviceClaim>(std::move(on_cpu), std::move(devices), uses_cpu);
}

}  // namespace everyn::gpu
