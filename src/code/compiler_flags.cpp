#include "code/compiler_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/text.hpp"

namespace everyn::code {
namespace {

// What follows -f or -fno-. One that ends in * may go on.
constexpr std::string_view kKnownFeatures =
    "PIC PIE asynchronous-unwind-tables builtin* cf-protection* common data-sections "
    "debug-prefix-map=* diagnostics-* exceptions fast-math fat-lto-objects max-errors=* "
    "message-length=* file-prefix-map=* finite-math-only "
    "fp-contract=* function-sections inline inline-functions lto* math-errno omit-frame-pointer "
    "openmp openmp-simd pack-struct* permissive pic pie plt rounding-math rtti sanitize* "
    "semantic-interposition short-enums signed-char stack-clash-protection stack-protector* "
    "strict-aliasing strict-overflow trapping-math trapv tree-vectorize unroll-loops unsigned-char "
    "visibility* wrapv";

bool is_known_feature(std::string_view feature) {
  if (feature.starts_with("no-")) feature.remove_prefix(3);
  return std::ranges::any_of(split(kKnownFeatures, ' '), [&](std::string_view known) {
    return known.ends_with('*') ? feature.starts_with(known.substr(0, known.size() - 1))
                                : feature == known;
  });
}

}  // namespace

candidate::Words flags_in_compiler(candidate::Language language) {
  const candidate::Words words = candidate::own_compiler(language);
  return {std::ranges::find_if(words, [](const std::string& word) { return word[0] == '-'; }),
          words.end()};
}

std::optional<std::string> unknown_flag_in(const candidate::Words& flags) {
  for (const std::string_view flag : flags) {
    // These bring further flags with them, unseen.
    const bool hides_others =
        flag.starts_with('@') || flag.starts_with("-specs") || flag.starts_with("--specs");
    if (hides_others || (flag.starts_with("-f") && !is_known_feature(flag.substr(2))))
      return fmt::format("the flag {} is not known to mean the same to clang", quote(flag));
  }
  return std::nullopt;
}

}  // namespace everyn::code
