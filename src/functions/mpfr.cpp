// Each result is rounded to odd: it is cut short, and if that lost anything, a last bit is set.
// Such a value lies between the same floats and midpoints as the true one, so one evaluation with a
// single bit to spare decides the rounding in every mode. More bits are asked for only to measure
// an error.
#include "functions/mpfr.hpp"

#include <dlfcn.h>

#include <cerrno>
#include <cstring>

#include "functions/evaluator.hpp"
#include "functions/mpfr_functions.hpp"

namespace everyn {
namespace {

using Quirk = MpfrEntry::Quirk;

// The facts of libmpfr.so.6's interface that are used here.
constexpr const char* kMpfrLibrary = "libmpfr.so.6";
constexpr std::array kMpfrModes{0, 2, 3, 1};  // in the order of Rounding
constexpr int kMpfrTowardZero = 1;
constexpr long kMpfrZero = -std::numeric_limits<long>::max();
constexpr long kMpfrNan = kMpfrZero + 1;
constexpr long kMpfrInfinity = kMpfrZero + 2;

/// An mpfr_t with its limbs. Its value is sign * 0.limbs * 2^exponent.
struct MpfrNumber {
  explicit MpfrNumber(long bits = 53) : precision(bits) { limbs = storage.data(); }
  MpfrNumber(const MpfrNumber&) = delete;
  MpfrNumber& operator=(const MpfrNumber&) = delete;

