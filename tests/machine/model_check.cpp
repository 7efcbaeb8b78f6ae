// The model of each instruction against the processor. An instruction is put into a function that
// loads a state from memory and stores it afterwards, and that function is both run and proved.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "machine/instructions.hpp"
#include "machine/machine.hpp"
#include "machine/memory.hpp"
#include "machine/registers.hpp"
#include "machine/system.hpp"
#include "process/child.hpp"

namespace everyn::test {
namespace {

using machine::Datum;
using symbolic::Bit;
using symbolic::Word;

// The memory, the vectors, the four registers, and the flags.
constexpr std::size_t kWords = 16 + 16 + 4 + 1;
constexpr std::size_t kFlags = kWords - 1;
constexpr u64 kArithmeticFlags = instructions::kAll | 1U << machine::kAdjust;
using Cpu = std::array<u64, kWords>;

// These bits choose among the states, so that the circuits run and not only their constant folding.
constexpr unsigned kChoiceBits = 6;
constexpr std::size_t kStates = std::size_t{1} << kChoiceBits;

constexpr std::string_view kFunction = R"(
.globl f{0}; .type f{0},@function; f{0}: push %rbx; mov %rdi,%rsi; mov %rdi,%r8
  vmovdqu 128(%r8),%ymm0; vmovdqu 160(%r8),%ymm1; vmovdqu 192(%r8),%ymm2; vmovdqu 224(%r8),%ymm3
  mov 288(%r8),%rax; bt $11,%eax; setc %r9b; add $127,%r9b; mov %al,%ah; sahf
  mov 256(%r8),%rax; mov 264(%r8),%rbx; mov 272(%r8),%rcx; mov 280(%r8),%rdx
  {1}
  mov %rax,256(%r8); mov %rbx,264(%r8); mov %rcx,272(%r8); mov %rdx,280(%r8)
  lahf; seto %r9b; movzbl %r9b,%r9d; movzbl %ah,%eax; shl $11,%r9; or %r9,%rax; mov %rax,288(%r8)
  vmovdqu %ymm0,128(%r8); vmovdqu %ymm1,160(%r8); vmovdqu %ymm2,192(%r8); vmovdqu %ymm3,224(%r8)
  pop %rbx; ret
.data; .quad f{0}; .text
)";

// It gives each function each state of its input, and writes out what they become.
constexpr std::string_view kMain = R"(#include <stdio.h>
#include <string.h>
extern void (*const first[])(void*), (*const end[])(void*);
int main(void) {
  static _Alignas(32) char given[296], own[296];
  while (fread(given, 296, 1, stdin))
    for (void (*const* f)(void*) = first; f != end; ++f) (*f)(memcpy(own, given, 296)), fwrite(own, 296, 1, stdout);
})";

u64 edge_or_random(std::mt19937_64& random) {
  const unsigned lane = 8U << random() % 4;
  const u64 top = u64{1} << (lane - 1);
  u64 word = 0;
  for (unsigned low = 0; low < 64; low += lane) {
    const std::array<u64, 8> values{
        0, kMaxU64, top, top - 1, random() % 67, u64{1} << random() % lane, random(), random()};
    word |= (values.at(random() % values.size()) & low_mask(lane)) << low;
  }
  return word;
}

std::vector<Cpu> some_states() {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  std::vector<Cpu> states(kStates);
  for (Cpu& state : states) {
    for (u64& word : state) word = edge_or_random(random);
    // Equal operands are an edge too.
    if (random() % 6 == 0) state[33] = state[32];
    if (random() % 6 == 0) std::copy_n(&state[16], 8, &state[20]);
    state[kFlags] = (random() & kArithmeticFlags) | 2;
  }
  return states;
}

