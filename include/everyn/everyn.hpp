// everyn as a library: check that two functions agree on every input of a domain.
//
//   int main(int argc, char** argv) {
//     everyn::Check check("expf", everyn::all<float>(),
//                         [](double x) { return std::exp(x); },   // the reference
//                         [](float x) { return std::exp(x); });   // the candidate
//     return everyn::main(argc, argv, check.within_ulps(1));
//   }
//
// Everything outside namespace `detail` stays as it is in later releases.
#pragma once

#include <cfenv>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "everyn/detail/functions.hpp"

namespace everyn {

/// Every value of an integer type, or every bit pattern of _Float16, float or double.
template <class T>
constexpr auto all() {
  static_assert(detail::kIsSweepable<T>,
                "everyn: all<T> takes an integer, _Float16, float or double");
  using Argument = std::conditional_t<detail::kIsSweepable<T>, T, bool>;
  return detail::Values<Argument>{{detail::Interval{detail::kTypeOf<Argument>}}};
}

/// From `first` to `last` by value, both included. If 0 is inside, both zeros are. The ends have
/// one type, unless it is named, as in between<std::uint64_t>(1, 1000).
template <class Named = void, class First, class Last>
constexpr auto between(First first, Last last) {
  static_assert(!std::is_void_v<Named> || std::is_same_v<First, Last>,
                "everyn: both ends of between() must have the same type");
  using T = std::conditional_t<std::is_void_v<Named>, First, Named>;
  auto values = all<T>();
  if constexpr (detail::kIsSweepable<T>) {
    values.intervals[0] = {detail::kTypeOf<T>, false, detail::bits_as<T>(first),
                           detail::bits_as<T>(last)};
  }
  return values;
}

/// One domain for each argument, and every combination of their values. More than 2^64 can be
/// sampled and searched, but not swept.
template <class... Domains>
constexpr auto product(const Domains&... domains) {
  constexpr bool kTyped = sizeof...(Domains) > 0 && (detail::kIsValues<Domains> && ...);
  static_assert(kTyped, "everyn: product() takes domains made by all() or between()");
  if constexpr (kTyped) {
    return detail::joined_values(domains...);
  } else {
    return all<bool>();
  }
}

/// A range of unsigned values, with both ends included. The functions take integers.
struct Domain {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

/// Stands for a function that is called as f(std::span<const In>, std::span<Out>), as SIMD code is.
/// Its batches vary in length and alignment.
template <class In, class Out, class Function>
auto batched(Function function) {
  constexpr bool kCallable =
      std::is_invocable_v<const Function&, std::span<const In>, std::span<Out>>;
  static_assert(kCallable, "everyn: a batched function takes (span<const In>, span<Out>)");
  if constexpr (kCallable) {
    return detail::Batched<In, Out, Function>{std::move(function)};
  } else {
    return [](In /*value*/) { return Out{}; };
  }
}

/// As a reference: the function of <math.h> with this name, such as "exp", worked out exactly.
/// MPFR is loaded when the check runs, so a program need not link it.
inline detail::Mpfr mpfr(std::string name) { return {std::move(name)}; }

class Check;

/// A claim that the predicate, which returns a bool, is true for every input of the domain.
template <class Values = Domain, class Predicate>
Check property(std::string name, const Values& domain, Predicate predicate);

/// A claim: the candidate gives what the reference gives, for every input of the domain.
///
/// The functions return integers, which are compared by value, or floats, which are compared by
/// their bits, except that all NaNs are equal. A reference of a wider floating-point type is first
/// rounded to the candidate's. They are called from many threads at once, and must always give the
/// same answer for the same input.
class Check {
 public:
  template <class... Arguments, class Reference, class Candidate>
  Check(std::string name, const detail::Values<Arguments...>& domain, Reference reference,
        Candidate candidate)
      : name_(std::move(name)),
        intervals_(domain.intervals.begin(), domain.intervals.end()),
        functions_(
            detail::functions_on(detail::List<Arguments...>(), std::move(reference), candidate)) {}

  template <class Reference, class Candidate>
  Check(std::string name, Domain domain, Reference reference, Candidate candidate)
      : name_(std::move(name)),
        domain_(domain),
        functions_(detail::functions_on_n(reference, candidate)) {}

