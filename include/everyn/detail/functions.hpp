// Turns a user's two functions into loops that have them inlined. All else, such as measuring
// errors, is compiled with the library, where the user's flags cannot change it. Not for direct
// use.
#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <vector>

#include "everyn/detail/domains.hpp"
#include "everyn/detail/signature.hpp"

namespace everyn::detail {

struct Access;

enum class Unit : std::uint8_t { ulp, relative, absolute };

/// Asks one function for its results on `count` inputs.
struct Call {
  const std::uint64_t* const* arguments = nullptr;  // for each argument, an array of its bits
  std::size_t count = 0;
  void* results = nullptr;
  std::atomic<std::size_t>* in_hand = nullptr;  // gets the place of each input before its call
  void* batch = nullptr;                        // room for the inputs of a batched function
};

using Map = std::function<void(const Call&)>;

struct Function {
  Map map;
  std::vector<Type> parameters;
  Type result;
  bool batched = false;
};

struct Sums {
  std::uint64_t wrapped = 0;  // of the reference's values, modulo 2^64
  std::uint64_t high = 0;     // of their upper halves; the two give the exact sum
  bool all_agree = true;
};

/// Compares both functions while the bits of the last argument count up from `first`.
using Scan =
    std::function<Sums(const std::uint64_t* leading, std::uint64_t first, std::uint32_t count)>;

struct Functions {
  Function reference;
  Function candidate;
  Scan scan;                        // empty unless the results can be compared as they are
  std::optional<std::string> mpfr;  // the name of the reference, if it is MPFR's
};

/// What everyn::mpfr returns.
struct Mpfr {
  std::string name;
};

// Non-zero if they differ. The same 64 bits are two values if only one type is signed and they
// have the top bit set.
template <class Expected, class Actual, class A, class B>
constexpr auto difference(A expected, B actual) {
  if constexpr (kIsSignedInteger<Expected> != kIsSignedInteger<Actual>) {
    return (expected ^ actual) | std::uint64_t{expected} >> 63U;
  } else {
    return expected ^ actual;
  }
}

template <class... Types>
std::vector<Type> types_of(List<Types...> /*list*/) {
  return {kTypeOf<Types>...};
}

template <class Called, class Callable, std::size_t... kPlace>
Function function_of(Callable callable, std::index_sequence<kPlace...> /*arguments*/) {
  const auto map = [callable](const Call& call) {
    const std::array<const std::uint64_t*, sizeof...(kPlace)> arguments{call.arguments[kPlace]...};
    auto* const results = static_cast<typename Called::Result*>(call.results);
    std::atomic<std::size_t>& in_hand = *call.in_hand;
    for (std::size_t i = 0, count = call.count; i < count; ++i) {
      // The fence keeps each call apart. So a crash is pinned to its input, and a result cannot
      // depend on whether the compiler put it into a vector.
      in_hand.store(i, std::memory_order_relaxed);
      std::atomic_signal_fence(std::memory_order_seq_cst);
      results[i] = Called::call(callable, arguments[kPlace][i]...);
      std::atomic_signal_fence(std::memory_order_seq_cst);
    }
  };
  return {map, types_of(typename Called::ParameterTypes{}), kTypeOf<typename Called::Result>};
}

template <class Called, class In, class Out, class Callable>
Function function_of(Batched<In, Out, Callable> batched, std::index_sequence<0> /*arguments*/) {
  const auto map = [batched](const Call& call) {
    using Given = decltype(only_type(typename Called::SourceTypes{}));
    auto* const inputs = static_cast<In*>(call.batch);
    for (std::size_t i = 0; i < call.count; ++i)
      inputs[i] = argument_of<In, Given>(call.arguments[0][i]);
    batched.function(std::span<const In>(inputs, call.count),
                     std::span<Out>(static_cast<Out*>(call.results), call.count));
  };
  return {map, {kTypeOf<In>}, kTypeOf<Out>, true};
}

// No branch and no early exit, so that the compiler can vectorise it.
template <class CalledReference, class CalledCandidate, class Reference, class Candidate,
          std::size_t... kPlace>
Scan scan_of(Reference reference, Candidate candidate, std::index_sequence<kPlace...> /*leading*/) {
  return [reference, candidate]([[maybe_unused]] const std::uint64_t* leading, std::uint64_t first,
                                std::uint32_t count) {
    using Expected = typename CalledReference::Result;
    using Actual = typename CalledCandidate::Result;
    [[maybe_unused]] const std::array<std::uint64_t, sizeof...(kPlace)> fixed{leading[kPlace]...};
    constexpr bool kNarrow = CalledReference::kNarrow && CalledCandidate::kNarrow;
    auto n = static_cast<std::conditional_t<kNarrow, std::uint32_t, std::uint64_t>>(first);
    Sums sums;
    decltype(difference<Expected, Actual>(bits_of(Expected{}), bits_of(Actual{}))) differ = 0;
    for (; count != 0; --count, ++n) {
      const auto expected = bits_of(CalledReference::call(reference, fixed[kPlace]..., n));
      const auto actual = bits_of(CalledCandidate::call(candidate, fixed[kPlace]..., n));
      differ |= difference<Expected, Actual>(expected, actual);
      sums.wrapped += expected;
      sums.high += std::uint64_t{expected} >> 32U;
    }
    sums.all_agree = differ == 0;
    return sums;
  };
}

template <class T>
constexpr bool kIsBatched = false;

template <class In, class Out, class Callable>
constexpr bool kIsBatched<Batched<In, Out, Callable>> = true;

template <class CalledReference, class CalledCandidate, std::size_t kArguments, class Reference,
          class Candidate>
Functions functions_of(const Reference& reference, const Candidate& candidate) {
  Functions functions;
  if constexpr (can_be_compared<CalledReference, CalledCandidate>()) {
    using Expected = typename CalledReference::Result;
    constexpr std::make_index_sequence<kArguments> kAll;
    functions.reference = function_of<CalledReference>(reference, kAll);
    functions.candidate = function_of<CalledCandidate>(candidate, kAll);
    if constexpr (!kIsBatched<Reference> && !kIsBatched<Candidate> &&
                  (!kIsFloat<Expected> ||
                   std::is_same_v<Expected, typename CalledCandidate::Result>)) {
      functions.scan = scan_of<CalledReference, CalledCandidate>(
          reference, candidate, std::make_index_sequence<kArguments - 1>());
    }
  }
  return functions;
}

/// For a typed domain.
template <class... Arguments, class Reference, class Candidate>
Functions functions_on(List<Arguments...> /*types*/, const Reference& reference,
                       const Candidate& candidate) {
  using Given = List<Arguments...>;
  return functions_of<Signature<Reference, Given, typename ParametersOf<Reference, Given>::Types>,
                      Signature<Candidate, Given, typename ParametersOf<Candidate, Given>::Types>,
                      sizeof...(Arguments)>(reference, candidate);
}

template <class... Arguments, class Candidate>
Functions functions_on(List<Arguments...> /*types*/, Mpfr reference, const Candidate& candidate) {
  using Given = List<Arguments...>;
  using Called = Signature<Candidate, Given, typename ParametersOf<Candidate, Given>::Types>;
  Functions functions;
  if constexpr (can_be_compared<Called, Called>())
    functions.candidate = function_of<Called>(candidate, std::index_sequence_for<Arguments...>());
  functions.mpfr = std::move(reference.name);
  return functions;
}

/// A check has forgotten the types of its domain, so they are held against these at run time.
template <class Predicate, class... Parameters>
Function condition_of(const Predicate& predicate, List<Parameters...> /*parameters*/) {
  using Called = Signature<Predicate, List<Parameters...>, List<Parameters...>>;
  static_assert(std::is_same_v<typename Called::Result, bool>,
                "everyn: a predicate must return a bool");
  return function_of<Called>(predicate, std::index_sequence_for<Parameters...>());
}

/// The reference of a property. It reads its input as the predicate does.
template <class Predicate, class... Parameters>
auto always_true(List<Parameters...> /*parameters*/) {
  if constexpr (std::is_invocable_v<const Predicate&, Parameters...>) {
    constexpr bool kIsBool =
        std::is_same_v<std::remove_cvref_t<std::invoke_result_t<const Predicate&, Parameters...>>,
                       bool>;
    static_assert(kIsBool, "everyn: a predicate must return a bool");
  }
  return [](Parameters... /*values*/) { return true; };
}

template <class Predicate, class... Arguments>
auto always_true(const Values<Arguments...>& /*domain*/) {
  return always_true<Predicate>(List<Arguments...>());
}

template <class Predicate, class PlainDomain>
auto always_true(const PlainDomain& /*domain*/) {
  return always_true<Predicate>(List<Input<Predicate>>());
}

/// For a plain domain. Whether its N fit the parameters is checked at run time.
template <class Reference, class Candidate>
Functions functions_on_n(const Reference& reference, const Candidate& candidate) {
  constexpr bool kIntegers = is_integer<Input<Reference>>() && is_integer<Input<Candidate>>();
  static_assert(kIntegers,
                "everyn: {first, last} holds integers; for floats use all() or between()");
  if constexpr (kIntegers) {
    return functions_of<Signature<Reference, List<Input<Reference>>, List<Input<Reference>>>,
                        Signature<Candidate, List<Input<Candidate>>, List<Input<Candidate>>>, 1>(
        reference, candidate);
  } else {
    return {};
  }
}

}  // namespace everyn::detail
