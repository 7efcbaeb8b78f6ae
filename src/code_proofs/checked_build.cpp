#include "code_proofs/checked_build.hpp"

#include <fmt/format.h>

namespace everyn::code_proofs {
namespace {

// everyn-prover looks at the arguments of these before they run.
constexpr std::array kWrapped{"memcpy", "memmove", "memset", "memcmp", "strncpy"};

// The prover checks each access itself, in the libraries too, so AddressSanitizer need only mark
// the margins of variables. The other checks that are left out need a runtime. These flags come
// after the user's, and the macros take the place of attributes, so that no check is turned off.
Words sanitizer_flags(bool is_clang) {
  const Words common = words_of(
      "-g -gno-split-dwarf -fno-lto -fno-omit-frame-pointer -fno-stack-protector -U_FORTIFY_SOURCE "
      "-D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fsanitize-address-use-after-scope "
      "-fno-sanitize=vptr,pointer-overflow,object-size -fsanitize-recover=undefined "
      "-fno-sanitize-undefined-trap-on-error -Dno_sanitize(...)=unused "
      "-D__no_sanitize__(...)=unused "
      "-Dno_sanitize_undefined=unused -Dno_sanitize_address=unused -fsized-deallocation -w");
  return common +
         words_of(is_clang ? "-fno-sanitize=function,float-cast-overflow -fno-sanitize-ignorelist "
                             "-mllvm -asan-instrument-reads=0 -mllvm -asan-instrument-writes=0 "
                             "-mllvm -asan-globals-live-support=0"
                           : "--param asan-instrument-reads=0 --param asan-instrument-writes=0");
}

// Empty functions in place of the sanitizers' runtime. The prover knows them by their names.
std::string stand_in_for_runtime(const toolchain::ObjectFile& object) {
  std::string text = ".section .note.GNU-stack,\"\",@progbits\n";
  const auto define = [&](std::string_view name, std::string_view body) {
    text += fmt::format(".text\n.globl {0}\n.type {0}, @function\n{0}: {1}\n", name, body);
  };
  for (const char* name : kWrapped) {
    define(fmt::format("__wrap_{}", name), "");
    define(fmt::format("__asan_{}", name), fmt::format("jmp __real_{}@PLT", name));
  }
  for (const toolchain::Symbol& symbol : object.symbols) {
    const std::string& name = symbol.name;
    if (symbol.is_defined || name.starts_with("__asan_mem")) continue;
    if (name.starts_with("__asan_option_")) {
      text += fmt::format(".comm {}, 8, 8\n", name);
    } else if (name.starts_with("__asan_") || name.starts_with("__ubsan_")) {
      define(name, "ret");
    }
  }
  return text;
}

std::string first_error(const process::Captured& result) {
  for (const std::string_view line : split(result.errors, '\n')) {
    if (line.find("error") != std::string_view::npos ||
        line.find("undefined") != std::string_view::npos)
      return std::string(line);
  }
  return result.ending ? result.ending->text() : "it took too long";
}

}  // namespace

CheckedBuild checked_build(const toolchain::Recipe& recipe, const std::string& name,
                           const process::ScratchFolder& scratch) {
  const toolchain::Source& source = recipe.source;
  const toolchain::Unit& unit = source.unit;
  const Words compiler = toolchain::own_compiler(unit.language);
  const Path executable = scratch.path() / name;
  const Path object = scratch.path() / (name + ".o");
  process::Captured result;
  // An inline function of C99 has no body to call unless it is inlined.
  for (const char* linkage : {"-O0", "-O1"}) {
    result = toolchain::compile(
        compiler, unit, unit.text(recipe.addition),
        sanitizer_flags(source.contents.is_by_clang) + Words{linkage, "-c", "-o", object}, scratch);
    if (!result.clean()) break;
    Words inputs{object,
                 scratch.write(name + ".s", stand_in_for_runtime(toolchain::read_object(object)))};
    if (!recipe.addition.empty()) inputs = inputs + Words{source.host_object, toolchain::kWrapMain};
    for (const char* wrapped : kWrapped) inputs.push_back(fmt::format("-Wl,--wrap={}", wrapped));
    result = process::capture({compiler + inputs + unit.flags() + toolchain::link_flags() +
                               Words{"-fno-sanitize=all", "-w", "-o", executable}},
                              scratch, toolchain::kMaxCompileTime);
    if (result.clean()) return {executable};
  }
  return {.problem = fmt::format("{} cannot build {} with its sanitizers: {}", compiler.front(),
                                 quote(unit.file.string()), first_error(result))};
}

}  // namespace everyn::code_proofs
