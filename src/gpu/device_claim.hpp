// A Counter claim whose work goes to devices, and to the CPU beside them if that is asked.
#pragma once

#include "gpu/device.hpp"
#include "sweep/audited_claim.hpp"

namespace everyn::gpu {

/// There is at least one device.
std::shared_ptr<const Claim> device_claim(std::shared_ptr<const AuditedClaim> on_cpu,
                                          std::vector<std::shared_ptr<Device>> devices,
                                          bool uses_cpu);

}  // namespace everyn::gpu
