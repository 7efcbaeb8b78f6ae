#include "machine/state.hpp"

namespace everyn::machine {

// A trie of slots. Where it has no branch, memory is as the layout says that it was at first.
struct Tree {};

namespace {

struct Fork : Tree {
  std::array<std::shared_ptr<Tree>, 16> branches;
};

struct Leaf : Tree {
  explicit Leaf(Datum held) : datum(std::move(held)) {}

  Datum datum;
};

constexpr u64 kSlot = Layout::kSlotBytes;
constexpr u64 kPageSlots = Layout::kPageBytes / kSlot;

// The bits of an index that each tree takes, four at each fork.
constexpr unsigned kRegisterBits = 8;
constexpr unsigned kMemoryBits = 24;

const Datum* datum_in(const Tree* leaf) {
  return leaf == nullptr ? nullptr : &static_cast<const Leaf*>(leaf)->datum;
}

const Tree* branch_of(const Tree* fork, std::size_t i) {
  return fork == nullptr ? nullptr : static_cast<const Fork*>(fork)->branches[i % 16].get();
}

const Datum* find(const Tree* tree, unsigned bits, std::size_t index) {
  while (bits > 0) tree = branch_of(tree, index >> (bits -= 4));
  return datum_in(tree);
}

// It is copied if another state shares it.
Fork& own_fork(std::shared_ptr<Tree>& tree) {
  if (tree.use_count() != 1)
    tree =
        tree ? std::make_shared<Fork>(static_cast<const Fork&>(*tree)) : std::make_shared<Fork>();
  return static_cast<Fork&>(*tree);
}

std::shared_ptr<Tree>& own_leaf(std::shared_ptr<Tree>& root, unsigned bits, std::size_t index) {
  std::shared_ptr<Tree>* tree = &root;
  while (bits > 0) tree = &own_fork(*tree).branches[(index >> (bits -= 4)) % 16];
  return *tree;
}

using Trees = std::vector<const Tree*>;

// `result` starts as the first of the trees. `leaf` gets an index, and each tree's leaf there.
void combine_trees(std::shared_ptr<Tree>& result, const Trees& trees, unsigned bits,
                   std::size_t index, const std::function<Datum(std::size_t, const Trees&)>& leaf) {
  if (std::ranges::all_of(trees, [&](const Tree* tree) { return tree == trees.front(); })) return;
  if (bits == 0) {
    result = std::make_shared<Leaf>(leaf(index, trees));
    return;
  }
  Fork& own = own_fork(result);
  Trees branches(trees.size());
  for (std::size_t i = 0; i < own.branches.size(); ++i) {
    std::ranges::transform(trees, branches.begin(),
                           [&](const Tree* tree) { return branch_of(tree, i); });
    combine_trees(own.branches[i], branches, bits - 4, 16 * index + i, leaf);
  }
}

unsigned bits_in(u64 bytes) { return static_cast<unsigned>(8 * bytes); }

}  // namespace

std::size_t State::index_of(u64 address) const {
  const std::size_t index =
      layout_->page_number(address) * kPageSlots + address % Layout::kPageBytes / kSlot;
  if (index >> kMemoryBits != 0)
    throw NotModelled("the use of more than 128 MiB of memory is not modelled");
  return index;
}

Datum State::slot(u64 address) const {
  const Datum* const found = address < kRegisterBytes
                                 ? find(registers_.get(), kRegisterBits, address / kSlot)
                                 : find(memory_.get(), kMemoryBits, index_of(address));
  return found != nullptr ? *found : layout_->initial(address);
}

void State::set_slot(u64 address, std::optional<Datum> datum) {
  auto& leaf = address < kRegisterBytes ? own_leaf(registers_, kRegisterBits, address / kSlot)
                                        : own_leaf(memory_, kMemoryBits, index_of(address));
  if (!datum) {
    leaf.reset();
  } else if (leaf.use_count() == 1) {
    static_cast<Leaf&>(*leaf).datum = std::move(*datum);
  } else {
    leaf = std::make_shared<Leaf>(std::move(*datum));
  }
  if (address >= layout_->stack().first) lowest_stack_ = std::min(lowest_stack_, address);
}

Datum State::read(u64 address, unsigned bytes) const {
  const u64 offset = address % kSlot;
  const u64 here = std::min<u64>(bytes, kSlot - offset);
  Datum low = slot(address - offset);
  if (here < kSlot) low = extract(low, bits_in(offset), bits_in(here));
  return here == bytes ? low
                       : concat(read(address + here, bytes - static_cast<unsigned>(here)), low);
}

void State::write(u64 address, const Datum& datum) {
  if (datum.width() == 64 && address % kSlot == 0) {
    set_slot(address, datum);
    return;
  }
  for (unsigned done = 0; done < datum.width();) {
    const u64 start = address / kSlot * kSlot;
    const unsigned low = bits_in(address - start);
    const unsigned end = std::min(64U, low + datum.width() - done);
    Datum whole = extract(datum, done, end - low);
    if (end - low < 64) {
      const Datum old = slot(start);
      if (low > 0) whole = concat(whole, extract(old, 0, low));
      if (end < 64) whole = concat(extract(old, end, 64 - end), whole);
    }
    set_slot(start, std::move(whole));
    done += end - low;
    address = start + kSlot;
  }
}

void State::write(u64 address, const Datum& datum, const Word& inputs) {
  write(address, choose(simplified(inputs, guard), datum, read(address, datum.width() / 8)));
}

void State::forget(u64 first, u64 end) {
  for (u64 next = 0; first < end; first = next) {
    next = std::min(end, first / kSlot * kSlot + kSlot);
    if (next - first < kSlot) {
      write(first, Datum::unknown(bits_in(next - first)));
    } else if (first < kRegisterBytes ||
               find(memory_.get(), kMemoryBits, index_of(first)) != nullptr) {
      set_slot(first, std::nullopt);
    }
  }
}

void State::forget_stack_below(u64 address) {
  address = address / kSlot * kSlot;
  forget(lowest_stack_, address);
  lowest_stack_ = std::max(lowest_stack_, address);
}

State State::combined(std::span<const State* const> states, const Combine& combine) {
  State result = *states.front();
  Layout& layout = *result.layout_;
  Trees registers;
  Trees memories;
  for (const State* state : states) {
    registers.push_back(state->registers_.get());
    memories.push_back(state->memory_.get());
    result.lowest_stack_ = std::min(result.lowest_stack_, state->lowest_stack_);
  }
  std::vector<Datum> data;
  const auto at = [&](u64 address, const Trees& leaves) {
    data.clear();
    for (const Tree* leaf : leaves)
      data.push_back(leaf != nullptr ? *datum_in(leaf) : layout.initial(address));
    return combine(address, data);
  };
  combine_trees(result.registers_, registers, kRegisterBits, 0,
                [&](std::size_t index, const auto& leaves) { return at(index * kSlot, leaves); });
  combine_trees(
      result.memory_, memories, kMemoryBits, 0, [&](std::size_t index, const auto& leaves) {
        return at(layout.page_address(index / kPageSlots) + index % kPageSlots * kSlot, leaves);
      });
  return result;
}

State merged(std::vector<State> states) {
  if (states.size() == 1) return std::move(states.front());
  std::vector<const State*> all;
  std::vector<Word> guards;
  for (const State& state : states) {
    all.push_back(&state);
    guards.push_back(state.guard);
  }
  const auto partition = std::make_shared<const symbolic::Partition>(std::move(guards));
  State result = State::combined(all, [&](u64 /*address*/, std::span<const Datum> data) {
    if (data.size() == 2) return choose(partition->selectors[1], data[1], data[0]);
    Doubt doubt;
    for (const Datum& datum : data) doubt = doubt | datum.doubt;
    const auto selected = [&](Word Datum::* part) {
      std::vector<Word> words;
      for (const Datum& datum : data) words.push_back(datum.*part);
      return select(partition, std::move(words));
    };
    return Datum(selected(&Datum::value), selected(&Datum::undefined), selected(&Datum::drift),
                 doubt);
  });
  result.guard = partition->all;
  return result;
}

}  // namespace everyn::machine
