#include "guard/float_modes.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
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

bool operator==(const FloatModes& a, const FloatModes& b) {
#ifdef __x86_64__
  constexpr unsigned kExceptionFlags = 0x3F;
  return a.modes_.__control_word == b.modes_.__control_word &&
         ((a.modes_.__mxcsr ^ b.modes_.__mxcsr) & ~kExceptionFlags) == 0;
#else
  return std::memcmp(&a.modes_, &b.modes_, sizeof a.modes_) == 0;
#endif
}

bool FloatModes::were_kept() const {
#ifdef __x86_64__
  constexpr unsigned kStackFault = 0x40;
  std::uint16_t status = 0;  // NOLINT(misc-const-correctness): the instruction writes it
  asm volatile("fnstsw %0" : "=a"(status));
  const bool spoilt = (status & kStackFault) != 0;
  if (spoilt) asm volatile("fnclex");
  asm volatile("emms");
  if (spoilt) return false;
#endif
  return current() == *this;
}

bool FloatModes::flushes_subnormals() const {
  const ModesInForce in_force(*this);
  ::fedisableexcept(FE_ALL_EXCEPT);
  const volatile float tiny = std::numeric_limits<float>::denorm_min();
  const volatile float twice = tiny + tiny;
  return std::bit_cast<std::uint32_t>(+twice) == 0;
}

}  // namespace everyn
