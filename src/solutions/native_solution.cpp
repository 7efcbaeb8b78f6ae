// Builds a C or C++ solution: as it is if it is a program, or with winner_loop.c if it is a
// function.
#include "base/errors.hpp"
#include "solutions/solution.hpp"

namespace everyn::solutions {

extern const char* const kWinnerLoop;  // winner_loop.c

namespace {

using toolchain::Signature;

bool is_near_name(std::string name) {
  std::erase(name, '_');
  return std::ranges::equal(name, std::string_view("countergame"), {},
                            [](unsigned char c) { return std::tolower(c); });
}

// The exact name wins. `ask` also finds a static or inline function that nothing calls, which
// leaves no trace in the object.
Signature function_in(const toolchain::Source& source, toolchain::Builder& builder, bool ask) {
  std::map<std::string, Signature> found;
  for (const Signature& function : source.contents.functions) {
    if (is_near_name(function.name)) found.emplace(function.name, function);
  }
  for (const char* name : {"counterGame", "counter_game"}) {
    if (!ask || found.contains("counterGame") || found.contains(name)) continue;
    if (auto type = builder.type_of(source, toolchain::pointer_to(name, source.unit.language)))
      found.emplace(name, std::move(*type)).first->second.name = name;
  }
  if (found.contains("counterGame")) return found.at("counterGame");
  if (found.size() > 1 && ask) {
    throw BadInput("{} has both {} and {}; name the one to check counterGame",
                   quote(source.unit.file.string()), found.begin()->first, found.rbegin()->first);
  }
  return found.empty() ? Signature() : found.begin()->second;
}

void bind_to(const toolchain::Executable& built, const Path& file, LoadedCode& code) {
  code.add({file, toolchain::fingerprint_of_code(built.path)});
  for (const Path& input : built.link_inputs) code.add(code_file(input));
}

}  // namespace

Solution native_solution(const Path& file, toolchain::Language language,
                         const process::ScratchFolder& scratch) {
  toolchain::Builder builder(scratch);
  const toolchain::Source source = builder.open(file, language);
  Words notes = source.notes();
  if (source.contents.defines("main")) {
    const toolchain::Executable program = builder.program(source);
    const toolchain::Runnable runnable = limited({program.path}, scratch);
    if (!ignores_its_input(runnable) || function_in(source, builder, true).name.empty()) {
      bind_to(program, file, *runnable.code);
      toolchain::Host::load({{.command = {source.idle_host}}, runnable.code, scratch.path()}, file);
      return {{"program", "main", "int main()", file, notes},
              runnable,
              true,
              NativeCode{{source}, function_in(source, builder, false)}};
    }
    notes.push_back(main_left_out(file));
  }
  const Signature function = function_in(source, builder, true);
  if (function.name.empty()) {
    throw BadInput(
        "{} has neither main() nor a function counterGame(n). For a method of a class, add one "
        "such as: "
        "std::string counterGame(unsigned long long n) {{ return Solution().counterGame(n); }}",
        quote(file.string()));
  }
  const std::string addition =
      fmt::format("#define EVERYN_FUNCTION {0}\n{1}", function.name, kWinnerLoop);
  const toolchain::Executable host = builder.host(source, addition);
  const toolchain::Runnable runnable = limited({host.path}, scratch);
  bind_to(host, file, *runnable.code);
  toolchain::Host::load(runnable, file);
  return {{"function", function.name, function.text(), toolchain::defining_source(function, file),
           notes},
          runnable,
          false,
          NativeCode{{source, addition}, function}};
}

}  // namespace everyn::solutions
