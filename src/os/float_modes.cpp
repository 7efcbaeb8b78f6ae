#include "os/float_modes.hpp"

#include <bit>
#include <cstdint>
#include <limits>

namespace everyn {

FloatModes FloatModes::standard() {
  const ModesInForce restored(current());
  ::fesetmode(FE_DFL_MODE);
  return current();
}

FloatModes FloatModes::rounding(int mode) const {
  const ModesInForce in_force(*this);
  std::fesetround(mode);
  return current();
}

bool FloatModes::flushes_subnormals() const {
  const ModesInForce in_force(*this);
  ::fedisableexcept(FE_ALL_EXCEPT);
  const volatile float tiny = std::numeric_limits<float>::denorm_min();
  const volatile float twice = tiny + tiny;
  return std::bit_cast<std::uint32_t>(+twice) == 0;
}

}  // namespace everyn
