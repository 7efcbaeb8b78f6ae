#include "machine/memory.hpp"

#include <bit>

#include "machine/registers.hpp"

namespace everyn::machine {
namespace {

constexpr u64 kRedZone = 128;
constexpr u64 kFrameMargin = 32;
constexpr u64 kOutOfScope = 0xF8;

// clang's sanitizer writes this into a frame's own margin before it returns.
constexpr u64 kRetiredFrame = 0x45E0360E;

constexpr std::string_view kOutOfBounds = "an access out of bounds";

class Access {
 public:
  Access(Process& process, State& state, unsigned bytes, bool is_store)
      : process_(process), state_(state), bytes_(bytes), is_store_(is_store) {}

  // The addresses that remain possible.
  std::vector<Case> resolve(const Datum& address) {
    process_.defined(state_, address);
    for (const auto& [drift, inputs] : process_.cases(state_, address.drift)) {
      const Region* const region = drift == 0 ? nullptr : process_.layout.region_with(drift);
      if (region == nullptr) {
        without_region_ = without_region_ | inputs;
        continue;
      }
      // One comparison settles a wild index, which has far too many values to go through.
      const u64 margin = region->is_heap() ? Region::kMargin : 0;
      const Word offset = address.value - Word(region->first - margin);
      const Word outside = Word(region->end - region->first + 2 * margin - bytes_) < offset;
      if (region->kind == Region::Kind::stack)
        process_.refuse(state_, inputs & outside & is_stack_full(), "a stack of more than 4 MiB");
      process_.misuse(state_, inputs & outside, kOutOfBounds);
    }
    std::vector<Case> cases = process_.cases(state_, address.value);
    std::erase_if(cases, [&](const Case& one) { return !is_mapped(one); });
    return cases;
  }

  // The bits that lie outside every object. Vector routines and optimisers may read them.
  Word strays(const Case& one) {
    const Region* const region = process_.layout.region_at(one.value);
    Word bytes(8 * bytes_, 0);
    if (region == nullptr) return bytes;
    if (region->is_heap()) {
      process_.misuse(state_, one.inputs & ~is_alive(process_, state_, *region, one.inputs),
                      "use of memory after it is freed");
      if (one.value < region->first ||
          !(region->size < Word(one.value + bytes_ - region->first)).is(0))
        bytes =
            by_byte(one.value, [&](u64 at) { return ~(Word(at - region->first) < region->size); });
    } else if (process_.is_checked) {
      bytes = poisoned(one, *region);
    }
    if (is_strict() && !bytes.is(0)) process_.misuse(state_, one.inputs & any(bytes), kOutOfBounds);
    return bytes;
  }

  [[nodiscard]] bool is_strict() const {
    return is_store_ || (process_.is_checked && !process_.in_library);
  }

 private:
  [[nodiscard]] Word is_stack_full() const {
    return state_.read(kRsp).value < Word(process_.layout.stack().first + Layout::kPageBytes);
  }

  template <class Test>
  [[nodiscard]] Word by_byte(u64 address, Test test) const {
    Word all = spread(test(address), 8);
    for (unsigned i = 1; i < bytes_; ++i) all = concat(spread(test(address + i), 8), all);
    return all;
  }

  // A shadow of 1 to 7 allows so many bytes, and a negative one none.
  Word poisoned(const Case& one, const Region& region) {
    const auto shadow_of = [&](u64 at) {
      return state_.read(at / 8 + Layout::kShadow.first, 1).value;
    };
    // GCC reads an empty argument from where it would lie, which is the margin of the caller's
    // frame.
    const Word above_frame = Word(one.value) - state_.read(kRbp).value - Word(16);
    if (!process_.in_library && (above_frame < Word(kFrameMargin)).is(1)) return {8 * bytes_, 0};
    const Word first = shadow_of(one.value);
    if (is_strict() && region.kind == Region::Kind::stack) {
      process_.misuse(state_, one.inputs & (Word(one.value + kRedZone) < state_.read(kRsp).value),
                      "use of a variable after its function has returned");
      process_.misuse(state_, one.inputs & (first == first.like(kOutOfScope)),
                      "use of a variable after its block");
    }
    if (first.is(0) && one.value % 8 + bytes_ <= 8) return {8 * bytes_, 0};
    return by_byte(one.value, [&](u64 at) {
      const Word shadow = shadow_of(at);
      return any(shadow) & (sign_of(shadow) | ~(shadow.like(at % 8) < shadow));
    });
  }

