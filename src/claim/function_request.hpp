// What a command can ask of a check of two functions, beyond what the check itself says.
#pragma once

#include "base/errors.hpp"
#include "inputs/floats.hpp"
#include "inputs/job.hpp"
#include "text/text.hpp"

namespace everyn {

/// What is compared beside the results.
struct Also {
  bool nans = false;
  bool flags = false;
  bool error_number = false;

  /// Reads a list such as "nans,flags". Throws BadInput.
  static Also parse(std::string_view list) {
    Words names = words_of(list, ", ");
    const Also also{std::erase(names, "nans") > 0, std::erase(names, "flags") > 0,
                    std::erase(names, "errno") > 0};
    if (!names.empty() || !also.any())
      throw BadInput("--also {}: choose from nans, flags and errno", quote(list));
    return also;
  }

  [[nodiscard]] std::string text() const {
    Words names;
    if (nans) names.emplace_back("nans");
    if (flags) names.emplace_back("flags");
    if (error_number) names.emplace_back("errno");
    return joined(names, ",");
  }

  /// Whether each call must be watched.
  [[nodiscard]] bool effects() const { return flags || error_number; }
  [[nodiscard]] bool any() const { return nans || effects(); }
};

struct FunctionRequest {
  std::optional<Tolerance> tolerance{};
  std::vector<std::string> ranges{};  ///< As typed, because the types say how they are read.
  std::optional<Rounding> rounding{};
  std::optional<Also> also{};
};

}  // namespace everyn
