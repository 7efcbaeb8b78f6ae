#include "gpu/kernel_text.hpp"

#include <fmt/format.h>

#include "counter/kernel.hpp"
#include "inputs/block.hpp"

namespace everyn::gpu {

extern const char* const kKernel;

namespace {

using counter::kCountPlanes;

struct PrintedBit {
  std::string name{};
  std::string* text = nullptr;

  // Each gate is a line of its own, and is named after the place at which that starts.
  [[nodiscard]] PrintedBit gate(std::string_view expression) const {
    PrintedBit output{fmt::format("w{}", text->size()), text};
    *text += fmt::format("  const Word {} = {};\n", output.name, expression);
    return output;
  }
};

PrintedBit operator|(const PrintedBit& a, const PrintedBit& b) {
  return a.gate(a.name + " | " + b.name);
}
PrintedBit operator^(const PrintedBit& a, const PrintedBit& b) {
  return a.gate(a.name + " ^ " + b.name);
}
PrintedBit and_not(const PrintedBit& a, const PrintedBit& b) {
  return a.gate(a.name + " & ~" + b.name);
}

template <unsigned kTable>
PrintedBit ternary(const PrintedBit& a, const PrintedBit& b, const PrintedBit& c) {
  return a.gate(fmt::format("LOP3({}, {}, {}, 0x{:02X})", a.name, b.name, c.name, kTable & 0xFFU));
}

#pragma push_macro("EVERYN_INLINE")
#undef EVERYN_INLINE
#define EVERYN_INLINE inline
#include "counter/sliced-inl.hpp"
#pragma pop_macro("EVERYN_INLINE")

template <class Counting, class Network>
std::string play_text() {
  std::string text;
  Planes<PrintedBit> counter;
  for (std::size_t k = 0; k < counter.size(); ++k)
    counter[k] = {fmt::format("counter[{}]", k), &text};
  AnyBelow<PrintedBit> scratch;
  const auto played = play_sliced<Counting, Network>(counter, scratch, [] {});
  for (std::size_t k = 0; k < played.simulated.size(); ++k) {
    text += fmt::format("  closed_form[{0}] = {1};\n  simulated[{0}] = {2};\n", k,
                        played.closed_form[k].name, played.simulated[k].name);
  }
  return fmt::format(
      "#define PLANES {}\n"
      "INLINE void play(const Word* counter, Word* closed_form, Word* simulated) {{\n{}}}\n",
      played.simulated.size(), text);
}

template <class Network>
std::string play_text(counter::Question question) {
  return question == counter::Question::moves ? play_text<CountBits, Network>()
                                              : play_text<CountParity, Network>();
}

// With the meanings of base/bits.hpp. The operands are {0}, {1} and {2}.
std::string_view pattern_of(formula::Op op) {
  using formula::Op;
  switch (op) {
    case Op::constant: return "{3}UL";
    case Op::variable: return "n";
    case Op::add: return "{0} + {1}";
    case Op::subtract: return "{0} - {1}";
    case Op::multiply: return "{0} * {1}";
    case Op::divide: return "{1} == 0 ? 0 : {0} / {1}";
    case Op::remainder: return "{1} == 0 ? {0} : {0} % {1}";
    case Op::left: return "{1} < 64 ? {0} << {1} : 0";
    case Op::right: return "{1} < 64 ? {0} >> {1} : 0";
    case Op::bit_and: return "{0} & {1}";
    case Op::bit_or: return "{0} | {1}";
    case Op::bit_xor: return "{0} ^ {1}";
    case Op::less: return "{0} < {1} ? 1 : 0";
    case Op::equal: return "{0} == {1} ? 1 : 0";
    case Op::choice: return "{0} != 0 ? {1} : {2}";
    case Op::popcount: return "popcount({0})";
    case Op::ctz: return "popcount(~{0} & ({0} - 1))";
    case Op::clz: break;
  }
  return "clz({0})";
}

std::string formula_text(const formula::Expression& expression) {
  const auto name = [](std::size_t node) { return fmt::format("v{}", node); };
  std::string text = "INLINE ulong formula(ulong n) {\n";
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const auto& [op, operands, value] = expression[i];
    text += fmt::format("  const ulong {} = {};\n", name(i),
                        fmt::format(fmt::runtime(pattern_of(op)), name(operands[0]),
                                    name(operands[1]), name(operands[2]), value));
  }
  return text + fmt::format("  return {};\n}}\n", name(expression.size() - 1));
}

constexpr std::string_view kOpenClWords = R"(#ifndef KERNEL
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_THREADS, 1, 1)))
#define GLOBAL __global
#define LOCAL __local
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
)";

// Every such gate has an input that comes from the low planes, so none can leave the loop.
constexpr std::string_view kWithLop3 = R"(#define UNFORESEEN(plane, lowest) (plane)
#define LOP3(a, b, c, table) \
  ({ uint out; __asm("lop3.b32 %0, %1, %2, %3, " #table ";" : "=r"(out) : "r"(a), "r"(b), "r"(c)); out; })
)";

// An optimiser could regroup plain gates, and work on the high planes once for a whole span. So
// those are XORed with a zero that it cannot foresee: the lowest plane less its known pattern.
constexpr std::string_view kWithoutLop3 =
    "#define UNFORESEEN(plane, lowest) ((plane) ^ (lowest) ^ 0xAAAAAAAAU)\n";

}  // namespace

std::string kernel_text(const KernelRequest& request, Dialect dialect) {
  return fmt::format("{}{}#define WIDTH {}\n#define HAS_FORMULA {:d}\ntypedef uint{} Word;\n{}{}{}",
                     kOpenClWords, dialect.has_lop3 ? kWithLop3 : kWithoutLop3, dialect.width,
                     request.formula.has_value(),
                     dialect.width == 1 ? "" : std::to_string(dialect.width),
                     dialect.has_lop3 ? play_text<ThreeInputLogic>(request.question)
                                      : play_text<TwoInputLogic>(request.question),
                     request.formula ? formula_text(*request.formula) : "", kKernel);
}

std::vector<std::uint32_t> low_planes(Dialect dialect) {
  std::vector<std::uint32_t> table((std::size_t{1} << kPageBits) / 32 * kPageBits);
  for (std::size_t n = 0; n < std::size_t{1} << kPageBits; ++n) {
    const std::size_t row = n / 32 / dialect.width;
    for (std::size_t k = 0; k < kPageBits; ++k) {
      table[(row * kPageBits + k) * dialect.width + n / 32 % dialect.width] |=
          static_cast<std::uint32_t>((n >> k & 1U) << (n % 32));
    }
  }
  return table;
}

}  // namespace everyn::gpu
