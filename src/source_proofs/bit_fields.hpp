// GCC and clang give some expressions on bit fields different types, and so different values.
#pragma once

#include "source_proofs/user_lines.hpp"

namespace everyn::source_proofs {

/// Such a use and its line, or nothing. `layouts` is what clang's -fdump-record-layouts prints.
std::optional<std::string> doubtful_bit_field_in(const UserLines& by_clang,
                                                 toolchain::Language language,
                                                 std::string_view layouts);

}  // namespace everyn::source_proofs
