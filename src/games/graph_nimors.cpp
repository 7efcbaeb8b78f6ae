// Delete or contract an edge of a graph. The solver plays the whole graph and knows nothing of its
// blocks. The closed form splits it into blocks, and asks the solver only for those without a rule.
#include "games/engine/direct_game.hpp"
#include "games/engine/memo.hpp"
#include "games/engine/valuation.hpp"
#include "text/text.hpp"

namespace everyn::games {
namespace {

class GraphNimors final : public DirectGame {
 public:
  explicit GraphNimors(ParameterReader& parameters)
      : vertices_(parameters.number("vertices", 6, {1, kMaxVertices}, "the number of vertices")),
        edge_count_(vertices_ * (vertices_ - 1) / 2),
        memo_(u64{1} << edge_count_, edge_count_) {}

  [[nodiscard]] Box box() const override { return {1, u64{1} << edge_count_}; }

 protected:
  [[nodiscard]] DirectShape shape() const override {
    return {.totals = {Grundy::kTotal, "closed_form_only_asks_solver"},
            .marked = Grundy::counts,
            .solver_bytes = memo_.bytes()};
  }

  [[nodiscard]] Played play(u64 n, const StopToken& stop) const override {
    const u64 value = by_the_rules(n, stop);
    return {
        value,
        {static_cast<u64>(Grundy::counts(value)), static_cast<u64>(is_one_block_without_rule(n))}};
  }

  [[nodiscard]] u64 closed_form(u64 n, const StopToken& stop) const override {
    u64 value = 0;
    Graph done = 0;
    for_each_edge(n, [&](u64 u, u64 v) {
      if ((done & edge(u, v)) != 0) return;
      const Block block = block_around(n, u, v);
      done |= block.edges;
      if (block.is_bridge_or_cycle()) {
        const u64 length = popcount(block.edges);
        value ^= length == 3 ? 2 : length % 2;
      } else {
        value ^= recalled(block.edges, stop);
      }
    });
    return value;
  }

  [[nodiscard]] std::optional<Annotation> describe(u64 n) const override {
    std::vector<std::string> edges;
    for_each_edge(n, [&](u64 u, u64 v) { edges.push_back(fmt::format("{}-{}", u, v)); });
    return Annotation{"edges", edges, true, n == 0 ? "no edges" : "edges " + joined(edges, " ")};
  }

 private:
  static constexpr u64 kMaxVertices = 7;
  using Graph = u64;     // a bit for each edge
  using Vertices = u64;  // a bit for each vertex

  struct Block {
    Vertices members = 0;
    Graph edges = 0;

    [[nodiscard]] bool is_bridge_or_cycle() const { return popcount(edges) <= popcount(members); }
  };

  static Graph edge(u64 u, u64 v) {
    const u64 high = std::max(u, v);
    return u == v ? 0 : u64{1} << (high * (high - 1) / 2 + std::min(u, v));
  }

  template <class Visit>
  void for_each_edge(Graph graph, Visit visit) const {
    for (u64 v = 1; v < vertices_; graph >>= v++) {
      for (u64 lower = graph & ((u64{1} << v) - 1); lower != 0; lower &= lower - 1)
        visit(ctz(lower), v);
    }
  }

  [[nodiscard]] u64 by_the_rules(Graph graph, const StopToken& stop) const {
    return Grundy().of([&](auto visit) {
      for_each_edge(graph, [&](u64 u, u64 v) {
        Graph contracted = 0;
        for_each_edge(graph,
                      [&](u64 x, u64 y) { contracted |= edge(x == v ? u : x, y == v ? u : y); });
        visit(recalled(graph ^ edge(u, v), stop));
        visit(recalled(contracted, stop));
      });
    });
  }

  [[nodiscard]] u64 recalled(Graph graph, const StopToken& stop) const {
    return memo_.recall(graph, stop, [&] { return by_the_rules(graph, stop); });
  }

  // On such a graph the closed form is the solver's own answer, so their agreement shows nothing.
  [[nodiscard]] bool is_one_block_without_rule(Graph graph) const {
    std::optional<Block> first;
    for_each_edge(graph, [&](u64 u, u64 v) {
      if (!first) first = block_around(graph, u, v);
    });
    return first && first->edges == graph && !first->is_bridge_or_cycle();
  }

  // Its members are the vertices that no other single vertex cuts off from the edge u-v.
  [[nodiscard]] Block block_around(Graph graph, u64 u, u64 v) const {
    std::array<Vertices, kMaxVertices> neighbours{};
    for_each_edge(graph, [&](u64 x, u64 y) {
      neighbours[x] |= u64{1} << y;
      neighbours[y] |= u64{1} << x;
    });
    Vertices members = kMaxU64;
    for (u64 cut = 0; cut < vertices_; ++cut) {
      Vertices reached = u64{1} << u | u64{1} << v | u64{1} << cut;
      for (Vertices left = u64{1} << cut; left != reached;) {
        const u64 next = ctz(reached ^ left);
        left |= u64{1} << next;
        reached |= neighbours[next];
      }
      members &= reached;
    }
    Graph edges = 0;
    for_each_edge(graph,
                  [&](u64 x, u64 y) { edges |= (members >> x & members >> y & 1U) * edge(x, y); });
    return {members, edges};
  }

  u64 vertices_;
  u64 edge_count_;
  Memo memo_;
};

}  // namespace

GameEntry graph_nimors() {
  return {"graph-nimors", "Delete or contract an edge; G adds up over the blocks",
          "From the lowest, the bits of N are the edges 0-1, 0-2, 1-2, 0-3 and so on of a simple "
          "graph. A move deletes an edge, or contracts one and merges parallel edges. The value is "
          "G. The closed form is the XOR over the graph's blocks: a bridge is 1, a triangle 2, and "
          "a longer cycle its length modulo 2. Any other block has its own G, from the solver, so "
          "the claim says nothing of a graph that is one such block. The total "
          "closed_form_only_asks_solver counts those graphs.",
          "arXiv 1604.04072", make_game<GraphNimors>};
}

}  // namespace everyn::games
