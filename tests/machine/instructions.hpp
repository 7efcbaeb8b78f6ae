// The instructions whose model is tested, in families. They use rax, rbx, rcx, rdx, the vector
// registers 0 to 3, and 128 aligned bytes of memory at rsi.
#pragma once

#include <fmt/format.h>

#include <map>

#include "machine/flags.hpp"
#include "text/text.hpp"

namespace everyn::test {

struct Instruction {
  std::string text;
  u64 needed_flags =
      0;  ///< The model must define these. It may leave others open, but no register.
};

using Family = std::vector<Instruction>;

namespace instructions {

constexpr u64 kC = 1U << machine::kCarry;
constexpr u64 kZ = 1U << machine::kZero;
constexpr u64 kS = 1U << machine::kSign;
constexpr u64 kO = 1U << machine::kOverflow;
constexpr u64 kAll = kC | kZ | kS | kO | 1U << machine::kParity;

/// In a form @ is the name, and # the suffix of a width, at which A, B, C and D are the registers.
inline std::string filled_in(std::string_view form, const std::string& name, char width) {
  const std::map<char, std::string> spellings{
      {'b', "%{}l"}, {'w', "%{}x"}, {'l', "%e{}x"}, {'q', "%r{}x"}};
  std::string text;
  for (const char c : form) {
    if (c >= 'A' && c <= 'D') {
      text += fmt::format(fmt::runtime(spellings.at(width)), static_cast<char>(c - 'A' + 'a'));
    } else if (c == '@') {
      text += name;
    } else {
      text += c == '#' ? width : c;
    }
  }
  return text;
}

/// Each name in each form, at each width.
inline Family forms(std::string_view names, std::string_view all_forms, u64 flags = kAll,
                    std::string_view widths = "q") {
  Family family;
  for (const std::string& name : words_of(std::string(names))) {
    for (const std::string_view form : split(all_forms, '|')) {
      for (const char width : widths) family.push_back({filled_in(form, name, width), flags});
    }
  }
  return family;
}

inline Family operator+(Family first, const Family& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Family two_vectors(std::string_view names) {
  return forms(names,
               "@ %xmm1,%xmm0|@ 16(%rsi),%xmm0|@ %xmm0,%xmm0|v@ %xmm2,%xmm1,%xmm0|"
               "v@ %ymm2,%ymm1,%ymm0|v@ 1(%rsi),%ymm1,%ymm0");
}

inline Family one_vector(std::string_view names) {
  return forms(names, "@ %xmm1,%xmm0|v@ %xmm1,%xmm0|v@ %ymm1,%ymm0");
}

constexpr std::string_view kConditions = "o no b ae e ne be a s ns p np l ge le g";

inline std::map<std::string, Family> on_integers() {
  return {
      {"sums", forms("add adc sub sbb cmp", "@# B,A|@# A,A|@# $-3,A|@# B,3(%rsi)|@# (%rsi),A", kAll,
                     "bwlq") +
                   forms("inc dec neg", "@# A|@# 8(%rsi)", kAll, "bwlq") +
                   forms("adcx adox", "@# B,A", kAll, "lq") +
                   forms("lea", "@# -7(%rbx,%rcx,4),A|@# (%ebx,%ecx),A", kAll, "lq")},
      {"logic", forms("and or xor test", "@# B,A|@# A,A|@# $-86,A|@# B,(%rsi)", kAll, "bwlq") +
                    forms("not", "@# A", kAll, "bwlq") +
                    forms("xor", "lea# -1(%rbx),A; @# B,A|lea -1(%rbx),%eax; @# A,B", kAll, "lq") +
                    forms("stc clc cmc sahf", "@") +
                    forms("andn", "@# C,B,A", kC | kZ | kS | kO, "lq")},
      {"moves",
       forms("mov xadd", "@# B,A|@# B,D|@# B,5(%rsi)", kAll, "bwlq") +
           forms("xchg", "@# B,D|@# B,5(%rsi)", kAll, "bwlq") +
           forms("xchg", "@# B,A", kAll, "blq") +
           forms("xadd add or", "lock @# B,8(%rsi)", kAll, "bwlq") +
           forms("cmpxchg", "@# B,D|@# B,5(%rsi)|lock @# B,8(%rsi)", kAll, "bwq") +
           forms(
               "cmpxchg",
               "mov %eax,%eax; mov %edx,%edx; @l %ebx,%edx|mov (%rsi),%eax; lock @l %ebx,(%rsi)") +
           forms("movzb movsb", "@# %bl,A|@# 1(%rsi),A", kAll, "wlq") +
           forms("movzw movsw", "@# %bx,A", kAll, "lq") + forms("bswap", "@# A", kAll, "lq") +
           forms("movbe", "@# (%rsi),A|@# A,(%rsi)", kAll, "wlq") +
           forms("cbtw cwtl cltq cwtd cltd cqto", "@") +
           forms("mov", "@slq %ebx,%rax|@b %ah,%bl|@b %cl,%dh|@zbl %bh,%eax|push %rbx; pop %rax")},
      {"conditions",
       forms(kConditions, "set@ %al") + forms(kConditions, "cmov@# B,A", kAll, "wlq") +
           forms(kConditions, "cmp# B,A; set@ %dl|add# B,A; j@ 1f; not %rdx; 1:", kAll, "bl") +
           forms(kConditions, "test# B,A; set@ %dl|sbb# B,A; set@ %dl|dec# A; set@ %dl")},
      {"shifts",
       forms("shl shr sar", "@# A|@# $5,A|@# $0,A|@# %cl,A|@# %cl,(%rsi)", kAll & ~kO, "bwlq") +
           forms("rol ror", "@# A|@# $5,A|@# %cl,A", kAll & ~kO, "bwlq") +
           forms("shld shrd", "@# $9,B,A|@# %cl,B,A", kAll & ~kO, "lq") +
           forms("shlx shrx sarx", "@# C,B,A", kAll, "lq") +
           forms("rorx", "@# $11,B,A", kAll, "lq")},
      {"products",
       forms("mul imul", "@# B", kC | kO, "bwlq") +
           forms("imul", "@# B,A|@# $-1000,B,A", kC | kO, "wlq") +
           forms("mulx", "@# B,C,A", kAll, "lq") +
           forms("0xcccccccccccccccd 0x4924924924924925 0x20c49ba5e353f7cf 0x8888888888888889",
                 "movabs $@,%rbx; mul %rbx|movabs $@,%rbx; imul %rbx", kC | kO) +
           forms("0x66666667 -0x6db6db6d 0x10624dd3",
                 "movslq %eax,%rax; imul $@,%rax; sar $33,%rax", 0)},
      {"divisions",
       forms("div", "or# $1,B; xor %edx,%edx; @# B|or# $-128,B; and# $63,D; @# B", 0, "wlq") +
           forms("div", "or $1,%bl; movzbl %al,%eax; @b %bl", 0) +
           forms("idiv",
                 "or $2,%bl; and $-2,%bl; cbtw; @b %bl|or $2,%bl; and $-2,%bl; cwtd; @w %bx|"
                 "or $2,%bl; and $-2,%bl; cltd; @l %ebx|or $2,%bl; and $-2,%bl; cqto; @q %rbx",
                 0)},
      {"bits",
       forms("bsf bsr", "@# B,A", kZ, "wlq") + forms("lzcnt tzcnt", "@# B,A", kC | kZ, "wlq") +
           forms("popcnt", "@# B,A", kAll, "wlq") +
           forms("bt bts btr btc", "@# B,A|@# $37,A|and $127,%ebx; @# B,8(%rsi)", kC, "wlq") +
           forms("blsi blsmsk blsr", "@# B,A", kC | kZ | kS | kO, "lq") +
           forms("bzhi", "@# C,B,A", kC | kZ | kS | kO, "lq") +
           forms("bextr", "@# C,B,A", kC | kZ | kO, "lq") +
           forms("pdep pext", "@# C,B,A", kAll, "lq") +
           forms("crc32", "@b %bl,%eax|@w %bx,%eax|@l %ebx,%eax|@q %rbx,%rax")},
      {"strings", forms("stos movs", "and $7,%ecx; lea 64(%rsi),%rdi; rep @#", kAll, "bwlq") +
                      forms("cmps scas", "and $7,%ecx; lea 64(%rsi),%rdi; repe @#", kAll, "b")},
  };
}

inline std::map<std::string, Family> on_vectors() {
  return {
      {"vector sums",
       two_vectors("paddb paddw paddd paddq psubb psubw psubd psubq paddsb paddsw paddusb paddusw "
                   "psubsb psubsw psubusb psubusw pavgb pavgw psadbw phaddw phaddd phaddsw phsubw "
                   "phsubd phsubsw psignb psignw psignd") +
           one_vector("pabsb pabsw pabsd")},
      {"vector logic", two_vectors("pand pandn por pxor andps andnps orps xorps andpd xorpd") +
                           one_vector("ptest") +
                           forms("pmovmskb movmskps movmskpd", "@ %xmm1,%eax|v@ %ymm1,%eax")},
      {"vector comparisons",
       two_vectors("pcmpeqb pcmpeqw pcmpeqd pcmpeqq pcmpgtb pcmpgtw pcmpgtd pcmpgtq pminub pminuw "
                   "pminud pminsb "
                   "pminsw pminsd pmaxub pmaxuw pmaxud pmaxsb pmaxsw pmaxsd") +
           forms("phminposuw", "@ %xmm1,%xmm0")},
      {"vector products",
       two_vectors("pmullw pmulld pmulhw pmulhuw pmuludq pmuldq pmaddwd pmaddubsw pmulhrsw") +
           forms("pclmulqdq", "@ $0,%xmm1,%xmm0|@ $17,%xmm1,%xmm0|v@ $1,%xmm2,%xmm1,%xmm0")},
      {"vector shifts",
       forms("psllw pslld psllq psrlw psrld psrlq psraw psrad",
             "@ $3,%xmm0|@ $77,%xmm0|@ %xmm1,%xmm0|v@ $15,%ymm1,%ymm0|v@ %xmm2,%ymm1,%ymm0|"
             "and $31,%eax; movd %eax,%xmm1; @ %xmm1,%xmm0",
             kAll) +
           forms("pslldq psrldq", "@ $3,%xmm0|@ $11,%xmm0|v@ $5,%ymm1,%ymm0") +
           forms("vpsllvd vpsllvq vpsrlvd vpsrlvq vpsravd",
                 "@ %xmm2,%xmm1,%xmm0|@ %ymm2,%ymm1,%ymm0")},
      {"vector shuffles",
       two_vectors("punpcklbw punpcklwd punpckldq punpcklqdq punpckhbw punpckhwd punpckhdq "
                   "punpckhqdq unpcklps "
                   "unpckhpd packsswb packssdw packuswb packusdw pshufb") +
           forms("pshufd pshuflw pshufhw", "@ $0x9c,%xmm1,%xmm0|v@ $0x2d,%ymm1,%ymm0") +
           forms("shufps shufpd palignr pblendw blendps blendpd",
                 "@ $0x13,%xmm1,%xmm0|v@ $6,%ymm2,%ymm1,%ymm0") +
           forms("pblendvb blendvps blendvpd", "@ %xmm0,%xmm2,%xmm1|v@ %ymm3,%ymm2,%ymm1,%ymm0") +
           forms("vpermd vpermps vpermilps vpermilpd", "@ %ymm2,%ymm1,%ymm0") +
           forms("vpermq", "@ $0x1e,%ymm1,%ymm0") +
           forms("vperm2i128 vpblendd", "@ $0x83,%ymm2,%ymm1,%ymm0")},
      {"vector moves",
       forms("movdqa movaps", "@ %xmm1,%xmm0|@ %xmm1,16(%rsi)|v@ %xmm1,%xmm0|v@ (%rsi),%ymm0") +
           forms("movdqu movups", "@ 3(%rsi),%xmm0|@ %xmm1,5(%rsi)|v@ %ymm1,7(%rsi)") +
           forms("movq movd", "@ %xmm1,%rax|@ %rbx,%xmm0|@ 4(%rsi),%xmm0|v@ %xmm1,(%rsi)") +
           forms("movq movss movsd movhlps movlhps movddup movshdup", "@ %xmm1,%xmm0") +
           forms("movhps movlps movss", "@ 8(%rsi),%xmm0|@ %xmm1,8(%rsi)") +
           forms("pmovzxbw pmovzxbd pmovzxbq pmovzxwd pmovzxwq pmovzxdq pmovsxbw pmovsxbd pmovsxbq "
                 "pmovsxwd "
                 "pmovsxwq pmovsxdq",
                 "@ %xmm1,%xmm0|v@ %xmm1,%ymm0") +
           forms("pextrb pextrw pextrd", "@ $3,%xmm1,%eax") +
           forms("pinsrb pinsrw pinsrd", "@ $2,%ebx,%xmm0") +
           forms("vpbroadcastb vpbroadcastw vpbroadcastd vpbroadcastq",
                 "@ %xmm1,%ymm0|@ 8(%rsi),%xmm0") +
           forms("vpmaskmovd vpmaskmovq", "@ (%rsi),%ymm1,%ymm0|@ %ymm0,%ymm1,(%rsi)") +
           forms("v",
                 "pextrq $1,%xmm1,%rax|pinsrq $1,%rbx,%xmm0|@inserti128 $1,%xmm2,%ymm1,%ymm0|"
                 "@extracti128 $1,%ymm1,%xmm0|@zeroupper|@psrld $28,%ymm1,%ymm1; @pgatherdd "
                 "%ymm2,(%rsi,%ymm1,4),%ymm0")},
  };
}

}  // namespace instructions

inline std::map<std::string, Family> instruction_families() {
  std::map<std::string, Family> all = instructions::on_integers();
  all.merge(instructions::on_vectors());
  return all;
}

}  // namespace everyn::test
