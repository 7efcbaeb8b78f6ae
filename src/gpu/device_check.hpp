// The self-check that a device must pass before it gets any work.
#pragma once

#include "gpu/device.hpp"
#include "sweep/audited_claim.hpp"

namespace everyn::gpu {

/// Plays small ranges through each kernel and compares them with the plain simulator, also with
/// the closed form made wrong. Returns how many. Throws AuditFailure.
std::size_t check_device(std::shared_ptr<Device> device, const AuditedClaim& on_cpu);

}  // namespace everyn::gpu