  long precision;
  int sign = 1;
  long exponent = kMpfrNan;
  u64* limbs = nullptr;
  std::array<u64, 2> storage{};
};

void* mpfr_symbol(std::string_view name) {
  static void* const library = ::dlopen(kMpfrLibrary, RTLD_NOW);
  if (library == nullptr) {
    throw BadInput(
        "an exact reference needs MPFR 4, and {} was not found; install libmpfr6, or mpfr from "
        "conda-forge, or add its folder to LD_LIBRARY_PATH",
        kMpfrLibrary);
  }
  void* const symbol = ::dlsym(library, fmt::format("mpfr_{}", name).c_str());
  if (symbol == nullptr) throw BadInput("this MPFR has no mpfr_{}; it needs version 4.2", name);
  return symbol;
}

template <class Result = int, class... Arguments>
Result call_mpfr(void* function, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

// MPFR keeps constants for each thread, until it is told that the thread ends.
struct MpfrCaches {
  MpfrCaches() = default;
  MpfrCaches(const MpfrCaches&) = delete;
  MpfrCaches& operator=(const MpfrCaches&) = delete;
  ~MpfrCaches() { call_mpfr<void>(release, 1); }

  void* release = mpfr_symbol("free_cache2");
};

/// The bits of `number` in a binary format of so many fraction and exponent bits. It saturates, so
/// a finite number stays finite and one that is not 0 stays so.
u128 rounded_to_odd(const MpfrNumber& number, bool is_cut, unsigned fraction_bits,
                    unsigned exponent_bits) {
  const long top_field = (1L << exponent_bits) - 1;
  const u128 infinity = static_cast<u128>(top_field) << fraction_bits;
  const u128 sign = number.sign < 0 ? u128{1} << (fraction_bits + exponent_bits) : 0;
  if (number.exponent == kMpfrNan) return infinity | u128{1} << (fraction_bits - 1);
  if (number.exponent == kMpfrInfinity) return sign | infinity;
  if (number.exponent == kMpfrZero) return sign | (is_cut ? 1 : 0);
  const long field = number.exponent - 1 + top_field / 2;
  if (field < 1 || field >= top_field) return sign | (field < 1 ? 1 : infinity - 1);
  const u128 digits = number.precision > 64 ? u128{number.limbs[1]} << 64U | number.limbs[0]
                                            : u128{number.limbs[0]} << 64U;
  return sign | static_cast<u128>(field) << fraction_bits | digits << 1U >> (128 - fraction_bits) |
         (is_cut ? 1 : 0);
}

// An error is shown with 8 digits, and 28 bits give those.
long precision_for(const FunctionPair& pair) {
  const long own = FloatFormat(pair.candidate.result.bits).fraction_bits() + 1L;
  const auto& tolerance = pair.info.tolerance;
  if (!tolerance) return own + 1;
  const double finest =
      tolerance->unit == ErrorUnit::ulp ? 1e-7 : std::ldexp(1e-7, static_cast<int>(1 - own));
  if (tolerance->unit != ErrorUnit::absolute && tolerance->limit > 0 && tolerance->limit < finest)
    throw BadInput(
        "mpfr cannot judge to less than 1e-7 ULP; give a tolerance of 0, or a larger one");
  return own + 28;
}

class MpfrEvaluator final : public Evaluator {
 public:
  MpfrEvaluator(Side& side, const MpfrEntry& entry, void* function)
      : Evaluator(side), entry_(entry), function_(function), result_(precision_for(side.pair)) {
    for (std::size_t i = 0; i < side.pair.axes.size(); ++i) {
      const Axis& axis = side.pair.axes[i];
      if (is_float(axis.format))
        arguments_[i].precision = FloatFormat(axis.bits).fraction_bits() + 1L;
    }
  }

  Reach run(const Column& column, std::size_t from, std::size_t to) override {
    thread_local const MpfrCaches caches;
    const auto lists = column.arguments_from(0);
    return call_for(column, from, to, [&] {
      for (std::size_t place = from; place < to; ++place) {
        caller().in_hand().store(place - from, std::memory_order_relaxed);
        evaluate(lists, place);
      }
    });
  }

 private:
  struct Given {
    bool has_nan = false;
    bool has_infinity = false;
    unsigned signalling = 0;  // a bit for each argument
  };

  Given set_arguments(const std::array<const u64*, kMaxAxes>& lists, std::size_t place) {
    Given given;
    for (std::size_t i = 0; i < entry_.parameters.size(); ++i) {
      const u64 bits = lists[i][place];
      if (entry_.parameters[i] == 'n') {
        integer_ = static_cast<long>(bits);
        continue;
      }
      const detail::Type type = side().function.parameters[i];
      const FloatFormat floats(type.bits);
      const double value = floats.value_of(bits);
      MpfrNumber& number = arguments_[i];
      int exponent = 0;
      const double fraction = std::abs(std::frexp(value, &exponent));
      number.sign = (bits & floats.sign()) != 0 ? -1 : 1;
      number.exponent = value == 0 ? kMpfrZero : exponent;
      if (std::isfinite(value)) {
        number.limbs[0] = static_cast<u64>(fraction * 0x1p64);
      } else {
        number.exponent = std::isnan(value) ? kMpfrNan : kMpfrInfinity;
        (std::isnan(value) ? given.has_nan : given.has_infinity) = true;
        given.signalling |= detail::is_signalling(bits, type) ? 1U << i : 0;
      }
    }
    return given;
  }

  // Whether the result was cut short.
  bool compute(int mode) {
    auto& [x, y, z] = arguments_;
    const std::string_view shape = entry_.parameters;
    int sign = 0;
    if (entry_.quirk == Quirk::gives_sign)
      return call_mpfr(function_, &result_, &sign, &x, mode) != 0;
    if (shape == "x") return call_mpfr(function_, &result_, &x, mode) != 0;
    if (shape == "xx") return call_mpfr(function_, &result_, &x, &y, mode) != 0;
    if (shape == "xn") return call_mpfr(function_, &result_, &x, integer_, mode) != 0;
    if (shape == "nx") return call_mpfr(function_, &result_, integer_, &y, mode) != 0;
    return call_mpfr(function_, &result_, &x, &y, &z, mode) != 0;
  }

  void evaluate(const std::array<const u64*, kMaxAxes>& lists, std::size_t place) {
    const Given given = set_arguments(lists, place);
    const int own_mode = kMpfrModes.at(static_cast<std::size_t>(side().pair.rounding));
    const bool follows_mode = entry_.quirk == Quirk::follows_mode;
    const bool is_cut = compute(follows_mode ? own_mode : kMpfrTowardZero) && !follows_mode;
    // The sign of an exact zero depends on the mode, as in fma(1, 1, -1).
    if (!is_cut && result_.exponent == kMpfrZero) compute(own_mode);
    if (entry_.quirk == Quirk::signed_at_zero) result_.sign = arguments_[0].sign;

    Effects effects;
    const bool keeps_nans = entry_.quirk == Quirk::keeps_nans;
    if (given.signalling != 0 && !keeps_nans) {
      result_.exponent = kMpfrNan;
      effects = {FE_INVALID, 0};
    } else if (result_.exponent == kMpfrNan && !given.has_nan) {
      effects = {FE_INVALID, EDOM};
    } else if (result_.exponent == kMpfrInfinity && !given.has_infinity) {
      effects = {FE_DIVBYZERO, ERANGE};
    }
    *effects_at(place) = effects;

    const bool is_quad = side().function.result.bits == 128;
    u128 bits = is_quad ? rounded_to_odd(result_, is_cut, 112, 15)
                        : rounded_to_odd(result_, is_cut, 52, 11);
    if (keeps_nans && (given.signalling & 1U) != 0) bits ^= u128{3} << (is_quad ? 110U : 50U);
    std::memcpy(result_at(place), &bits, is_quad ? 16 : 8);
  }

  const MpfrEntry& entry_;
  void* function_;
  MpfrNumber result_;
  std::array<MpfrNumber, 3> arguments_;
  long integer_ = 0;
};

const MpfrEntry& entry_named(std::string_view typed) {
  Words names;
  for (const std::string_view suffix : {"", "f", "f16", "f32", "f64", "l"}) {
    for (const MpfrEntry& entry : kMpfrEntries) {
      if (typed == fmt::format("{}{}", entry.name, suffix)) return entry;
      if (suffix.empty()) names.emplace_back(entry.name);
    }
  }
  throw BadInput("mpfr has no function {}; did you mean {}?", quote(typed),
                 quote(nearest_name(typed, names)));
}

}  // namespace

MpfrFunction::MpfrFunction(std::string_view typed) : entry_(&entry_named(typed)) {
  if (call_mpfr(mpfr_symbol("buildopt_tls_p")) == 0)
    throw BadInput("this MPFR was built without support for threads; install another");
}

std::size_t MpfrFunction::results() const { return entry_->symbols.back().empty() ? 1 : 2; }

LoadedFunction MpfrFunction::load(const std::vector<detail::Type>& domain, detail::Type candidate,
                                  std::size_t result) const {
  const auto fits = [](detail::Type type, char wanted) {
    return wanted == 'x' ? is_float(type) && type.bits <= 64
                         : !is_float(type) && type != detail::kTypeOf<u64>;
  };
  if (!std::ranges::equal(domain, entry_->parameters, fits) || !fits(candidate, 'x')) {
    Words wanted;
    for (const char c : entry_->parameters) wanted.emplace_back(c == 'x' ? "a float" : "an int");
    throw BadInput(
        "mpfr:{} takes {} and gives a float, and so must the candidate; a float is a _Float16, a "
        "float or a double",
        entry_->name, joined(wanted, " and "));
  }
#ifdef __SIZEOF_FLOAT128__
  using Quad = __float128;
#else
  using Quad = long double;
  static_assert(std::numeric_limits<Quad>::digits == 113);
#endif
  return {domain, candidate.bits == 64 ? detail::kTypeOf<Quad> : detail::kTypeOf<double>,
          [entry = entry_, function = mpfr_symbol(entry_->symbols.at(result))](Side& side) {
            return std::make_unique<MpfrEvaluator>(side, *entry, function);
          }};
}

Judged MpfrFunction::judged() const {
  const std::string name(entry_->name);
  return {"reference", name, "the exact " + name,
          fmt::format("MPFR {}", call_mpfr<const char*>(mpfr_symbol("get_version")))};
}

}  // namespace everyn
