#include "source_proofs/same_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "text/text.hpp"

namespace everyn::source_proofs {
namespace {

using Tokens = std::vector<std::string_view>;

constexpr std::string_view kConditionals = "if ifdef ifndef elif elifdef elifndef else endif";
constexpr std::string_view kCompilersOwn =
    "__GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__ __GNUG__ __GNUC_PREREQ __GXX_ABI_VERSION "
    "__VERSION__ __clang__ __clang_major__ __clang_minor__ __clang_patchlevel__ __clang_version__ "
    "__glibc_clang_prereq __OPTIMIZE__ __OPTIMIZE_SIZE__ __NO_INLINE__ __has_attribute "
    "__has_builtin __has_cpp_attribute __has_feature __builtin_constant_p __PRETTY_FUNCTION__ "
    "__builtin_FUNCTION";
constexpr std::string_view kAttributes =
    "access alias aligned alloc_align alloc_size always_inline artificial assume_aligned cleanup "
    "cold const constructor deprecated destructor fallthrough flatten format format_arg gnu "
    "gnu_inline hot leaf likely malloc may_alias maybe_unused mode no_unique_address noclone "
    "nodiscard noinline noipa nonnull nonstring noreturn nothrow optimize packed pure "
    "returns_nonnull sentinel target unlikely unused used vector_size visibility "
    "warn_unused_result weak";
constexpr std::string_view kPragmas =
    "comment diagnostic endregion ivdep loop mark message nounroll once optimize pack poison "
    "pop_macro pop_options push_macro push_options region target unroll visibility warning";
constexpr std::string_view kOptimisations =
    "0 1 2 3 O O0 O1 O2 O3 Ofast Og Os fast fast-math inline inline-functions no-stack-protector "
    "omit-frame-pointer tree-vectorize unroll-all-loops unroll-loops";

bool is_among(std::string_view word, std::string_view list) {
  return std::ranges::count(split(list, ' '), word) > 0;
}

std::string_view directive_of(std::string_view line) {
  const Tokens tokens = tokens_of(line);
  return tokens.size() > 1 && tokens[0] == "#" ? tokens[1] : "";
}

// Conditionals cut a file into stretches, each of which is kept or dropped as a whole. Compilers
// expand system macros and lay out lines differently, so only the kept stretches are compared.
// Each is given as the line of the conditional before it, or as line 0.
std::vector<UserLine> kept_stretches(const UserLines& lines) {
  std::map<std::string, std::vector<std::size_t>> starts;
  for (const auto& [file, written] : lines.written) {
    starts[file].push_back(0);
    for (std::size_t i = 0; i < written.size(); ++i) {
      if (is_among(directive_of(written[i]), kConditionals)) starts[file].push_back(i + 1);
    }
  }
  std::vector<UserLine> stretches;
  for (const UserLine& line : lines.kept) {
    if (directive_of(line.text) == "pragma" && line.text.find(" diagnostic ") != std::string::npos)
      continue;
    const std::size_t start = *std::prev(std::ranges::upper_bound(starts[line.file], line.number));
    if (stretches.empty() || stretches.back().file != line.file || stretches.back().number != start)
      stretches.push_back({line.file, start, ""});
  }
  return stretches;
}

// A line that is written, with the lines that continue it.
std::vector<UserLine> written_lines(const UserLines& lines) {
  std::vector<UserLine> all;
  for (const auto& [file, written] : lines.written) {
    for (std::size_t i = 0; i < written.size(); ++i) {
      if (i > 0 && trimmed(written[i - 1]).ends_with('\\')) {
        all.back().text += written[i];
      } else {
        all.push_back({file, i + 1, written[i]});
      }
    }
  }
  return all;
}

// These pragmas change GCC's own macros as it compiles, but not under -E.
bool sets_options(const UserLine& line) {
  const Tokens tokens = tokens_of(line.text);
  return tokens.size() > 3 && tokens[1] == "pragma" && is_among(tokens[3], "optimize target");
}

std::optional<std::string> differing_conditional(const UserLines& by_clang,
                                                 const toolchain::Unit& unit,
                                                 const process::ScratchFolder& scratch) {
  const auto own = user_lines(toolchain::own_compiler(unit.language), unit, {}, scratch);
  if (!own) return "your compiler does not show with -E which lines it keeps";
  const std::vector<UserLine> ours = kept_stretches(by_clang);
  const std::vector<UserLine> theirs = kept_stretches(*own);
  const auto [a, b] = std::ranges::mismatch(ours, theirs, {}, &UserLine::place, &UserLine::place);
  if (a == ours.end() && b == theirs.end()) return std::nullopt;
  const bool is_ours = b == theirs.end() || (a != ours.end() && a->number < b->number);
  return fmt::format("your compiler and clang keep different lines after the conditional at {}",
                     (is_ours ? a : b)->place());
}

// `arguments` starts after the word optimize.
bool only_optimises(std::span<const std::string_view> arguments) {
  for (std::string_view token : arguments) {
    if (token == ")") break;
    if (token == "(" || token == ",") continue;
    if (token.size() > 1 && token.starts_with('"')) token = token.substr(1, token.size() - 2);
    for (std::string_view option : split(token, ',')) {
      option = trimmed(option);
      if (option.starts_with('-')) option.remove_prefix(option.starts_with("-f") ? 2 : 1);
      if (!is_among(option, kOptimisations)) return false;
    }
  }
  return true;
}

// `tokens` starts with the name of an attribute or a pragma.
bool is_known(std::span<const std::string_view> tokens, std::string_view known) {
  std::string_view name = tokens.front();
  if (name.size() > 4 && name.starts_with("__") && name.ends_with("__"))
    name = name.substr(2, name.size() - 4);
  return is_among(name, known) && (name != "optimize" || only_optimises(tokens.subspan(1)));
}

// The place of the first unknown name in a list of attributes that starts at `i`, or 0.
std::size_t unknown_attribute(const Tokens& tokens, std::size_t i) {
  for (int depth = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "(" || tokens[i] == "[") ++depth;
    if ((tokens[i] == ")" || tokens[i] == "]") && --depth <= 0) break;
    if (depth == 2 && is_name_letter(tokens[i][0]) &&
        !is_known(std::span(tokens).subspan(i), kAttributes)) {
      return i;
    }
  }
  return 0;
}

}  // namespace

