// Feeds one device, and keeps it honest. While the device works, the CPU plays one of the same
// chunks. It also replays every mismatch that a report may show.
#pragma once

#include "gpu/device.hpp"
#include "sweep/audited_claim.hpp"

namespace everyn::gpu {

/// `on_cpu` is the same claim as the device's. It and the inputs outlive the worker.
std::unique_ptr<Worker> device_worker(std::shared_ptr<Device> device, const AuditedClaim& on_cpu,
                                      const Inputs& inputs);

}  // namespace everyn::gpu
