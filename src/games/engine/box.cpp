#include "games/engine/box.hpp"

#include "base/errors.hpp"

namespace everyn::games {

Box Box::read(ParameterReader& parameters, std::size_t heaps, u64 default_size, u64 largest_size) {
  const Box box{heaps, parameters.number("size", default_size, {1, largest_size},
                                         "each heap lies in 0..size-1")};
  if (box.positions() > Count{1} << 64U) {
    throw BadInput(
        "-p size={}: with {} heaps that is more than 2^64 positions; choose a smaller size",
        box.size, heaps);
  }
  return box;
}

Count Box::positions() const {
  if (size == 0) return Count{1} << 64U;
  Count count = 1;
  for (std::size_t i = 0; i < heaps && count <= Count{1} << 64U; ++i) count *= size;
  return count;
}

}  // namespace everyn::games
