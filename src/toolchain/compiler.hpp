// The user's own compiler and flags. Everything that builds a user's code goes through here, so
// that a sweep, a proof and its replay all see the same text and the same flags.
#pragma once

#include "process/child.hpp"

namespace everyn::toolchain {

inline constexpr Seconds kMaxCompileTime{120};

enum class Language : std::uint8_t { c, cpp };

/// By the ending of its name.
std::optional<Language> language_of(const Path& file);

/// A translation unit: a file's text, and how the compiler is given it.
struct Unit {
  Path file;
  Language language = Language::c;
  std::string source{};
  std::string prelude{};   ///< What stands before the text. Only a fragment has one.
  std::string standard{};  ///< A flag such as -std=gnu++20, if the compiler's default does not do.

  /// `addition` comes after the user's last line, so it cannot change what those lines mean.
  [[nodiscard]] std::string text(std::string_view addition = "") const;

  /// -O2 and the standard, and then the user's own, which take precedence.
  [[nodiscard]] Words flags() const;
};

/// The words of CC or CXX.
Words own_compiler(Language language);

/// Those of LDFLAGS and LDLIBS.
Words own_link_flags();

/// Those, and then what everyn's additions need.
Words link_flags();

/// Runs `compiler` on `text`, with `inputs`, the unit's flags and `options`, in that order.
process::Captured compile(const Words& compiler, const Unit& unit, std::string_view text,
                          const Words& options, const process::ScratchFolder& scratch,
                          const Words& inputs = {});

/// Throws BadInput with what `tool` said of the file, and with `advice` if there is any.
[[noreturn]] void refuse(const Path& file, const std::string& tool, const process::Captured& result,
                         std::string_view advice = "");

/// The same for the user's compiler.
[[noreturn]] void refuse(const Unit& unit, const process::Captured& result);

/// A tool's message, printable line by line.
std::string printable_lines(std::string_view message);

}  // namespace everyn::toolchain
