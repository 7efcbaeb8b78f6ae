// Divides a column of values by one constant. With AVX2 and a divisor of up to 30 bits it takes
// four values at a time, which no compiler does by itself, because AVX2 has no 64-bit high product.
#pragma once

#include <span>

#include "base/types.hpp"

namespace everyn::formula {

/// `by` is not zero, and `out` has room for all values.
void divide_column(std::span<const u64> values, u64 by, u64* out);
void reduce_column(std::span<const u64> values, u64 by, u64* out);

}  // namespace everyn::formula
