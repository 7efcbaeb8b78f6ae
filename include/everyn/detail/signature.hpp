// Works out what a user's function takes and returns. Not for direct use.
#pragma once

#include <functional>
#include <span>
#include <utility>

#include "everyn/detail/types.hpp"

namespace everyn::detail {

/// What everyn::batched returns.
template <class In, class Out, class Function>
struct Batched {
  Function function;

  // Only declared, so that the types below can be found as for any other function.
  Out operator()(In value) const;
};

template <class Result, class... Parameters>
List<std::remove_cvref_t<Parameters>...> parameters_of(
    const std::function<Result(Parameters...)>& function);

template <class... Given, class... Declared>
auto declared_if_as_many(List<Given...> /*given*/, List<Declared...> /*declared*/)
    -> std::conditional_t<sizeof...(Given) == sizeof...(Declared), List<Declared...>,
                          List<Given...>>;

/// The types of a function's parameters. A generic lambda takes those that it is given.
template <class Function, class Given>
struct ParametersOf {
  using Types = Given;
};

template <class Function, class Given>
  requires requires(Function function) { parameters_of(std::function(function)); }
struct ParametersOf<Function, Given> {
  using Types = decltype(declared_if_as_many(
      Given{}, parameters_of(std::function(std::declval<Function>()))));
};

template <class Only>
Only only_type(List<Only> /*list*/);

/// The parameter of a function that is given N itself.
template <class Function>
using Input = decltype(only_type(typename ParametersOf<Function, List<std::uint64_t>>::Types{}));

template <class T>
constexpr bool kIsSignedInteger = std::is_integral_v<T> && std::is_signed_v<T>;

/// How a function is called with arguments that are the bits of `Sources`.
template <class Function, class Sources, class Parameters>
struct Signature;

template <class Function, class... Sources, class... Parameters>
struct Signature<Function, List<Sources...>, List<Parameters...>> {
  static constexpr bool kCallable = std::is_invocable_v<const Function&, Parameters...>;

  // Whether an integer fits its parameter depends on the domain, so that is checked at run time.
  static constexpr bool kKeepsFloats =
      ((!kIsFloat<Sources> || format_of<Parameters>() >= format_of<Sources>()) && ...);

  static constexpr bool kNarrow = ((sizeof(Sources) <= 4) && ...);

  template <class... Bits>
  static auto call(const Function& function, const Bits&... bits) {
    return function(argument_of<Parameters, Sources>(bits)...);
  }

  using Result = std::remove_cvref_t<
      typename std::conditional_t<kCallable, std::invoke_result<const Function&, Parameters...>,
                                  std::type_identity<void>>::type>;
  using SourceTypes = List<Sources...>;
  using ParameterTypes = List<Parameters...>;
};

/// Says in one line what is wrong with a pair of signatures, and is then false.
template <class Reference, class Candidate>
constexpr bool can_be_compared() {
  using Expected = typename Reference::Result;
  using Actual = typename Candidate::Result;
  constexpr bool kCallable = Reference::kCallable && Candidate::kCallable;
  constexpr bool kKeepsFloats = Reference::kKeepsFloats && Candidate::kKeepsFloats;
  constexpr bool kNumbers = (is_integer<Expected>() || kIsFloat<Expected>) && kIsSweepable<Actual>;
  constexpr bool kAlike = kIsFloat<Expected> == kIsFloat<Actual>;
  constexpr bool kWideEnough = !kIsFloat<Actual> || format_of<Expected>() >= format_of<Actual>();
  if constexpr (!kCallable) {
    static_assert(kCallable, "everyn: a function must be const and take one value per domain");
  } else if constexpr (!kKeepsFloats) {
    static_assert(kKeepsFloats, "everyn: a parameter is too narrow for the floats of its domain");
  } else if constexpr (!kNumbers) {
    static_assert(kNumbers, "everyn: return an integer, a bool, a _Float16, a float or a double");
  } else if constexpr (!kAlike) {
    static_assert(kAlike, "everyn: both functions must return integers, or both floats");
  } else {
    static_assert(kWideEnough, "everyn: the reference, which comes first, returns a narrower type");
  }
  return kCallable && kKeepsFloats && kNumbers && kAlike && kWideEnough;
}

}  // namespace everyn::detail
