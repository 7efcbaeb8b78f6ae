// everyn as a library: check that two functions agree on every N of a range.
//
//   int main(int argc, char** argv) {
//     const everyn::Check check("divide-by-10", {0, 0xFFFFFFFF},
//                               [](std::uint32_t n) { return n / 10; },
//                               [](std::uint32_t n) { return n * 0xCCCCCCCDULL >> 35; });
//     return everyn::main(argc, argv, check);
//   }
//
// Everything outside namespace `detail` stays as it is in later releases.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "everyn/detail/functions.hpp"

namespace everyn {

/// Both ends are included.
struct Domain {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

/// A claim: the candidate gives what the reference gives, for every N of the domain.
///
/// Both functions take an integer, which gets N's value, or a _Float16, float or double, which gets
/// its bits. Of two floating-point or two signed parameters, the wider gets the narrower's value.
/// They return an integer, a bool, a float or a double. Integers are compared by value, and floats
/// by their bits, except that all NaNs are equal. They are called from many threads at once, and
/// must always give the same answer for the same N.
class Check {
 public:
  template <class Reference, class Candidate>
  Check(std::string name, Domain domain, Reference reference, Candidate candidate)
      : name_(std::move(name)),
        domain_(domain),
        functions_(detail::functions_of(std::move(reference), std::move(candidate))) {}

  /// Ledgers are bound to the executable, so any rebuild starts a new job. With a revision they are
  /// bound to it instead; change it whenever either function changes.
  Check& revision(std::string revision) {
    revision_ = std::move(revision);
    return *this;
  }

 private:
  friend struct detail::Access;

  std::string name_;
  Domain domain_;
  detail::Functions functions_;
  std::optional<std::string> revision_;
};

struct Options {
  std::optional<std::uint64_t> from{};  ///< The start of the domain.
  std::optional<std::uint64_t> to{};    ///< The end of the domain.
  unsigned threads = 0;                 ///< 0 for all that the process may use.
  std::size_t max_listed = 20;
  bool fail_fast = false;
};

struct Failure {
  std::uint64_t n = 0;
  std::string expected;  ///< As text. Empty if there is no value.
  std::string actual;
  std::string exception;  ///< Empty unless one of the functions threw.
};

struct Result {
  bool holds = false;  ///< Every N asked for was checked, and none differed.
  std::uint64_t checked = 0;
  std::uint64_t mismatches = 0;
  std::vector<Failure> first_mismatches;  ///< The smallest, ascending.
  std::string report;                     ///< What the command line would print.

  explicit operator bool() const { return holds; }
};

/// Sweeps and returns, for use in a unit test. It prints nothing and leaves signals alone. Throws
/// std::runtime_error for bad options, or if a replay gives other answers.
Result verify(const Check& check, const Options& options = {});

/// A whole program, with the options and exit codes of `everyn sweep`.
int main(int argc, const char* const* argv, const Check& check);

}  // namespace everyn