std::optional<std::string> compiler_test_in(const UserLines& by_clang, const toolchain::Unit& unit,
                                            const process::ScratchFolder& scratch) {
  const std::vector<UserLine> written = written_lines(by_clang);
  const auto is_conditional = [](const UserLine& line) {
    return is_among(directive_of(line.text), kConditionals);
  };
  const bool has_conditional = std::ranges::any_of(written, is_conditional);
  const bool has_options = std::ranges::any_of(by_clang.kept, sets_options);
  // A macro's arguments are all put on its first line, so -E does not show what is kept of them.
  std::ptrdiff_t open = 0;
  for (const UserLine& line : written) {
    const std::string_view directive = directive_of(line.text);
    if (directive == "line" || (!directive.empty() && directive[0] <= '9'))
      return not_modelled("#line", line);
    const Tokens tokens = tokens_of(line.text);
    if (directive.empty()) {
      open += std::ranges::count(tokens, "(");
      open -= std::min(open, std::ranges::count(tokens, ")"));
    }
    const bool tests = is_conditional(line);
    for (const std::string_view token : tokens) {
      if (!token.starts_with("__")) continue;
      if (!tests && is_among(token, kCompilersOwn))
        return not_modelled(fmt::format("the value of {}", token), line);
      if (tests && open > 0)
        return not_modelled(fmt::format("a test of {} within parentheses", token), line);
      if (tests && has_options && token != "__cplusplus")
        return not_modelled(fmt::format("a test of {} beside a pragma of options", token), line);
    }
  }
  return has_conditional ? differing_conditional(by_clang, unit, scratch) : std::nullopt;
}

std::optional<std::string> extension_in(const UserLines& by_clang) {
  for (const UserLine& line : by_clang.kept) {
    const Tokens own = tokens_of(line.text);
    if (directive_of(line.text) != "pragma" || own.size() <= 2) continue;
    const std::size_t name = own.size() > 3 && is_among(own[2], "GCC clang") ? 3 : 2;
    if (!is_known(std::span(own).subspan(name), kPragmas))
      return not_modelled(trimmed(line.text), line);
  }
  const TokenStream stream(by_clang);
  const Tokens& tokens = stream.tokens;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    // clang's sanitizer does not check the arithmetic of complex integers.
    const auto near = std::span(tokens).subspan(i - std::min<std::size_t>(i, 2));
    const auto is_real = [](std::string_view type) { return is_among(type, "float double"); };
    if (is_among(tokens[i], "_Complex __complex __complex__") &&
        std::ranges::none_of(near.first(std::min<std::size_t>(near.size(), 5)), is_real)) {
      return not_modelled("a complex integer", *stream.lines[i]);
    }
    // The compilers give an atomic structure different sizes.
    if (tokens[i] == "_Atomic") return not_modelled("an atomic type", *stream.lines[i]);
    const bool is_gnu = tokens[i] == "__attribute__" || tokens[i] == "__attribute";
    if (!is_gnu && !stream.has_at(i, {"[", "["})) continue;
    if (const std::size_t name = unknown_attribute(tokens, is_gnu ? i + 1 : i))
      return not_modelled(fmt::format("the attribute {}", tokens[name]), *stream.lines[name]);
  }
  return std::nullopt;
}

}  // namespace everyn::source_proofs
