// A game of the catalog, with its parameters read.
#pragma once

#include <memory>
#include <mutex>
#include <variant>

#include "claim/checker.hpp"
#include "claim/user_formula.hpp"
#include "games/engine/table.hpp"

namespace everyn::games {

// The rules that are written over a generic word, so that a proof can run them on symbolic bits.
struct SymbolicSubtraction {
  std::vector<u64> amounts;
};
struct SymbolicPassGame {
  u64 k = 0;
};
struct SymbolicPowerGame {};
using SymbolicRules = std::variant<SymbolicSubtraction, SymbolicPassGame, SymbolicPowerGame>;

class Game {
 public:
  virtual ~Game() = default;

  /// Its domain, totals and what a range settles. The catalog adds the name and parameters.
  [[nodiscard]] virtual ClaimInfo info() const = 0;
  [[nodiscard]] virtual Box box() const { return {}; }

  /// How many values a sweep with no bounds takes, if the usual 2^32 would take too long.
  [[nodiscard]] virtual std::optional<Count> default_count() const { return std::nullopt; }

  /// Does what a sweep needs done once. Throws BadInput if there is nothing to check.
  virtual void prepare(const UserFormula* /*user_formula*/) {}

  /// `user_formula` is null for the built-in closed form.
  [[nodiscard]] virtual std::unique_ptr<Checker> checker(const UserFormula* user_formula) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Checker> auditor(const UserFormula* user_formula) const {
    return checker(user_formula);
  }

  [[nodiscard]] virtual Table solve(const TableRequest& request) const = 0;

  // A game that has either of the next two can be proved.

  [[nodiscard]] virtual std::optional<SymbolicRules> symbolic_rules() const { return std::nullopt; }

  /// The built-in check at N gives what it gives at fold(N), if the game has such a cycle. Its
  /// numbers are known only after prepare().
  [[nodiscard]] virtual std::optional<Cycle> check_cycle() const { return std::nullopt; }

  /// The true value, where it is cheap: by default, in the corner of the box near zero.
  [[nodiscard]] virtual std::optional<u64> solved(u64 n) const;

  /// Counts a position at which the formula's value is not what the rules give.
  void add_inconsistent(Findings& findings, u64 n, u64 expected, u64 actual,
                        const char* detail = "") const;

 private:
  mutable std::once_flag corner_once_;
  mutable std::optional<Table> corner_;
};

/// One line of the catalog.
struct GameEntry {
  std::string_view name;
  std::string_view summary;
  std::string_view rules;   ///< In full sentences, with the value that is checked.
  std::string_view source;  ///< Of the rules.
  std::unique_ptr<Game> (*make)(ParameterReader& parameters);
  std::string_view family{};  ///< The catalog fills it in.
};

#define FAMILY(title)
#define GAME(name) GameEntry name();
#include "games/games.def"
#undef GAME
#undef FAMILY

template <class Made>
std::unique_ptr<Game> make_game(ParameterReader& parameters) {
  return std::make_unique<Made>(parameters);
}

/// A formula's value for one heap, which it may call n or a.
inline u64 formula_at(const UserFormula& user_formula, u64 n) {
  return user_formula.value(std::array{n, n});
}

/// A formula's value for a position, which it sees as n and as the heaps a, b, c and so on.
inline u64 formula_at(const UserFormula& user_formula, u64 n, const Heaps& position) {
  std::array<u64, kMaxHeaps + 1> variables{n};
  std::ranges::copy(position, variables.begin() + 1);
  return user_formula.value(variables);
}

/// Tells a report which position a failing N stands for. `text` says the same to people.
Annotation position_annotation(std::span<const u64> numbers, std::string text);

/// "(1, 2, 3)".
std::string tuple_text(std::span<const u64> numbers);

/// Throws BadInput. `which` is the game and those of its parameters that have no closed form.
[[noreturn]] void refuse_without_closed_form(std::string_view which);

}  // namespace everyn::games
