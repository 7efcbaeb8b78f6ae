// A game declares each parameter where it reads it, so `list` and the parser cannot drift apart.
#pragma once

#include <string>
#include <vector>

#include "inputs/job.hpp"

namespace everyn::games {

struct ParameterHelp {
  std::string name;
  std::string value;
  std::string meaning;
  Range allowed;
};

/// The readers throw BadInput.
class ParameterReader {
 public:
  ParameterReader(std::string game, Parameters typed)
      : game_(std::move(game)), typed_(std::move(typed)) {}

  u64 number(const std::string& name, u64 otherwise, Range allowed, const std::string& meaning);
  bool flag(const std::string& name, const std::string& meaning) {
    return number(name, 0, {0, 1}, meaning) == 1;
  }

  /// A list such as "2,512", as an ascending set.
  std::vector<u64> numbers(const std::string& name, const std::string& otherwise, Range allowed,
                           std::size_t most, const std::string& meaning);

  /// Refuses a parameter that was typed and never read.
  void finish() const;

  [[nodiscard]] const std::string& game() const { return game_; }
  [[nodiscard]] const std::vector<ParameterHelp>& help() const { return read_; }
  [[nodiscard]] Parameters resolved() const;

 private:
  std::string game_;
  Parameters typed_;
  std::vector<ParameterHelp> read_;
};

}  // namespace everyn::games
