// What --device asks for. Reading it needs no device, so a login node can check it.
#pragma once

#include <set>

#include "inputs/job.hpp"

namespace everyn {

/// Whether the job can run on a device at all.
bool has_gpu_kernel(const Job& job);

struct DeviceList {
  bool cpu = false;
  bool all_gpus = false;
  std::set<Count> numbers{};  ///< Of "opencl:I".

  [[nodiscard]] bool names_devices() const { return all_gpus || !numbers.empty(); }

  /// Throws BadInput if it names devices that the job cannot run on.
  void require_kernel_for(const Job& job) const;
};

/// Reads a list such as "gpu,cpu". Throws BadInput.
DeviceList read_device_list(const std::string& text);

}  // namespace everyn
