// A Device that runs kernel.cl through OpenCL.
#pragma once

#include "gpu/device.hpp"
#include "gpu/kernel_text.hpp"
#include "gpu/opencl.hpp"

namespace everyn::gpu {

/// It does not touch the device until its first launch.
std::shared_ptr<Device> opencl_device(cl::DeviceInfo info, KernelRequest request);

}  // namespace everyn::gpu