class Bench {
 public:
  explicit Bench(const Family& family) : count_(family.size()) {
    std::string code =
        ".section .note.GNU-stack,\"\",@progbits\n.data; .globl first, end; first: .text\n";
    for (std::size_t i = 0; i < family.size(); ++i)
      code += fmt::format(kFunction, i, family[i].text);
    const Path program = scratch_.path() / "program";
    const auto built =
        process::capture({{"cc", scratch_.write("main.c", kMain),
                           scratch_.write("f.s", code + ".data; end:\n"), "-o", program}},
                         scratch_, Seconds(200));
    if (!built.clean()) throw std::runtime_error(built.errors);
    const std::string_view input(reinterpret_cast<const char*>(states_.data()),
                                 sizeof(Cpu) * kStates);
    const auto run = process::capture(
        {.command = {program}, .input = scratch_.write("states", input)}, scratch_, Seconds(200));
    real_.resize(kStates * count_);
    if (run.output.size() != sizeof(Cpu) * real_.size())
      throw std::runtime_error("the instructions did not all run");
    std::memcpy(real_.data(), run.output.data(), run.output.size());
    machine_ = std::make_unique<machine::Machine>(code_proofs::Build{program}, nullptr);
    system_ = std::make_unique<machine::System>(*machine_, nullptr);
    machine_->hooks[machine_->process.image.address_of("main")] = [&](machine::State& state) {
      at_main_ = std::make_unique<machine::State>(state);
      state.guard = Word();
      return Datum();
    };
    system_->run(Word::truth(true));
  }

  /// Says where the model and the processor first differ, for `count` states from `first` on.
  std::string difference(std::size_t function, u64 needed_flags, std::size_t first,
                         std::size_t count) {
    machine::State state = *at_main_;
    machine::Layout& layout = machine_->process.layout;
    const machine::Region& block = layout.allocate(machine::Region::Kind::from_malloc,
                                                   Word(sizeof(Cpu)), sizeof(Cpu), 32, false);
    state.write(block.life(), Datum(64, 1));
    for (std::size_t i = 0; i < kWords; ++i)
      state.write(block.first + 8 * i, Datum(chosen(i, first, count)));
    machine_->call(state, machine_->process.image.address_of(fmt::format("f{}", function)),
                   {layout.pointer(block.first)});
    if (ever(~state.guard)) return machine_->process.faults().back().text();
    for (std::size_t i = 0; i < kWords; ++i) {
      const Datum model = state.read(block.first + 8 * i);
      for (std::size_t s = first; s < first + count; ++s) {
        const u64 real = real_[s * count_ + function][i];
        const u64 open = value_in(model.undefined, s);
        const u64 compared = i == kFlags ? kArithmeticFlags & ~open : kMaxU64;
        if ((open & (i == kFlags ? needed_flags : kMaxU64)) == 0 &&
            ((value_in(model.value, s) ^ real) & compared) == 0)
          continue;
        return fmt::format(
            "word {} is {:#x}, of which {:#x} is undefined, and not {:#x}, from {:#x}", i,
            value_in(model.value, s), open, real,
            fmt::join(std::span(states_[s]).subspan(32), " "));
      }
    }
    return "";
  }

 private:
  [[nodiscard]] Word chosen(std::size_t word, std::size_t first, std::size_t count) const {
    if (count == 1) return Word(states_[first][word]);
    const Bit upper = Bit::variable(kChoiceBits - static_cast<unsigned>(std::countr_zero(count)));
    return choose(Word::of({&upper, 1}), chosen(word, first + count / 2, count / 2),
                  chosen(word, first, count / 2));
  }

  static u64 value_in(const Word& word, std::size_t state) {
    std::vector<bool> variables;
    for (unsigned i = kChoiceBits; i-- > 0;) variables.push_back((state >> i & 1U) == 1);
    u64 value = 0;
    for (unsigned i = 0; i < 64; ++i) value |= static_cast<u64>(word.bit(i).at(variables)) << i;
    return value;
  }

