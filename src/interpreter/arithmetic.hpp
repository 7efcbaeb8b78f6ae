// What LLVM's instructions and intrinsics on integers and pointers mean. Where LLVM leaves a result
// undefined, the inputs fail.
#pragma once

#include "interpreter/datum.hpp"
#include "interpreter/ir.hpp"

namespace everyn::interpreter {

/// From `add` to `xor`, without those on floats.
Datum binary(LLVMOpcode opcode, const Datum& a, const Datum& b, Flow& flow);

/// Fails the inputs whose count is no shift of a word of that width.
void require_shift(const Datum& count, unsigned width, Flow& flow);

/// The least number has no negative, so it fails.
Datum checked_negation(const Datum& a, Flow& flow);

/// Pointers into different objects are unequal. They have an order only with `may_order_objects`.
Datum comparison(LLVMIntPredicate predicate, const Datum& a, const Datum& b, bool may_order_objects,
                 Flow& flow);

/// `name` is as in "ctpop" or "sadd.with.overflow". Nothing if it is no such intrinsic.
std::optional<Datum> integer_intrinsic(std::string_view name, const std::vector<Datum>& arguments,
                                       Flow& flow);

/// What clang's sanitizer check of that number guards against.
std::string_view trap_text(u64 check);

}  // namespace everyn::interpreter
