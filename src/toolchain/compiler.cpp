#include "toolchain/compiler.hpp"

#include "base/errors.hpp"
#include "os/environment.hpp"

namespace everyn::toolchain {
namespace {

Words words_of_variable(const char* name) { return words_of(environment_variable(name)); }

}  // namespace

std::optional<Language> language_of(const Path& file) {
  const std::string ending = file.extension();
  if (ending == ".c") return Language::c;
  for (const char* cpp : {".cpp", ".cc", ".cxx", ".c++", ".C", ".CPP", ".hpp", ".h"}) {
    if (ending == cpp) return Language::cpp;
  }
  return std::nullopt;
}

std::string Unit::text(std::string_view addition) const {
  // The compiler's messages then name the user's file and lines.
  std::string name = printable(file.string());
  std::ranges::replace_if(name, [](char c) { return c == '"' || c == '\\'; }, '_');
  // Contest code often makes int a long long.
  return fmt::format("{}#line 1 \"{}\"\n{}\n\n#line 1 \"everyn's addition\"\n#undef int\n{}\n",
                     prelude, name, source, addition);
}

Words Unit::flags() const {
  return words_of("-O2 " + standard) + words_of_variable("CPPFLAGS") +
         words_of_variable(language == Language::c ? "CFLAGS" : "CXXFLAGS");
}

Words own_compiler(Language language) {
  const bool is_c = language == Language::c;
  Words named = words_of_variable(is_c ? "CC" : "CXX");
  if (named.empty()) named.emplace_back(is_c ? "cc" : "c++");
  return named;
}

Words own_link_flags() { return words_of_variable("LDFLAGS") + words_of_variable("LDLIBS"); }

// Before glibc 2.34, dlopen is in a library of its own.
Words link_flags() { return own_link_flags() + Words{"-lm", "-ldl"}; }

// The text comes on standard input, so that the name of a scratch folder never enters a build and
// the same source gives the same bytes.
process::Captured compile(const Words& compiler, const Unit& unit, std::string_view text,
                          const Words& options, const process::ScratchFolder& scratch,
                          const Words& inputs) {
  const Words source{"-iquote",
                     std::filesystem::absolute(unit.file).parent_path(),
                     "-x",
                     unit.language == Language::c ? "c" : "c++",
                     "/proc/self/fd/0",
                     "-x",
                     "none"};
  return process::capture({.command = compiler + source + inputs + unit.flags() + options,
                           .environment = {{"LC_ALL", "C"}},
                           .input = scratch.write("source", text)},
                          scratch, kMaxCompileTime);
}

std::string printable_lines(std::string_view message) {
  Words lines;
  for (const std::string_view line : split(trimmed(message), '\n'))
    lines.push_back(printable(line));
  return joined(lines, "\n");
}

void refuse(const Path& file, const std::string& tool, const process::Captured& result,
            std::string_view advice) {
  if (!result.ending) {
    throw BadInput("{} did not finish with {} in {}", tool, quote(file.string()),
                   duration_text(kMaxCompileTime));
  }
  if (result.ending->not_runnable() && result.errors.empty())
    throw BadInput("{} needs {}, which was not found; install it", quote(file.string()),
                   quote(tool));
  throw BadInput("{} cannot be built or loaded:\n{}", quote(file.string()),
                 printable_lines(fmt::format("{}\n{}", trimmed(result.errors), advice)));
}

void refuse(const Unit& unit, const process::Captured& result) {
  refuse(unit.file, own_compiler(unit.language).front(), result,
         fmt::format("Headers are looked for beside the file. Give other folders in {}, and "
                     "libraries in LDLIBS",
                     unit.language == Language::c ? "CFLAGS" : "CXXFLAGS"));
}

}  // namespace everyn::toolchain
