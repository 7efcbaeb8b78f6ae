#include "gpu/choice.hpp"

#include <set>

#include "base/errors.hpp"
#include "gpu/driver_call.hpp"
#include "options/device_list.hpp"
#include "os/environment.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::gpu {
namespace {

// Slurm hides other jobs' GPUs with variables that the drivers heed. But for a job without GPUs it
// may set none, and a site can turn them off.
void require_allocated(std::size_t visible) {
  if (environment_variable("SLURM_JOB_ID").empty()) return;
  std::optional<Count> given = read_decimal(environment_variable("SLURM_GPUS_ON_NODE"));
  for (const char* name : {"SLURM_STEP_GPUS", "SLURM_JOB_GPUS", "CUDA_VISIBLE_DEVICES"}) {
    if (const Words gpus = words_of(environment_variable(name), ","); !given && !gpus.empty())
      given = gpus.size();
  }
  if (visible <= given.value_or(0)) return;
  throw BadInput(
      "--device gpu: OpenCL shows {}, but Slurm has given this job {}; ask it for them, as with "
      "--gres=gpu:{}, or name yours as opencl:I",
      counted(visible, "GPU"), given.value_or(0), visible);
}

}  // namespace

std::vector<cl::DeviceInfo> installed_devices() {
  prepare_for_drivers();
  static const std::vector<cl::DeviceInfo> devices = [] {
    try {
      return DriverCall<std::vector<cl::DeviceInfo>>(cl::find_devices)
          .result(4 * launch_patience());
    } catch (const RunError& error) {
      throw RunError("cannot list the devices of OpenCL: {}", error.what());
    }
  }();
  if (devices.empty()) {
    throw BadInput(
        "OpenCL finds no device; install the OpenCL driver of your GPU, or see whether this job "
        "may "
        "use one");
  }
  return devices;
}

DeviceChoice choose_devices(const std::string& text) {
  const DeviceList list = read_device_list(text);
  const std::set<Count>& numbers = list.numbers;
  DeviceChoice choice{.uses_cpu = list.cpu};
  if (!list.names_devices()) return choice;

  choice.devices = installed_devices();
  if (!numbers.empty() && *numbers.rbegin() >= choice.devices.size())
    throw BadInput("--device opencl:{}: there is no such device; see `everyn list`",
                   *numbers.rbegin());
  if (list.all_gpus) {
    const auto gpus = std::ranges::count(choice.devices, true, &cl::DeviceInfo::is_gpu);
    if (gpus == 0)
      throw BadInput("--device gpu: none of the devices of OpenCL is a GPU; see `everyn list`");
    require_allocated(static_cast<std::size_t>(gpus));
  }
  std::erase_if(choice.devices, [&](const cl::DeviceInfo& device) {
    return !numbers.contains(device.number) && !(list.all_gpus && device.is_gpu);
  });
  return choice;
}

}  // namespace everyn::gpu