  symbolic::Diagrams diagrams_{1'000'000, kChoiceBits};
  process::ScratchFolder scratch_;
  std::size_t count_;
  std::vector<Cpu> states_ = some_states();
  std::vector<Cpu> real_;
  std::unique_ptr<machine::Machine> machine_;
  std::unique_ptr<machine::System> system_;
  std::unique_ptr<machine::State> at_main_;
};

class Model : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("adx"))
      GTEST_SKIP() << "needs AVX2 and ADX";
  }
};

// Each instruction that differs, with how.
Words differences_in(const Family& family, Bench& bench, std::size_t most = SIZE_MAX) {
  Words all;
  for (std::size_t i = 0; i < family.size() && all.size() < most; ++i) {
    std::string found = bench.difference(i, family[i].needed_flags, 0, kStates);
    for (std::size_t s = 0; s < kStates && found.empty(); s += 8)
      found = bench.difference(i, family[i].needed_flags, s, 1);
    if (!found.empty()) all.push_back(family[i].text + ": " + found);
  }
  return all;
}

TEST_P(Model, AgreesWithTheProcessor) {
  const Family family = instruction_families().at(GetParam());
  Bench bench(family);
  EXPECT_EQ(differences_in(family, bench), Words());
}

// The operation loses its lowest bit unless the next is 1 too.
TEST_P(Model, APlantedErrorIsCaught) {
  const std::map<std::string, std::pair<std::string, unsigned>> operations{
      {"sums", {"Add16", 16}},
      {"logic", {"Xor8", 8}},
      {"moves", {"16Sto32", 32}},
      {"conditions", {"amd64g_calculate_condition", 64}},
      {"shifts", {"Sar64", 64}},
      {"products", {"MullS32", 64}},
      {"divisions", {"DivModS64to32", 64}},
      {"bits", {"amd64g_calculate_pdep", 64}},
      {"strings", {"amd64g_calculate_rflags_all", 64}},
      {"vector sums", {"QSub16Ux8", 128}},
      {"vector logic", {"GetMSBs8x16", 16}},
      {"vector comparisons", {"Max32Sx8", 256}},
      {"vector products", {"MulHi16Sx8", 128}},
      {"vector shifts", {"SarN32x4", 128}},
      {"vector shuffles", {"InterleaveHI16x8", 128}},
      {"vector moves", {"32UtoV128", 128}}};
  const Family family = instruction_families().at(GetParam());
  Bench bench(family);
  const auto& [name, width] = operations.at(GetParam());
  machine::Operation& operation = machine::meaning_of(name, width).apply;
  const machine::Operation right = operation;
  operation = [&](const machine::Addresses& addresses, machine::Operands operands) {
    const Datum result = right(addresses, operands);
    const Datum lowest = bit_of(result, 0) & bit_of(result, 1);
    return concat(extract(result, 1, result.width() - 1), lowest);
  };
  const Words found = differences_in(family, bench, 1);
  operation = right;
  ASSERT_EQ(found.size(), 1);
  EXPECT_NE(found.front().find(": word "), std::string::npos) << found.front();
}

TEST(Quirks, WhatVexGetsWrongIsRefusedOrUndefined) {
  if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "needs AVX2";
  const Family family = instructions::forms("-",
                                            "xchg %bx,%ax|pushf; pop %rax|mov %cs,%eax|shld "
                                            "%cl,%bx,%ax|cmpxchg %ebx,(%rsi)|mulsd %xmm1,%xmm0");
  Bench bench(family);
  const Words found = differences_in(family, bench);
  ASSERT_EQ(found.size(), family.size());
  for (const std::string& text : found)
    EXPECT_EQ(text.find("of which 0x0 is undefined"), std::string::npos) << text;
}

std::vector<std::string> family_names() {
  std::vector<std::string> names;
  for (const auto& [name, family] : instruction_families()) names.push_back(name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Families, Model, testing::ValuesIn(family_names()),
                         [](const auto& info) { return joined(words_of(info.param), "_"); });

}  // namespace
}  // namespace everyn::test