  /// Allows an error of up to this many units in the last place of the candidate's type.
  Check& within_ulps(double limit) { return within(detail::Unit::ulp, limit); }

  /// Allows an error of up to this share of the reference.
  Check& within_relative(double limit) { return within(detail::Unit::relative, limit); }

  /// Allows a result to be up to this far from the reference.
  Check& within_absolute(double limit) { return within(detail::Unit::absolute, limit); }

  /// Also compares some of "nans,flags,errno": whether a NaN is quiet, the floating-point exception
  /// flags, and errno.
  Check& also(std::string list) {
    also_ = std::move(list);
    return *this;
  }

  /// Only the inputs for which the predicate is true count. Its parameters have the domain's types.
  template <class Predicate>
  Check& where(Predicate predicate) {
    condition_ = detail::condition_of(predicate,
                                      decltype(detail::parameters_of(std::function(predicate))){});
    return *this;
  }

  /// The candidate runs in this mode, such as FE_UPWARD. The reference still rounds to nearest.
  Check& rounding(int mode) {
    rounding_ = mode;
    return *this;
  }

  /// Ledgers are bound to the executable and its shared libraries, so any rebuild starts a new job.
  /// With a revision they are bound to it instead; change it whenever either function changes.
  Check& revision(std::string revision) {
    revision_ = std::move(revision);
    return *this;
  }

 private:
  friend struct detail::Access;

  template <class Values, class Predicate>
  friend Check property(std::string name, const Values& domain, Predicate predicate);

  Check& within(detail::Unit unit, double limit) {
    tolerance_ = {unit, limit};
    return *this;
  }

  std::string name_;
  std::vector<detail::Interval> intervals_;  // empty for a plain domain
  Domain domain_;
  detail::Functions functions_;
  std::optional<detail::Function> condition_;
  std::optional<std::pair<detail::Unit, double>> tolerance_;
  std::optional<std::string> also_;
  std::optional<int> rounding_;
  std::optional<std::string> revision_;
  bool is_property_ = false;
};

template <class Values, class Predicate>
Check property(std::string name, const Values& domain, Predicate predicate) {
  Check check(std::move(name), domain, detail::always_true<Predicate>(domain),
              std::move(predicate));
  check.is_property_ = true;
  return check;
}

struct Options {
  /// The start and the end of the domain. With a typed domain they are values of its first
  /// argument, such as -100 or 0.125.
  std::optional<detail::Number> from{};
  std::optional<detail::Number> to{};
  unsigned threads = 0;  ///< 0 for all that the process may use.
  std::size_t max_listed = 20;
  bool fail_fast = false;
  std::uint64_t search = 0;  ///< Do not sweep, but search for the largest error with so many calls.
};

struct Failure {
  /// N, or the bits of a typed input. With several arguments, the number of their combination.
  std::uint64_t n = 0;
  std::string expected;  ///< As text. Empty if there is no value.
  std::string actual;
  std::string exception;  ///< Empty unless one of the functions threw or crashed.
};

struct Error {
  double value = 0;   ///< In the unit of the tolerance.
  std::string input;  ///< As a line for --inputs-from.
};

struct Result {
  bool holds = false;         ///< Every input asked for was checked, and none failed.
  std::uint64_t checked = 0;  ///< With those that where() left out.
  std::uint64_t mismatches = 0;
  std::vector<Failure> first_mismatches;  ///< The smallest, ascending.
  std::string report;                     ///< What the command line would print.

  // For a check with a tolerance. After a search they are lower bounds.
  double max_error = 0;
  std::vector<Error> worst;  ///< The largest first.

  explicit operator bool() const { return holds; }
};

/// Sweeps and returns, for use in a unit test. It prints nothing, unless a function crashes. Throws
/// std::runtime_error for bad options, or if a replay gives other answers.
Result verify(const Check& check, const Options& options = {});

/// A whole program, with the options and exit codes of `everyn sweep`.
int main(int argc, const char* const* argv, const Check& check);

/// The same for several checks, with one summary and one exit code.
int main(int argc, const char* const* argv, const std::vector<Check>& checks);

}  // namespace everyn
