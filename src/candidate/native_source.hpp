// A user's C or C++ file, and the user's own compiler. Everything that builds such a file goes
// through here, so that a sweep, a proof and its replay all see the same text and the same flags.
#pragma once

#include <string>
#include <vector>

#include "process/child.hpp"

namespace everyn::candidate {

using Words = std::vector<std::string>;

Words operator+(Words left, const Words& right);

enum class Language : std::uint8_t { c, cpp };

/// By the ending of its name.
std::optional<Language> language_of(const Path& file);

/// The file as a compiler is given it.
struct Unit {
  Path file;
  Language language = Language::c;
  Words flags{};
  std::string prelude{};  ///< What stands before the user's text.
  std::string source{};

  [[nodiscard]] std::string text() const;

  /// The same with any main() renamed, and with `addition` after it.
  [[nodiscard]] std::string text_with(std::string_view addition) const;
};

/// The ways to read a file, to be tried in order. A bare function relies on what the puzzle's
/// template had included.
std::vector<Unit> readings_of(const Path& file, Language language, const std::string& source);

/// The words of CC or CXX, and of CFLAGS or CXXFLAGS.
Words own_compiler(Language language);
Words own_flags(Language language);

/// Runs `compiler` on `text` with the unit's flags, and then `options`.
process::Captured compile(const Words& compiler, const Unit& unit, std::string_view text,
                          const Words& options, const process::ScratchFolder& scratch);

/// Throws BadInput with what the user's compiler said.
[[noreturn]] void refuse_unit(const Unit& unit, const process::Captured& result);

/// The parameters in the first declaration of a function in preprocessed code, each as its text.
std::optional<std::vector<std::string>> declared_parameters(std::string_view code,
                                                            std::string_view function);

bool is_name_letter(char c);

}  // namespace everyn::candidate
