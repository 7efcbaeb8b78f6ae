// The program that a device compiles. Its game is printed from the networks of gates that `prove`
// checks, by running the CPU's own generic kernel on a bit type that writes each gate down.
#pragma once

#include <optional>
#include <string>

#include "counter/rules.hpp"
#include "formula/expression.hpp"

namespace everyn::gpu {

struct KernelRequest {
  counter::Question question = counter::Question::moves;
  std::optional<formula::Expression> formula{};
};

struct Dialect {
  /// NVIDIA's gate of three inputs. Its optimiser would undo the network, so each is inline PTX.
  bool has_lop3 = false;

  /// How many words of 32 lanes a thread plays at once: 1, 4 or 8. A CPU needs vectors.
  unsigned width = 1;
};

/// In OpenCL C.
std::string kernel_text(const KernelRequest& request, Dialect dialect);

/// The table `rows` of kernel.cl.
std::vector<std::uint32_t> low_planes(Dialect dialect);

}  // namespace everyn::gpu
