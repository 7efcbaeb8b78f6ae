// What everyn asks of everyn-prover, the one program that links libVEX, and what that answers. Each
// is a JSON document in a file. Both programs come from one build, so the format is private.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "coverage/mismatch.hpp"
#include "inputs/axes.hpp"
#include "symbolic/too_hard.hpp"
#include "toolchain/mailbox.hpp"

namespace everyn::code_proofs {

/// One key for each argument of a function, or each game of a program.
using Input = std::vector<u64>;

/// For the arguments of a function.
inline Keys keys_of(const Input& input) {
  Keys keys{};
  std::ranges::copy(input, keys.begin());
  return keys;
}

struct Build {
  std::string executable;
  std::map<std::string, std::string> environment{};
  toolchain::Mailbox mailbox{};  ///< Unless it is a program.
  std::string title{};           ///< What its faults call it, where there are two functions.
  bool opens_library = false;    ///< Its constructors call dlopen, and so must really run.
  bool is_checked = false;       ///< It has sanitizers, and only its undefined behaviour counts.
  bool is_condition =
      false;  ///< It comes first, and the others get only the inputs where it is not 0.
};

enum class Subject : std::uint8_t {
  solution,  ///< One function gives the winner of the game N.
  program,   ///< main() is given one game; or, with more parameters, a count and so many games.
  pair,      ///< Two functions should agree.
};

/// The diagrams of exactly so many games take their bits in turns, and so can compare them.
inline constexpr std::size_t kFewGames = 3;

struct Question {
  Subject subject = Subject::solution;
  std::vector<Build> builds{};
  Axes parameters{};
  std::size_t max_listed = kDefaultListed;
  int max_nodes = symbolic::kMaxNodes;
  bool as_smt = false;  ///< Do not answer it, but write it for a solver.
};

/// How the detail of such a crash starts. Only running the build shows whether it is caught.
inline constexpr std::string_view kThrown = "an exception";

struct FailingInput {
  Input keys{};
  MismatchKind kind = MismatchKind::wrong;
  std::string detail{};

  // Extended to 64 bits by their types. Only for a wrong answer.
  u64 expected = 0;
  u64 actual = 0;

  /// Of a program's games, the one that is answered wrongly, or else the last.
  std::size_t game = 0;

  /// Whether the real build must show it. Undefined behaviour need not, and a hang takes too long.
  bool can_be_run = true;
};

/// The inputs that fail in one way at one line. Counts are decimal, as they may pass 2^128.
struct Cause {
  std::string what{};
  std::string file{};
  unsigned line = 0;
  std::string count{};
  FailingInput first{};
};

struct FailingRegion {
  u64 last = 0;
  std::string count{};
  FailingInput first{};
};

/// An answer that nobody filled in decides nothing.
struct Answer {
  bool decided = false;
  std::string obstacle{};  ///< Why nothing is known of some inputs: the instruction and its line.
  bool too_large = false;  ///< The obstacle is the size of the diagrams.

  bool exact = true;  ///< Else the counts are lower bounds.
  std::vector<Cause> causes{};
  std::vector<FailingInput> smallest{};
  std::vector<FailingRegion> regions{};  ///< Only for one game.
  std::string excluded{};  ///< By the condition, if there is one and the count is known.
  bool reads_n_as_signed = false;

  /// For the real build: one input for each branch if it holds, and else one for each obstacle.
  std::vector<Input> to_run{};

  std::string smt{};                        ///< Its constants a0, a1, ... are the arguments' bits.
  std::vector<std::string> smt_of_paths{};  ///< Each asks for an input that takes some branch.

  [[nodiscard]] bool holds() const { return decided && causes.empty(); }
};

std::string to_text(const Question& question);
std::string to_text(const Answer& answer);

// These throw RunError.
Question question_from(std::string_view text);
Answer answer_from(std::string_view text);

}  // namespace everyn::code_proofs
