// The sweep of `everyn equal`: the program that a user would have written on the library.
#include <unistd.h>

#include <cmath>

#include "base/errors.hpp"
#include "candidate/solution.hpp"
#include "code/pair_methods.hpp"
#include "text/text.hpp"

namespace everyn::code {
namespace {

using candidate::Language;
using candidate::Words;

// The build writes the compiler's words for the library into a file, one a line. In an install they
// are relative to the folder of the programs, which $ORIGIN stands for.
Words library_words() {
  const Path folder = std::filesystem::canonical("/proc/self/exe").parent_path();
  for (const Path& file : {folder / "library-flags", folder / "../share/everyn/library-flags"}) {
    if (!std::filesystem::exists(file)) continue;
    const std::string text = read_file(file, kReadBufferSize);
    Words words;
    for (const std::string_view line : split(text, '\n')) {
      std::string word(line);
      constexpr std::string_view kOrigin = "$ORIGIN";
      if (const std::size_t at = word.find(kOrigin); at != std::string::npos)
        word.replace(at, kOrigin.size(), folder);
      if (!word.empty()) words.push_back(std::move(word));
    }
    return words;
  }
  throw BadInput("a sweep of two functions needs everyn's library, which is not installed with {}",
                 quote((folder / "everyn").string()));
}

// The names in the claim have been checked to be no more than names.
std::string program_text(const FunctionPair& pair) {
  const Signatures& signatures = pair.signatures();
  const ClaimInfo& claim = pair.claim();
  Words domains;
  for (const Type& type : signatures.domain)
    domains.push_back(fmt::format("everyn::all<{}>()", type.name));
  std::string tolerance;
  if (claim.tolerance) {
    tolerance = fmt::format(".within_{}({:a})",
                            claim.tolerance->unit == ErrorUnit::ulp ? "ulps" : "relative",
                            claim.tolerance->limit);
  }
  return fmt::format(R"(#include <everyn/everyn.hpp>
extern "C" {0} everyn_reference({2});
extern "C" {1} everyn_candidate({2});
int main(int argc, char** argv) {{
  everyn::Check check("{4}", everyn::product({5}), []({2}) {{ return everyn_reference({3}); }},
                      []({2}) {{ return everyn_candidate({3}); }});
  return everyn::main(argc, argv, check.revision("{6}"){7});
}}
)",
                     signatures.reference.result.name, signatures.candidate.result.name,
                     pair.parameter_list(Language::cpp), pair.argument_list(), claim.name,
                     joined(domains, ", "), claim.candidate.fingerprint, tolerance);
}

}  // namespace

FileDescriptor build_sweep(const FunctionPair& pair) {
  const process::ScratchFolder& scratch = pair.scratch();
  const Path object = scratch.path() / "functions.o";
  const Path program = scratch.path() / "sweep";
  const Words library = library_words();
  pair.compile("", {"-c", "-o", object});
  Words command = candidate::own_compiler(Language::cpp);
  const std::string compiler = command.front();
  command.insert(command.end(),
                 {"-std=gnu++20", "-O2", "-w", scratch.write("sweep.cpp", program_text(pair)),
                  object, "-o", program});
  std::ranges::copy(library, std::back_inserter(command));
  std::ranges::copy(link_options(pair.signatures().unit.language), std::back_inserter(command));
  const auto result = process::capture(command, scratch, candidate::kMaxCompileTime);
  if (!result.clean()) {
    candidate::refuse_source(
        pair.signatures().unit.file, compiler, result,
        "A sweep needs a compiler for C++20, and the libraries of oneTBB and fmt");
  }
  return open_to_read(program);
}

void run_sweep_program(const FileDescriptor& program, std::vector<std::string> command) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  ::setenv("EVERYN_TYPED_COMMAND", command.front().c_str(), 1);
  ::fexecve(program.get(), arguments.data(), environ);
  throw RunError("cannot start the sweep: {}", system_error_text());
}

}  // namespace everyn::code
