// The order in which a function's blocks run: Bourdoncle's weak topological order. A block waits
// for all that can reach it, and a loop's next round for the end of this one, so that states merge
// as early as they can. Only speed depends on it.
#pragma once

#include <set>

#include "machine/lifter.hpp"

namespace everyn::machine {

class BlockOrder {
 public:
  using Lift = std::function<const Block&(u64)>;

  struct Rank {
    unsigned position = 0;
    unsigned latch = 0;  ///< If it heads a loop, the position that follows the loop's body.
    u64 stop = 0;        ///< Where another block starts inside it, if one does.
  };

  BlockOrder(u64 entry, Lift lift) : entry_(entry), lift_(std::move(lift)) {}

  /// Notes a jump that only running the block shows.
  void add_jump(const Block& from, u64 to) { is_stale_ |= jumps_[from.end].insert(to).second; }

  /// For a block that jumps lead to from the entry.
  Rank of(u64 address);

 private:
  struct Vertex {
    Rank rank{};
    std::vector<Vertex*> successors{};
    unsigned visit = 0;
  };

  void analyse();
  std::vector<u64> successors(u64 address, Vertex& vertex);
  unsigned visit(Vertex& vertex, std::vector<Vertex*>& path);

  u64 entry_;
  Lift lift_;
  std::map<u64, std::set<u64>> jumps_;
  std::unordered_map<u64, Vertex> vertices_;
  bool is_stale_ = true;
  unsigned visits_ = 0;
  unsigned next_position_ = 0;
};

}  // namespace everyn::machine
