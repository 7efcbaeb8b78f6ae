// How far a candidate's results are from the reference's. docs/reference/floats.md has the rules.
#pragma once

#include "functions/column.hpp"
#include "functions/pair.hpp"

namespace everyn {

/// Both results as bits that are equal if the results are, and the error between them.
struct Measurements {
  std::array<u64, Column::kSize> expected{};  ///< A wider reference is rounded first.
  std::array<u64, Column::kSize> actual{};
  std::array<double, Column::kSize> errors{};  ///< Only for a check with a tolerance. Never NaN.
};

/// The audit measures one value at a time, by other code than the vectors'.
enum class Method : std::uint8_t { fastest, plain };

/// Fills the first `count` places.
void measure(const FunctionPair& pair, Results expected, Results actual, std::size_t count,
             Method method, Measurements& measurements);

/// The first result, which is a float, with the digits that its own type has.
std::string unrounded_text(Results results);

/// The first result alone, as measure() would give it.
u64 comparable_bits(const FunctionPair& pair, Results results);

}  // namespace everyn
