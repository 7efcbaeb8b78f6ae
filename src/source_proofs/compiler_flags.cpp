#include "source_proofs/compiler_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/text.hpp"

namespace everyn::source_proofs {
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

// These take the next word as their value. Any other word that is no option names a file to link.
constexpr std::string_view kWithValue =
    "-D -I -L -U -idirafter -imacros -include -iquote -isystem --param --sysroot -target";

// What may follow -Wl, and puts no other code in the place of the source's.
constexpr std::string_view kKnownToLinker =
    "-O* -z* --as-needed --no-as-needed --build-id* --gc-sections --sort-common -rpath* -s";

bool is_listed(std::string_view list, std::string_view word) {
  return std::ranges::any_of(split(list, ' '), [&](std::string_view known) {
    return known.ends_with('*') ? word.starts_with(known.substr(0, known.size() - 1))
                                : word == known;
  });
}

bool is_known_feature(std::string_view feature) {
  return is_listed(kKnownFeatures, feature.substr(feature.starts_with("no-") ? 3 : 0));
}

// Such code may replace a function, or a model of one, or set a variable before main().
bool adds_code(std::string_view flag) {
  if (!flag.starts_with("-Wl,")) {
    return !flag.starts_with('-') || (flag.starts_with("-l") && flag != "-lm") ||
           is_listed("-Xlinker -T* -B*", flag);
  }
  const auto words = split(flag.substr(4), ',');
  for (std::size_t i = 0; i < words.size();
       i += is_listed("-z -rpath -rpath-link", words[i]) ? 2U : 1U) {
    if (!is_listed(kKnownToLinker, words[i])) return true;
  }
  return false;
}

}  // namespace

Words flags_in_compiler(toolchain::Language language) {
  const Words words = toolchain::own_compiler(language);
  return {std::ranges::find_if(words, [](const std::string& word) { return word[0] == '-'; }),
          words.end()};
}

std::optional<std::string> unknown_flag_in(const Words& flags) {
  for (std::size_t i = 0; i < flags.size(); i += is_listed(kWithValue, flags[i]) ? 2U : 1U) {
    const std::string_view flag = flags[i];
    // These bring further flags with them, unseen.
    const bool hides_others = is_listed("@* -specs* --specs*", flag);
    if (!hides_others && adds_code(flag))
      return fmt::format("{} adds code that the proof cannot read", quote(flag));
    if (hides_others || (flag.starts_with("-f") && !is_known_feature(flag.substr(2))))
      return fmt::format("the flag {} is not known to mean the same to clang", quote(flag));
  }
  return std::nullopt;
}

}  // namespace everyn::source_proofs
