// VEX has some thousand operations, in a few dozen families. A name's family is its shape: the name
// with # for each number. "Add#x#" adds lanes of any width, and "Add#" is the case of one lane.
#include "machine/operations.hpp"

#include "machine/flags.hpp"
#include "text/text.hpp"

namespace everyn::machine {
namespace {

struct Call {
  const Addresses& addresses;
  Operands operands;
  unsigned width;                     // of the result
  unsigned lane;                      // the result's width, unless the name has lanes
  bool is_signed;                     // by the name
  std::span<const unsigned> numbers;  // in the name

  const Datum& operator[](std::size_t i) const { return *operands[i]; }
  [[nodiscard]] Datum number(const Datum& x) const { return addresses.process.without_drift(x); }
};

Datum lane_of(const Datum& x, unsigned width, unsigned i) { return extract(x, i * width, width); }

template <class Make>
Datum joined_lanes(unsigned count, Make make) {
  Datum all = make(0U);
  for (unsigned i = 1; i < count; ++i) all = concat(make(i), all);
  return all;
}

Datum spread(const Datum& bit, unsigned width) { return resized(bit, width, true); }

// x is signed, and wider than the result.
Datum saturated(const Datum& x, unsigned width, bool is_signed) {
  const Datum low = extract(x, 0, width);
  const Datum limit = spread(~sign_of(x), width) ^ low.like(is_signed ? u128{1} << (width - 1) : 0);
  return choose(equal(resized(low, x.width(), is_signed), x), low, limit);
}

// The lanes of a table, of which the low bits of `index` choose one.
Datum looked_up(const Datum& table, unsigned lane, const Datum& index) {
  if (table.width() == lane) return table;
  const unsigned half = table.width() / 2;
  const Datum upper = bit_of(index, static_cast<unsigned>(std::countr_zero(half / lane)));
  const auto in_half = [&](unsigned i) { return looked_up(lane_of(table, half, i), lane, index); };
  if (upper.is_plain() && upper.value.is_constant()) return in_half(upper.value.is(1) ? 1 : 0);
  return choose(upper, in_half(1), in_half(0));
}

// The least of 0 and anything is 0, and the routines that look for the end of a string rely on it.
Datum least_of(const Datum& a, const Datum& b, bool is_signed) {
  Datum least = choose(less(a, b, is_signed), a, b);
  if (is_signed || (a.undefined.is(0) && b.undefined.is(0))) return least;
  return least & spread(any(a) & any(b), a.width());
}

Datum product(const Datum& a, const Datum& b, bool is_signed) {
  return resized(a, 2 * a.width(), is_signed) * resized(b, 2 * b.width(), is_signed);
}

Datum negated_if(const Datum& condition, const Datum& x) {
  return choose(condition, x.like(0) - x, x);
}

// The remainder above the quotient. The processor traps unless that fits the divisor's width.
Datum divide(const Call& call) {
  Process& process = call.addresses.process;
  State& state = call.addresses.state;
  const Datum whole(process.number(state, call[0]));
  const Datum by(process.number(state, call[1]));
  const unsigned width = by.width();
  const Datum is_negative = call.is_signed ? sign_of(whole) : Datum(1, 0);
  const Datum flips = call.is_signed ? is_negative ^ sign_of(by) : is_negative;
  const Word dividend = negated_if(is_negative, whole).value;
  const Word divisor = negated_if(is_negative ^ flips, by).value;
  const auto kind = process.is_checked ? MismatchKind::undefined : MismatchKind::crash;
  process.fail(state, ~any(divisor), kind, "division by zero");
  const Word high = constant_if_fixed(extract(dividend, width, width), state.guard);
  const unsigned needed = high.is(0) ? width : 2 * width;
  const Word x = resized(dividend, needed);
  const Word y = resized(divisor, needed);
  const Word size = resized(quotient(x, y), width);
  Word overflows = ~(high < divisor);
  if (call.is_signed)
    overflows = overflows | (size.like(low_mask(width - 1)) + resized(flips.value, width) < size);
  process.fail(state, overflows, kind, "an overflow in a division");
  return concat(negated_if(is_negative, Datum(resized(modulo(x, y), width))),
                negated_if(flips, Datum(size)));
}

Datum extracted_bits(const Datum& x, const Datum& mask) {
  Datum packed = x.like(0);
  for (unsigned i = 64; i-- > 0;)
    packed = choose(bit_of(mask, i), concat(extract(packed, 0, 63), bit_of(x, i)), packed);
  return packed;
}

Datum deposited_bits(Datum x, const Datum& mask) {
  return joined_lanes(64, [&](unsigned i) {
    Datum bit = bit_of(mask, i) & bit_of(x, 0);
    x = choose(bit_of(mask, i), resized(extract(x, 1, 63), 64), x);
    return bit;
  });
}

Datum carryless_product(const Datum& a, const Datum& b) {
  Datum sum(128, 0);
  for (unsigned i = 0; i < 64; ++i)
    sum = sum ^
          (shifted(symbolic::shift_left, resized(a, 128), Datum(8, i)) & spread(bit_of(b, i), 128));
  return sum;
}

Datum crc32c(const Call& call, unsigned bits) {
  Datum crc = call.number(extract(call[0], 0, 32));
  const Datum data = call.number(call[1]);
  for (unsigned i = 0; i < bits; ++i) {
    crc = resized(extract(crc, 1, 31), 32) ^
          (crc.like(0x82F63B78) & spread(bit_of(crc, 0) ^ bit_of(data, i), 32));
  }
  return resized(crc, 64);
}

// The index of the least of eight halfwords, above its value.
Datum least_halfword(const Call& call) {
  const Datum all = concat(call.number(call[1]), call.number(call[0]));
  Datum best = resized(lane_of(all, 16, 0), 64);
  for (unsigned i = 1; i < 8; ++i) {
    const Datum own = lane_of(all, 16, i);
    best = choose(less(own, extract(best, 0, 16)), concat(Datum(48, i), own), best);
  }
  return best;
}

// Each lane of the result is the sum of two products of lanes that are half as wide.
Datum sums_of_products(const Call& call, unsigned half, bool first_is_signed) {
  return joined_lanes(call.width / half / 2, [&](unsigned i) {
    const auto term = [&](unsigned k) {
      return resized(call.number(lane_of(call[0], half, k)), 32, first_is_signed) *
             resized(call.number(lane_of(call[1], half, k)), 32, true);
    };
    const Datum sum = term(2 * i) + term(2 * i + 1);
    return half == 8 ? saturated(sum, 16, true) : sum;
  });
}

Datum sum_of_distances(const Call& call) {
  Datum sum(16, 0);
  for (unsigned i = 0; i < 8; ++i) {
    const Datum distance = resized(lane_of(call.number(call[0]), 8, i), 16) -
                           resized(lane_of(call.number(call[1]), 8, i), 16);
    sum = sum + negated_if(sign_of(distance), distance);
  }
  return resized(sum, 64);
}

// The two operands in a row, with the second below.
Datum lane_of_both(const Call& call, unsigned width, unsigned i) {
  const unsigned count = call[0].width() / width;
  return lane_of(call[i < count ? 1 : 0], width, i % count);
}

Datum interleaved(const Call& call, unsigned first) {
  return joined_lanes(call.width / call.lane, [&](unsigned i) {
    return lane_of(call[1 - i % 2], call.lane, first + i / 2);
  });
}

Datum every_other(const Call& call, unsigned width, unsigned first) {
  return joined_lanes(call.width / width,
                      [&](unsigned i) { return lane_of_both(call, width, 2 * i + first); });
}

Datum packed(const Call& call, bool to_signed) {
  return joined_lanes(call.width / call.numbers[1], [&](unsigned i) {
    return saturated(call.number(lane_of_both(call, call.lane, i)), call.numbers[1], to_signed);
  });
}

Datum permuted(const Call& call, bool may_zero) {
  return joined_lanes(call.width / call.lane, [&](unsigned i) {
    const Datum index = call.number(lane_of(call[1], call.lane, i));
    const Datum found = looked_up(call[0], call.lane, index);
    return may_zero ? choose(sign_of(index), found.like(0), found) : found;
  });
}

// memchr branches on bytes past the end, and comes to the same result either way. Undefined bits
// cannot show that, and free choices can.
Datum signs_of_bytes(const Call& call) {
  Process& process = call.addresses.process;
  Datum mask = joined_lanes(
      call.width, [&](unsigned i) { return sign_of(call.number(lane_of(call[0], 8, i))); });
  const bool may_branch = process.in_library && !process.is_trial && !mask.undefined.is(0) &&
                          ever(call.addresses.state.guard & any(mask).undefined);
  if (!may_branch || process.free_choice().is_term()) return mask;
  return joined_lanes(call.width, [&](unsigned i) {
    const Datum bit = bit_of(mask, i);
    return bit.undefined.is(0) ? bit
                               : Datum(choose(bit.undefined, process.free_choice(), bit.value));
  });
}

Datum concatenated(const Call& call) {
  return joined_lanes(static_cast<unsigned>(call.operands.size()),
                      [&](unsigned i) { return call[call.operands.size() - 1 - i]; });
}

template <class Function>
struct Family {
  std::string_view shapes;
  Function* function;
};

using Whole = Family<Datum(const Call&)>;
using C = const Call&;
using D = const Datum&;

// clang-format off
constexpr auto kMoves = std::to_array<Whole>({
    {"#to# V#to# #Uto# #UtoV# ReinterpF#asI# ReinterpI#asF#", [](C c) { return resized(c[0], c.width); }},
    {"#HIto# V#HIto#", [](C c) { return lane_of(c[0], c.width, 1); }},
    {"V#to#_# V#toV#_#", [](C c) { return lane_of(c[0], c.width, c.numbers[2]); }},
    {"#HLto# #HLtoV# V#HLtoV# #x#toV#", concatenated},
    {"SetV#lo#", [](C c) { return concat(extract(c[0], c[1].width(), c.width - c[1].width()), c[1]); }},
    {"ZeroHI#ofV#", [](C c) { return resized(extract(c[0], 0, c.width - c.numbers[0]), c.width); }},
    {"InterleaveLO#x#", [](C c) { return interleaved(c, 0); }},
    {"InterleaveHI#x#", [](C c) { return interleaved(c, c.width / c.lane / 2); }},
    {"CatEvenLanes#x#", [](C c) { return every_other(c, c.lane, 0); }},
    {"CatOddLanes#x#", [](C c) { return every_other(c, c.lane, 1); }},
    {"NarrowBin#to#x#", [](C c) { return every_other(c, c.numbers[1], 0); }},
});

constexpr auto kWholes = std::to_array<Whole>({
    {"#Sto#", [](C c) { return resized(c.number(c[0]), c.width, true); }},
    {"CmpEQ# CasCmpEQ#", [](C c) { return c.addresses.equal(c[0], c[1]); }},
    {"CmpNE# CasCmpNE# ExpCmpNE#", [](C c) { return ~c.addresses.equal(c[0], c[1]); }},
    {"CmpLT#U CmpLT#S", [](C c) { return c.addresses.less(c[0], c[1], c.is_signed); }},
    {"CmpLE#U CmpLE#S", [](C c) { return ~c.addresses.less(c[1], c[0], c.is_signed); }},
    {"MullU# MullS#", [](C c) { return product(c.number(c[0]), c.number(c[1]), c.is_signed); }},
    {"DivModU#to# DivModS#to#", divide},
    {"Ctz# CtzNat#", [](C c) { return ctz(c.number(c[0])); }},
    {"Clz# ClzNat#", [](C c) { return clz(c.number(c[0])); }},
    {"GetMSBs#x#", signs_of_bytes},
    {"QNarrowBin#Sto#Sx#", [](C c) { return packed(c, true); }},
    {"QNarrowBin#Sto#Ux#", [](C c) { return packed(c, false); }},
    {"Perm#x#", [](C c) { return permuted(c, false); }},
    {"PermOrZero#x#", [](C c) { return permuted(c, true); }},
    {"PwExtUSMulQAdd#x#", [](C c) { return sums_of_products(c, 8, false); }},
    {"amd#g_calculate_mmx_pmaddwd", [](C c) { return sums_of_products(c, 16, true); }},
    {"amd#g_calculate_mmx_psadbw", sum_of_distances},
    {"amd#g_calculate_sse_phminposuw", least_halfword},
    {"amd#g_calculate_pext", [](C c) { return extracted_bits(c.number(c[0]), c.number(c[1])); }},
    {"amd#g_calculate_pdep", [](C c) { return deposited_bits(c.number(c[0]), c.number(c[1])); }},
    {"amd#g_calculate_pclmul", [](C c) { return lane_of(carryless_product(c.number(c[0]), c.number(c[1])), 64, c[2].value.is(0) ? 0 : 1); }},
    {"amd#g_calc_crc#b", [](C c) { return crc32c(c, 8); }},
    {"amd#g_calc_crc#w", [](C c) { return crc32c(c, 16); }},
    {"amd#g_calc_crc#l", [](C c) { return crc32c(c, 32); }},
    {"amd#g_calc_crc#q", [](C c) { return crc32c(c, 64); }},
    {"amd#g_calculate_condition", [](C c) { return resized(condition(c.addresses, c[0].value.low_number(), c.operands.subspan(1)), 64); }},
    {"amd#g_calculate_rflags_c", [](C c) { return resized(condition(c.addresses, kBelow, c.operands), 64); }},
    {"amd#g_calculate_rflags_all", [](C c) { return all_flags(c.addresses, c.operands); }},
});

// These get one lane of each operand. A shift gets all of its second.
using Lanewise = Family<Datum(C, D, D)>;

constexpr auto kLanesOfAddresses = std::to_array<Lanewise>({
    {"Add# Add#x#", [](C c, D a, D b) { return c.addresses.term(a) + c.addresses.term(b); }},
    {"Sub# Sub#x#", [](C c, D a, D b) { return c.addresses.term(a) - c.addresses.term(b); }},
    {"Not# NotV#", [](C c, D a, D) { return ~c.addresses.term(a); }},
    {"And# AndV#", [](C c, D a, D b) { return c.addresses.logic(Logic::bit_and, a, b); }},
    {"Or# OrV#", [](C c, D a, D b) { return c.addresses.logic(Logic::bit_or, a, b); }},
    {"Xor# XorV#", [](C c, D a, D b) { return c.addresses.logic(Logic::bit_xor, a, b); }},
    {"Shl# ShlN#x#", [](C c, D a, D b) { return c.addresses.shift_left(a, b); }},
    {"Shr# ShrN#x#", [](C c, D a, D b) { return c.addresses.shift_right(a, b, false); }},
    {"Sar# SarN#x#", [](C c, D a, D b) { return c.addresses.shift_right(a, b, true); }},
    {"CmpEQ#x#", [](C c, D a, D b) { return spread(c.addresses.equal(a, b), c.lane); }},
});

constexpr auto kLanesOfNumbers = std::to_array<Lanewise>({
    {"Mul# Mul#x#", [](C, D a, D b) { return a * b; }},
    {"MulHi#Sx# MulHi#Ux#", [](C c, D a, D b) { return lane_of(product(a, b, c.is_signed), c.lane, 1); }},
    {"CmpGT#Sx#", [](C c, D a, D b) { return spread(less(b, a, true), c.lane); }},
    {"Min#Sx# Min#Ux#", [](C c, D a, D b) { return least_of(a, b, c.is_signed); }},
    {"Max#Sx# Max#Ux#", [](C c, D a, D b) { return choose(less(a, b, c.is_signed), b, a); }},
    {"QAdd#Sx# QAdd#Ux#", [](C c, D a, D b) { return saturated(resized(a, 32, c.is_signed) + resized(b, 32, c.is_signed), c.lane, c.is_signed); }},
    {"QSub#Sx# QSub#Ux#", [](C c, D a, D b) { return saturated(resized(a, 32, c.is_signed) - resized(b, 32, c.is_signed), c.lane, c.is_signed); }},
    {"Avg#Ux#", [](C c, D a, D b) { return extract(resized(a, 32) + resized(b, 32) + Datum(32, 1), 1, c.lane); }},
});
// clang-format on

template <class Families>
auto function_for(const std::string& shape, const Families& families) {
  const auto found = std::ranges::find_if(families, [&](const auto& family) {
    return std::ranges::count(split(family.shapes, ' '), shape) > 0;
  });
  return found == families.end() ? nullptr : found->function;
}

Datum lane_by_lane(const Call& call, Datum (*function)(C, D, D), bool takes_addresses) {
  const Datum& second = call[call.operands.size() - 1];
  if (call.lane == call.width && takes_addresses) return function(call, call[0], second);
  return joined_lanes(call.width / call.lane, [&](unsigned i) {
    const Datum a = lane_of(call[0], call.lane, i);
    const Datum b = second.width() == call.width ? lane_of(second, call.lane, i) : second;
    return takes_addresses ? function(call, a, b) : function(call, call.number(a), call.number(b));
  });
}

Meaning new_meaning(const std::string& name, unsigned width) {
  std::string shape;
  std::vector<unsigned> numbers;
  for (std::size_t i = 0, length = 1; i < name.size(); i += length) {
    const bool is_number = std::isdigit(static_cast<unsigned char>(name[i])) != 0;
    length = 1;
    if (is_number) numbers.push_back(static_cast<unsigned>(std::stoul(name.substr(i), &length)));
    shape += is_number ? '#' : name[i];
  }
  const auto has = [&](const char* part) { return shape.find(part) != std::string::npos; };
  const unsigned lane = has("x#") ? numbers.front() : std::min(width, 64U);
  const bool is_signed = has("#S") || has("S#");
  const auto with_call = [&](auto function) -> Operation {
    return [=](const Addresses& addresses, Operands operands) {
      return function(Call{addresses, operands, width, lane, is_signed, numbers});
    };
  };
  if (const auto move = function_for(shape, kMoves)) return {with_call(move), true};
  if (const auto whole = function_for(shape, kWholes)) return {with_call(whole)};
  const auto on_addresses = function_for(shape, kLanesOfAddresses);
  const auto function =
      on_addresses != nullptr ? on_addresses : function_for(shape, kLanesOfNumbers);
  if (function == nullptr) return {};
  return {with_call([=](C call) { return lane_by_lane(call, function, on_addresses != nullptr); })};
}

}  // namespace

Meaning& meaning_of(const std::string& name, unsigned width) {
  static std::unordered_map<std::string, Meaning> known;
  const auto [entry, is_new] = known.try_emplace(name);
  if (is_new) entry->second = new_meaning(name, width);
  return entry->second;
}

}  // namespace everyn::machine
