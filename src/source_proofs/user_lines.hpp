// The user's own lines, as a preprocessor leaves them and as they were written. System headers are
// left out, as each compiler has its own.
#pragma once

#include <map>
#include <optional>

#include "toolchain/compiler.hpp"

namespace everyn::source_proofs {

struct UserLine {
  std::string file;
  std::size_t number = 0;
  std::string text;

  /// "solution.c:5"
  [[nodiscard]] std::string place() const;
};

struct UserLines {
  std::vector<UserLine> kept;  ///< In order, with macros expanded, and with the directives obeyed.

  /// Each file's lines as written, with blanks for comments and for the contents of literals.
  std::map<std::string, std::vector<std::string>> written;
};

/// What `compiler` makes of the unit with -E and `options`. Nothing if that fails.
std::optional<UserLines> user_lines(const Words& compiler, const toolchain::Unit& unit,
                                    const Words& options, const process::ScratchFolder& scratch);

inline bool is_name_letter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Names and numbers, whole literals, and each other character that is no space.
std::vector<std::string_view> tokens_of(std::string_view code);

/// The kept lines without their directives, as one run of tokens. It points into those lines.
struct TokenStream {
  explicit TokenStream(const UserLines& user_lines);

  [[nodiscard]] bool has_at(std::size_t i, std::initializer_list<std::string_view> wanted) const;

  std::vector<std::string_view> tokens;
  std::vector<const UserLine*> lines;  ///< One for each token.
};

/// "a complex integer at solution.c:5 is not modelled"
std::string not_modelled(std::string_view construct, const UserLine& line);

}  // namespace everyn::source_proofs
