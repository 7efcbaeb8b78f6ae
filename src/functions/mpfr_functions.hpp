// Which of MPFR's functions stands for each of <math.h>.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace everyn {

struct MpfrEntry {
  /// Where C's function is not simply MPFR's.
  enum class Quirk : std::uint8_t {
    none,
    gives_sign,      ///< MPFR's has one more parameter, for the sign of gamma.
    follows_mode,    ///< The rounding mode is part of what it means.
    keeps_nans,      ///< It touches only the sign, so a signalling NaN stays one.
    signed_at_zero,  ///< MPFR's is +inf at -0.
  };

  std::string_view name;
  std::string_view parameters = "x";  ///< A float for each x, and an integer for each n.
  std::array<std::string_view, 2> symbols{name};  ///< One for each result, without "mpfr_".
  Quirk quirk = Quirk::none;
};

inline constexpr auto kMpfrEntries =
    std::to_array<MpfrEntry>({{"acos"},
                              {"acosh"},
                              {"acospi"},
                              {"asin"},
                              {"asinh"},
                              {"asinpi"},
                              {"atan"},
                              {"atanh"},
                              {"atanpi"},
                              {"cbrt"},
                              {"cos"},
                              {"cosh"},
                              {"cospi"},
                              {"erf"},
                              {"erfc"},
                              {"exp"},
                              {"exp10"},
                              {"exp10m1"},
                              {"exp2"},
                              {"exp2m1"},
                              {"expm1"},
                              {"j0"},
                              {"j1"},
                              {"log"},
                              {"log10"},
                              {"log10p1"},
                              {"log1p"},
                              {"log2"},
                              {"log2p1"},
                              {"sin"},
                              {"sinh"},
                              {"sinpi"},
                              {"sqrt"},
                              {"tan"},
                              {"tanh"},
                              {"tanpi"},
                              {"y0"},
                              {"y1"},
                              {"atan2", "xx"},
                              {"atan2pi", "xx"},
                              {"fmod", "xx"},
                              {"hypot", "xx"},
                              {"pow", "xx"},
                              {"powr", "xx"},
                              {"remainder", "xx"},
                              {"fma", "xxx"},
                              {"jn", "nx"},
                              {"yn", "nx"},
                              {"ceil", "x", {"rint_ceil"}},
                              {"floor", "x", {"rint_floor"}},
                              {"round", "x", {"rint_round"}},
                              {"roundeven", "x", {"rint_roundeven"}},
                              {"trunc", "x", {"rint_trunc"}},
                              {"logp1", "x", {"log1p"}},
                              {"tgamma", "x", {"gamma"}},
                              {"fdim", "xx", {"dim"}},
                              {"fmax", "xx", {"max"}},
                              {"fmin", "xx", {"min"}},
                              {"compoundn", "xn", {"compound_si"}},
                              {"ldexp", "xn", {"mul_2si"}},
                              {"scalbn", "xn", {"mul_2si"}},
                              {"scalbln", "xn", {"mul_2si"}},
                              {"pown", "xn", {"pow_si"}},
                              {"rootn", "xn", {"rootn_si"}},
                              {"modf", "x", {"frac", "rint_trunc"}},
                              {"sincos", "x", {"sin", "cos"}},
                              {"lgamma", "x", {"lgamma"}, MpfrEntry::Quirk::gives_sign},
                              {"nearbyint", "x", {"rint"}, MpfrEntry::Quirk::follows_mode},
                              {"rint", "x", {"rint"}, MpfrEntry::Quirk::follows_mode},
                              {"copysign", "xx", {"copysign"}, MpfrEntry::Quirk::keeps_nans},
                              {"fabs", "x", {"abs"}, MpfrEntry::Quirk::keeps_nans},
                              {"rsqrt", "x", {"rec_sqrt"}, MpfrEntry::Quirk::signed_at_zero}});

}  // namespace everyn
