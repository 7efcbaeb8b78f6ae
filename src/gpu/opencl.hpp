// The part of OpenCL 1.2 that everyn uses. It is loaded when it is first needed, so that everyn
// neither builds against it nor pays for it at the start.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace everyn::gpu::cl {

using Handle = void*;
using Status = std::int32_t;
using Number = std::uint32_t;
using Bits = std::uint64_t;
using Size = std::size_t;

struct Api {
  Status (*get_platform_ids)(Number, Handle*, Number*);
  Status (*get_device_ids)(Handle, Bits, Number, Handle*, Number*);
  Status (*get_device_info)(Handle, Number, Size, void*, Size*);
  Handle (*create_context)(const void*, Number, const Handle*, void*, void*, Status*);
  Handle (*create_command_queue)(Handle, Handle, Bits, Status*);
  Handle (*create_program_with_source)(Handle, Number, const char**, const Size*, Status*);
  Status (*build_program)(Handle, Number, const Handle*, const char*, void*, void*);
  Status (*get_program_build_info)(Handle, Handle, Number, Size, void*, Size*);
  Handle (*create_kernel)(Handle, const char*, Status*);
  Handle (*create_buffer)(Handle, Bits, Size, void*, Status*);
  Status (*set_kernel_arg)(Handle, Number, Size, const void*);
  Status (*enqueue_nd_range_kernel)(Handle, Handle, Number, const Size*, const Size*, const Size*,
                                    Number, const Handle*, Handle*);
  Status (*enqueue_read_buffer)(Handle, Handle, Number, Size, Size, void*, Number, const Handle*,
                                Handle*);
};

inline constexpr Bits kWriteOnly = 2;
inline constexpr Bits kReadOnlyCopy = 4 | 32;

/// Throws BadInput, which says what to install, if there is no OpenCL.
const Api& api();

/// Throws RunError, which says that `step` failed and why, unless it is 0.
void check(Status status, std::string_view step);

struct DeviceInfo {
  Handle id = nullptr;
  unsigned number = 0;  ///< The I of "opencl:I".
  std::string name;
  bool is_gpu = false;
  bool is_cpu = false;
  bool is_nvidia = false;
  unsigned compute_units = 1;
  unsigned vector_width = 1;  ///< In words of 32 bits.
};

/// Those of all platforms. Throws as api() and check() do, and may hang.
std::vector<DeviceInfo> find_devices();

std::string build_log(Handle program, Handle device);

}  // namespace everyn::gpu::cl
