#include "machine/block_order.hpp"

namespace everyn::machine {
namespace {

constexpr unsigned kPlaced = std::numeric_limits<unsigned>::max();

}  // namespace

BlockOrder::Rank BlockOrder::of(u64 address) {
  if (std::exchange(is_stale_, false)) analyse();
  return vertices_.at(address).rank;
}

// It also finds where the block runs into the start of another.
std::vector<u64> BlockOrder::successors(u64 address, Vertex& vertex) {
  const Block& block = lift_(address);
  std::vector<u64> found;
  for (const Step& step : block.steps) {
    if (step.kind == Step::Kind::branch) found.push_back(step.number);
    if (step.kind != Step::Kind::instruction || step.number == address ||
        !vertices_.contains(step.number))
      continue;
    vertex.rank.stop = step.number;
    found.push_back(step.number);
    return found;
  }
  if (const auto next = block.next()) found.push_back(*next);
  if (const auto seen = jumps_.find(block.end); seen != jumps_.end())
    found.insert(found.end(), seen->second.begin(), seen->second.end());
  return found;
}

void BlockOrder::analyse() {
  vertices_.clear();
  for (std::vector<u64> open{entry_}; !open.empty();) {
    const u64 address = open.back();
    open.pop_back();
    if (!vertices_.try_emplace(address).second) continue;
    // Its own jumps count even if it is cut short, since a state may have run all of it.
    const Block& block = lift_(address);
    std::ranges::copy(successors(address, vertices_[address]), std::back_inserter(open));
    if (const auto next = block.next()) open.push_back(*next);
  }
  for (auto& [address, vertex] : vertices_) {
    for (const u64 next : successors(address, vertex))
      vertex.successors.push_back(&vertices_.at(next));
  }
  visits_ = 0;
  next_position_ = kPlaced;
  std::vector<Vertex*> path;
  visit(vertices_.at(entry_), path);
}

// Tarjan's search for components. They are found last to first, so positions count down. The body
// of a loop is searched again without its head.
unsigned BlockOrder::visit(Vertex& vertex, std::vector<Vertex*>& path) {
  if (vertex.visit != 0) return vertex.visit;
  const unsigned own = vertex.visit = ++visits_;
  const std::size_t depth = path.size();
  path.push_back(&vertex);
  unsigned lowest = own;
  for (Vertex* next : vertex.successors) lowest = std::min(lowest, visit(*next, path));
  if (lowest != own) return lowest;
  for (Vertex* member : std::span(path).subspan(depth)) member->visit = 0;
  path.resize(depth);
  vertex.visit = kPlaced;
  vertex.rank.latch = --next_position_;
  for (Vertex* next : vertex.successors) visit(*next, path);
  vertex.rank.position = --next_position_;
  return kPlaced;
}

}  // namespace everyn::machine
