#include "gpu/opencl.hpp"

#include <dlfcn.h>

#include <map>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::gpu::cl {
namespace {

constexpr Status kDeviceNotFound = -1;
constexpr Status kPlatformNotFound = -1001;
constexpr Bits kCpu = 2;
constexpr Bits kGpu = 4;
constexpr Bits kAllTypes = 0xFFFFFFFF;
constexpr Number kNvidia = 0x10DE;

enum class Info : std::uint16_t {
  type = 0x1000,
  vendor_id = 0x1001,
  compute_units = 0x1002,
  name = 0x102B,
  native_int_width = 0x1038,
  build_log = 0x1183,
};

// In the global scope, so that a preloaded OpenCL, such as Oclgrind, comes before the system's.
template <class Function>
void bind(Function*& function, const char* name) {
  function = reinterpret_cast<Function*>(::dlsym(RTLD_DEFAULT, name));
  if (function == nullptr) {
    throw BadInput(
        "OpenCL's loader, libOpenCL.so.1, was not found; install it (on Debian, "
        "ocl-icd-libopencl1) and the OpenCL driver of your GPU");
  }
}

Api load() {
  ::dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_GLOBAL);
  Api all{};
  bind(all.get_platform_ids, "clGetPlatformIDs");
  bind(all.get_device_ids, "clGetDeviceIDs");
  bind(all.get_device_info, "clGetDeviceInfo");
  bind(all.create_context, "clCreateContext");
  bind(all.create_command_queue, "clCreateCommandQueue");
  bind(all.create_program_with_source, "clCreateProgramWithSource");
  bind(all.build_program, "clBuildProgram");
  bind(all.get_program_build_info, "clGetProgramBuildInfo");
  bind(all.create_kernel, "clCreateKernel");
  bind(all.create_buffer, "clCreateBuffer");
  bind(all.set_kernel_arg, "clSetKernelArg");
  bind(all.enqueue_nd_range_kernel, "clEnqueueNDRangeKernel");
  bind(all.enqueue_read_buffer, "clEnqueueReadBuffer");
  return all;
}

// `list` is called for the count, and again for the items.
template <class Item, class Length, class List>
std::vector<Item> all_of(List list, std::string_view step, Status means_none = 0) {
  Length count = 0;
  const Status status = list(Length{0}, nullptr, &count);
  if (status != means_none) check(status, step);
  std::vector<Item> items(status == 0 ? count : 0);
  if (!items.empty()) check(list(count, items.data(), nullptr), step);
  return items;
}

template <class Value>
Value info_of(Handle device, Info what) {
  Value value{};
  check(api().get_device_info(device, static_cast<Number>(what), sizeof value, &value, nullptr),
        "asking about a device");
  return value;
}

template <class Get>
std::string text_from(Get get) {
  const auto text = all_of<char, Size>(get, "asking for a text");
  return printable(trimmed(std::string(text.begin(), std::ranges::find(text, '\0'))));
}

DeviceInfo describe(Handle device, std::size_t number) {
  const auto type = info_of<Bits>(device, Info::type);
  return {device,
          static_cast<unsigned>(number),
          text_from([&](Size size, char* text, Size* needed) {
            return api().get_device_info(device, static_cast<Number>(Info::name), size, text,
                                         needed);
          }),
          (type & kGpu) != 0,
          (type & kCpu) != 0,
          info_of<Number>(device, Info::vendor_id) == kNvidia,
          info_of<Number>(device, Info::compute_units),
          info_of<Number>(device, Info::native_int_width)};
}

}  // namespace

const Api& api() {
  static const Api loaded = load();
  return loaded;
}

void check(Status status, std::string_view step) {
  if (status == 0) return;
  static const std::map<Status, std::string_view> meanings{{-2, ": the device is not available"},
                                                           {-4, ": out of memory"},
                                                           {-5, ": out of resources"},
                                                           {-6, ": out of memory on the host"}};
  throw RunError("{} failed with OpenCL's error {}{}", step, status,
                 meanings.contains(status) ? meanings.at(status) : "");
}

std::vector<DeviceInfo> find_devices() {
  std::vector<DeviceInfo> devices;
  for (Handle platform :
       all_of<Handle, Number>(api().get_platform_ids, "listing the platforms", kPlatformNotFound)) {
    const auto list = [&](Number most, Handle* ids, Number* count) {
      return api().get_device_ids(platform, kAllTypes, most, ids, count);
    };
    for (Handle device : all_of<Handle, Number>(list, "listing the devices", kDeviceNotFound))
      devices.push_back(describe(device, devices.size()));
  }
  return devices;
}

std::string build_log(Handle program, Handle device) {
  return text_from([&](Size size, char* text, Size* needed) {
    return api().get_program_build_info(program, device, static_cast<Number>(Info::build_log), size,
                                        text, needed);
  });
}

}  // namespace everyn::gpu::cl
