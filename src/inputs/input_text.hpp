// Stored numbers as people read them: in the claim's own types.
#pragma once

#include "inputs/job.hpp"

namespace everyn {

/// A stored value as a number of its format: "5", "-3", "1.5".
std::string value_text(u64 bits, ValueFormat format);

/// The same for a program to read: a float is in C's hexadecimal form, "-0x1.8p+0".
std::string exact_text(u64 bits, ValueFormat format);

/// Whether the functions see something other than N itself.
inline bool has_own_inputs(const ClaimInfo& claim) {
  return !claim.axes.empty() || claim.input_format != ValueFormat::number;
}

/// An input as the function saw it: "-5", "1.5 (0x1.8p+0)" or "(3, 4)".
std::string input_text(const Keys& keys, const ClaimInfo& claim);
inline std::string input_text(u64 n, const ClaimInfo& claim) {
  return input_text(keys_at(claim.axes, n), claim);
}

/// The same without hexadecimal, where room is short.
std::string short_input_text(u64 n, const ClaimInfo& claim);

/// The exact_text() of each argument.
std::vector<std::string> argument_texts(const Keys& keys, const ClaimInfo& claim);
inline std::vector<std::string> argument_texts(u64 n, const ClaimInfo& claim) {
  return argument_texts(keys_at(claim.axes, n), claim);
}

/// One end of a range: a typed input, or a plain N such as "2^32".
std::string input_bound_text(u64 n, const ClaimInfo& claim);

/// A range of inputs. Where N is the bits of a float, it also says which floats those are.
std::string inputs_range_text(Range range, const ClaimInfo& claim);

/// The values of one argument.
inline std::string axis_text(const Axis& axis) {
  return inputs_range_text(axis.keys, {.axes = {axis}});
}

/// "0.5 ULP" or "0.001 relative", to `digits` significant digits, or exactly if that is 0.
std::string error_text(double error, ErrorUnit unit, int digits = 0);

}  // namespace everyn
