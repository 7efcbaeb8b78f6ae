// An exact reference for the functions of <math.h>, from GNU MPFR. The library is loaded when it is
// first asked for, so neither everyn nor a user's program needs it to build or to start.
#pragma once

#include "functions/pair.hpp"

namespace everyn {

struct MpfrEntry;

/// Its functions throw BadInput.
class MpfrFunction {
 public:
  /// `typed` is a name such as "sin" or "sinf".
  explicit MpfrFunction(std::string_view typed);

  /// How many results it has: two for sincos.
  [[nodiscard]] std::size_t results() const;

  /// As the reference for a candidate that has such a result.
  [[nodiscard]] LoadedFunction load(const std::vector<detail::Type>& domain, detail::Type candidate,
                                    std::size_t result = 0) const;

  [[nodiscard]] Judged judged() const;

 private:
  const MpfrEntry* entry_;
};

}  // namespace everyn
