// What everyn asks of everyn-prover, the one program that links LLVM, and what that answers. Each
// is a JSON document in a file. Both programs come from one build, so the format is private.
#pragma once

#include <string>
#include <vector>

#include "coverage/mismatch.hpp"
#include "inputs/axes.hpp"

namespace everyn::source_proofs {

inline constexpr int kMaxNodes = 4'000'000;

struct Function {
  std::string symbol;
  std::string title{};  ///< What its faults call it, where there are two functions.
  bool signed_result = false;
  std::size_t module = 0;  ///< Its place in Question::code.
};

enum class Subject : std::uint8_t {
  solution,  ///< One function gives the winner of the game N.
  program,   ///< main() is given one game for each parameter.
  pair,      ///< Two functions should agree.
};

struct Question {
  Subject subject = Subject::solution;
  std::vector<Function> functions{};
  Axes parameters{};  ///< Integers only.
  std::size_t max_listed = kDefaultListed;
  int max_nodes = kMaxNodes;
  bool as_smt = false;  ///< Do not answer it, but write it for a solver.

  // Files of LLVM bitcode.
  std::vector<std::string> code{};
  std::string library_model{};
};

struct FailingInput {
  std::vector<u64> keys{};
  MismatchKind kind = MismatchKind::wrong;
  std::string detail{};

  // Extended to 64 bits by their types. Only for a wrong answer.
  u64 expected = 0;
  u64 actual = 0;
  std::size_t game =
      0;  ///< Of a program's games, the one that is answered wrongly, or else the last.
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
  std::string obstacle{};  ///< If it is not decided: the construct and its line.
  bool too_large = false;  ///< The obstacle is the size of the diagrams.

  bool exact = true;  ///< Else the count of wrong answers is a lower bound.
  std::vector<Cause> causes{};
  std::vector<FailingInput> smallest{};
  std::vector<FailingRegion> regions{};  ///< Only for one game.
  bool takes_n_as_signed = false;

  std::string smt{};  ///< Its constants a0, a1, ... are the arguments' bits.
};

std::string to_text(const Question& question);
std::string to_text(const Answer& answer);

// These throw RunError.
Question question_from(std::string_view text);
Answer answer_from(std::string_view text);

}  // namespace everyn::source_proofs
