// A thread's floating-point modes: how it rounds, whether it flushes subnormals to zero, and which
// exceptions trap. A user's program may change them, and -ffast-math does so before main().
#pragma once

#include <cfenv>

namespace everyn {

class FloatModes {
 public:
  static FloatModes current() {
    FloatModes modes;
    ::fegetmode(&modes.modes_);
    return modes;
  }

  /// Those of IEEE 754, in which all of everyn's own code runs.
  static FloatModes standard();

  /// `mode` is one of FE_TONEAREST and its like.
  [[nodiscard]] FloatModes rounding(int mode) const;

  [[nodiscard]] bool flushes_subnormals() const;

  void apply() const { ::fesetmode(&modes_); }

  /// False if code has changed this thread's modes since apply(), or has spoilt its x87 registers,
  /// as MMX code without `emms` does. The registers are then mended.
  [[nodiscard]] bool were_kept() const;

  friend bool operator==(const FloatModes& a, const FloatModes& b);

 private:
  femode_t modes_{};
};

/// Sets this thread's modes while it lives.
class ModesInForce {
 public:
  explicit ModesInForce(const FloatModes& modes) { modes.apply(); }
  ModesInForce(const ModesInForce&) = delete;
  ModesInForce& operator=(const ModesInForce&) = delete;
  ~ModesInForce() { before_.apply(); }

 private:
  FloatModes before_ = FloatModes::current();
};

}  // namespace everyn
