// From --device to the devices that a run may use.
#pragma once

#include "gpu/opencl.hpp"

namespace everyn::gpu {

/// All that OpenCL offers. Throws BadInput, which says what is missing, if there is none.
std::vector<cl::DeviceInfo> installed_devices();

struct DeviceChoice {
  std::vector<cl::DeviceInfo> devices{};
  bool uses_cpu = false;
};

/// Reads a list such as "gpu,cpu". Throws BadInput.
DeviceChoice choose_devices(const std::string& text);

}  // namespace everyn::gpu
