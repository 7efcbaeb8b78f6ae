// What the tests of the catalog share.
#pragma once

#include "support/support.hpp"

namespace everyn::test {

/// `open_size` is for a game that has no box.
inline games::Table solved(const std::string& name, const Parameters& typed, u64 open_size = 0) {
  games::ParameterReader parameters(name, typed);
  const auto game = cli::require_game(name).make(parameters);
  return game->solve({.size = game->box().size != 0 ? game->box().size : open_size, .threads = 2});
}

inline u64 value_in(const games::Table& table, const games::Heaps& position) {
  return table.at(table.box.number(position));
}

}  // namespace everyn::test