  bool is_mapped(const Case& one) {
    if (process_.is_checked && Layout::kShadow.contains(one.value)) return true;
    const Region* const region = process_.layout.region_at(one.value);
    if (region == nullptr) {
      process_.fail(state_, one.inputs, MismatchKind::crash,
                    one.value < Layout::kPageBytes ? "a null pointer" : "a wild pointer");
      return false;
    }
    if (region->drift != 0 && !process_.may_see_addresses())
      process_.refuse(state_, one.inputs & without_region_,
                      "an address that is made from a number");
    if (region->kind != Region::Kind::image) return true;
    return std::ranges::all_of(std::array{one.value, one.value + bytes_ - 1}, [&](u64 address) {
      const Mapping* const mapping = process_.image.mapping_at(address);
      if (mapping == nullptr || !mapping->readable) {
        process_.refuse(state_, one.inputs, "memory that cannot be read");
      } else if (is_store_ && !mapping->writable) {
        process_.fail(state_, one.inputs,
                      process_.is_checked ? MismatchKind::undefined : MismatchKind::crash,
                      "a write to a constant");
      } else {
        return true;
      }
      return false;
    });
  }

  Process& process_;
  State& state_;
  unsigned bytes_;
  bool is_store_;
  Word without_region_;
};

// The compiler poisons a variable when its block ends. It has no value when the block is next run.
void forget_what_is_poisoned(const Layout& layout, State& state, u64 shadow, const Word& bytes) {
  for (unsigned i = 0; i < bytes.width() / 8; ++i) {
    const u64 address = (shadow + i - Layout::kShadow.first) * 8;
    if (extract(bytes, 8 * i, 8).is(kOutOfScope) && layout.region_at(address) == &layout.stack())
      state.forget(address, address + 8);
  }
}

}  // namespace

Word is_alive(Process& process, State& state, const Region& block, const Word& inputs) {
  const Datum life = bit_of(state.read(block.life()), 0);
  if (life.undefined.is(0)) return life.value;
  return process.defined(state, choose(inputs, life, life.like(0)));
}

Datum pick(const Word& word, std::span<const Case> cases, std::span<const Datum> data) {
  if (cases.size() == 1) return data.front();
  const auto place =
      static_cast<unsigned>(std::bit_width(cases.front().value ^ cases.back().value)) - 1;
  const auto zeros = static_cast<std::size_t>(std::ranges::count_if(
      cases, [&](const Case& one) { return (one.value >> place & 1U) == 0; }));
  return choose(extract(word, place, 1), pick(word, cases.subspan(zeros), data.subspan(zeros)),
                pick(word, cases.first(zeros), data.first(zeros)));
}

Datum load(Process& process, State& state, const Datum& address, unsigned bytes) {
  Access access(process, state, bytes, false);
  const std::vector<Case> cases = access.resolve(address);
  if (cases.empty()) return Datum::unknown(8 * bytes);
  std::vector<Datum> data;
  for (const Case& one : cases) {
    const Word strays = access.strays(one);
    const Datum datum = state.read(one.value, bytes);
    data.push_back(access.is_strict() ? datum
                                      : datum.blurred(strays, {Doubt::Cause::library, process.at}));
  }
  Datum datum = pick(address.value, cases, data);
  if (!datum.undefined.is(0) && !process.in_library)
    datum.doubt = datum.doubt | Doubt{Doubt::Cause::uninitialised, process.at};
  return datum;
}

void store(Process& process, State& state, const Datum& address, const Datum& datum) {
  Access access(process, state, datum.width() / 8, true);
  const std::vector<Case> cases = access.resolve(address);
  for (const Case& one : cases) {
    if (!datum.value.is(kRetiredFrame)) access.strays(one);
    if (cases.size() > 1) {
      state.write(one.value, datum, one.inputs);
      continue;
    }
    state.write(one.value, datum);
    if (Layout::kShadow.contains(one.value))
      forget_what_is_poisoned(process.layout, state, one.value, datum.value);
  }
}

}  // namespace everyn::machine
