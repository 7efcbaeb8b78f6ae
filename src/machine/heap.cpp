#include "machine/heap.hpp"

#include <bit>

#include "machine/memory.hpp"

namespace everyn::machine {
namespace {

using Kind = Region::Kind;

constexpr u64 kLargestBlock = u64{1} << 28U;
constexpr u64 kUsualAlignment = 16;

// For a term, only what it is compared with is known.
u64 greatest(const Word& size, Word inputs) {
  if (size.is_constant() || size.is_term())
    return size.is_constant() ? size.low_number() : kLargestBlock;
  u64 most = 0;
  for (unsigned i = size.width(); i-- > 0;) {
    const Word ones = inputs & extract(size, i, 1);
    if (!ever(ones)) continue;
    inputs = ones;
    most |= u64{1} << i;
  }
  return most;
}

class Heap {
 public:
  Heap(Process& process, State& state) : process_(process), state_(state) {}

  Word number(std::size_t place) {
    return process_.number(state_, Machine::argument(state_, place));
  }

  Datum allocate(Kind kind, const Word& asked, const Word& alignment = Word(kUsualAlignment),
                 bool zeroed = false) {
    process_.refuse(state_, Word(kLargestBlock) < asked, "a block of more than 256 MiB");
    if (!alignment.is_constant() || !std::has_single_bit(alignment.low_number()) ||
        alignment.number() > kLargestBlock)
      process_.refuse(state_, state_.guard, "this alignment of a block");
    if (!ever(state_.guard)) return {64, 0};
    const Word size = constant_if_fixed(asked, state_.guard);
    const Region& block =
        process_.layout.allocate(kind, size, greatest(size, state_.guard),
                                 std::max(alignment.low_number(), kUsualAlignment), zeroed);
    state_.write(block.life(), Datum(64, 1));
    return process_.layout.pointer(block.first);
  }

  Datum allocate_zeroed() {
    const Word count = number(0);
    const Word each = number(1);
    process_.refuse(state_, (Word(kLargestBlock) < count) | (Word(kLargestBlock) < each),
                    "a block of more than 256 MiB");
    return allocate(Kind::from_malloc, count * each, Word(kUsualAlignment), true);
  }

  // Gives the blocks that are freed, with the inputs that free each.
  std::vector<Case> release(Kind kind, const std::optional<Word>& size = {}) {
    const Datum pointer = Machine::argument(state_, 0);
    std::vector<Case> freed = process_.cases(state_, process_.defined(state_, pointer));
    std::erase_if(freed, [&](const Case& one) { return one.value == 0 || !is_block(one); });
    for (const auto& [address, inputs] : freed) {
      const Region& block = *process_.layout.region_at(address);
      process_.misuse(state_, inputs & ~is_alive(process_, state_, block, inputs),
                      "a block is freed twice");
      if (process_.is_checked && block.kind != kind)
        process_.misuse(state_, inputs, "a free or delete that does not fit the allocation");
      if (process_.is_checked && size)
        process_.misuse(state_, inputs & (*size != block.size),
                        "a delete of another type than was made");
      state_.write(block.life(), Datum(64, 0),
                   freed.size() == 1 && pointer.value.is_constant() ? Word::truth(true) : inputs);
    }
    return freed;
  }

  // It always moves. Code that asks whether it did compares a freed address, which is undefined.
  Datum reallocate() {
    const Word size = number(1);
    process_.refuse(state_, ~any(size), "realloc to a size of 0");
    const std::vector<Case> old = release(Kind::from_malloc);
    Datum fresh = allocate(Kind::from_malloc, size);
    if (!ever(state_.guard)) return fresh;
    const Region& block = *process_.layout.region_at(fresh.value.low_number());
    for (const auto& [address, inputs] : old) {
      const Region& from = *process_.layout.region_at(address);
      for (u64 i = 0; i < std::min(from.end - from.first, block.end - block.first);
           i += Layout::kSlotBytes) {
        const Datum slot = state_.read(address + i);
        // Only the slots of a block from calloc have a value past its end.
        const Word past = shift_left(
            Word(kMaxU64), choose(Word(i) < from.size, (from.size - Word(i)) * Word(8), Word(0)));
        state_.write(block.first + i, from.is_zeroed ? slot.blurred(past, {}) : slot, inputs);
      }
    }
    return fresh;
  }

 private:
  bool is_block(const Case& one) {
    const Region* const region = process_.layout.region_at(one.value);
    if (region != nullptr && region->is_heap() && region->first == one.value) return true;
    const Mapping* const mapping = process_.image.mapping_at(one.value);
    if (mapping != nullptr && mapping->file == "[heap]") {
      process_.refuse(state_, one.inputs, "freeing what a library's constructor has allocated");
    } else {
      process_.misuse(state_, one.inputs, "a free of what was not allocated");
    }
    return false;
  }

  Process& process_;
  State& state_;
};

using Routine = std::function<Datum(Heap&)>;

// The mangled names of new and delete go on with the types of their parameters.
Routine operator_named(std::string_view name) {
  const bool is_aligned = name.find("align_val_t") != std::string_view::npos;
  if (name.starts_with("_Znwm") || name.starts_with("_Znam")) {
    return [=](Heap& heap) {
      return heap.allocate(name[3] == 'w' ? Kind::from_new : Kind::from_new_array, heap.number(0),
                           is_aligned ? heap.number(1) : Word(kUsualAlignment));
    };
  }
  if (!name.starts_with("_ZdlPv") && !name.starts_with("_ZdaPv")) return nullptr;
  return [=](Heap& heap) {
    heap.release(name[3] == 'l' ? Kind::from_new : Kind::from_new_array,
                 name.substr(6).starts_with('m') ? std::optional{heap.number(1)} : std::nullopt);
    return Datum::unknown(64);
  };
}

Routine routine_named(std::string_view name) {
  if (name == "malloc")
    return [](Heap& heap) { return heap.allocate(Kind::from_malloc, heap.number(0)); };
  if (name == "calloc") return &Heap::allocate_zeroed;
  if (name == "realloc") return &Heap::reallocate;
  if (name == "aligned_alloc" || name == "memalign")
    return
        [](Heap& heap) { return heap.allocate(Kind::from_malloc, heap.number(1), heap.number(0)); };
  if (name != "free") return operator_named(name);
  return [](Heap& heap) {
    heap.release(Kind::from_malloc);
    return Datum::unknown(64);
  };
}

}  // namespace

// The real operators call malloc, which may be the user's own. So they are replaced only to see
// that each delete fits its new.
void hook_heap(Machine& machine) {
  Process& process = machine.process;
  machine.hook(
      [&](std::string_view name) -> Machine::Hook {
        if (name == "posix_memalign") {
          return [&process](State& state) {
            Heap heap(process, state);
            store(process, state, Machine::argument(state, 0),
                  heap.allocate(Kind::from_malloc, heap.number(2), heap.number(1)));
            return Datum(64, 0);
          };
        }
        const Routine routine = routine_named(name);
        if (!routine || (name.starts_with("_Z") && !process.is_checked)) return nullptr;
        return [&process, routine](State& state) {
          Heap heap(process, state);
          return routine(heap);
        };
      },
      true);
}

}  // namespace everyn::machine
