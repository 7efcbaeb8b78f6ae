#include "toolchain/build.hpp"

#include "base/errors.hpp"
#include "text/decoder.hpp"

namespace everyn::toolchain {

extern const char* const kHost;  // host.c

namespace {

// What the puzzle's own templates include.
constexpr const char* kCPrelude =
    "#include <assert.h>\n#include <ctype.h>\n#include <limits.h>\n#include <math.h>\n"
    "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <stdio.h>\n"
    "#include <stdlib.h>\n#include <string.h>\n";
constexpr const char* kCppPrelude = "#include <bits/stdc++.h>\nusing namespace std;\n";

// In C++, <math.h> and <stdlib.h> would overload the names.
constexpr const char* kCLibrary =
    "#ifdef __cplusplus\n#include <cmath>\n#include <cstdlib>\n#else\n#define _GNU_SOURCE 1\n"
    "#include <math.h>\n#include <stdbool.h>\n#include <stdlib.h>\n#endif\n#include <arpa/inet.h>\n"
    "#include <ctype.h>\n#include <inttypes.h>\n#include <strings.h>\n#include <wctype.h>\n";

}  // namespace

Words Source::notes() const {
  const std::string start = quote(unit.file.string()) + " does not build alone, so ";
  if (!unit.prelude.empty() && !unit.source.empty()) {
    return {fmt::format("{}standard headers{} were added in front of it.", start,
                        unit.language == Language::c ? "" : " and `using namespace std`")};
  }
  return unit.standard.empty() ? Words()
                               : Words{fmt::format("{}{} was added.", start, unit.standard)};
}

Source Builder::open(const Path& file, Language language) {
  const std::string text = decoded_text(read_file(file, kMaxSourceBytes), quote(file.string()));
  const auto reading = [&](const char* prelude, const char* standard) {
    return Unit{file, language, text, prelude, standard};
  };
  if (language == Language::c) return first_that_builds({reading("", ""), reading(kCPrelude, "")});
  return first_that_builds({reading("", ""), reading("", "-std=gnu++20"),
                            reading(kCppPrelude, "-std=gnu++17"),
                            reading(kCppPrelude, "-std=gnu++20")});
}

Source Builder::open_c_library(const Path& file, Language language) {
  return first_that_builds({{file, language, "", kCLibrary}});
}

Source Builder::first_that_builds(const std::vector<Unit>& readings) {
  const Path host_object = new_file(".o");
  const Path object = new_file(".o");
  if (!compiles(readings.front(), kHost, {"-c", "-o", host_object}))
    refuse(readings.front(), last_);
  for (const Unit& unit : readings) {
    auto contents = inspect(unit, "", object);
    // C compiles a call of what no header has declared, such as assert, and only the link fails.
    if (const auto idle =
            contents ? link(unit, "", {object, host_object}, {kWrapMain}) : std::nullopt)
      return {unit, std::move(*contents), host_object, idle->path};
  }
  refuse(readings.back(), last_);
}

std::optional<Signature> Builder::type_of(const Source& source, std::string_view declaration) {
  const auto object = inspect(source.unit, declaration, new_file(".o"));
  return object ? object->pointee : std::nullopt;
}

std::string Builder::last_message(const Source& source, std::string_view problem) const {
  return fmt::format("{} {}:\n{}", quote(source.unit.file.string()), problem,
                     printable_lines(last_.errors));
}

Executable Builder::program(const Source& source) {
  if (auto built = link(source.unit, source.unit.text(), {}, {})) return *built;
  refuse(source.unit, last_);
}

Executable Builder::host(const Source& source, std::string_view addition, const Words& inputs,
                         const Words& traced_symbols) {
  Words options{kWrapMain};
  for (const std::string& symbol : traced_symbols) options.push_back("-Wl,-y," + symbol);
  if (auto built = link(source.unit, source.unit.text(addition), inputs + Words{source.host_object},
                        options))
    return *built;
  refuse(source.unit, last_);
}

// Warnings change no code, and with the user's -Werror they could stop everyn's own additions.
bool Builder::compiles(const Unit& unit, std::string_view text, const Words& options,
                       const Words& inputs) {
  last_ = compile(own_compiler(unit.language), unit, text, options + Words{"-w"}, scratch_, inputs);
  if (!last_.ending) refuse(unit, last_);
  return last_.clean();
}

std::optional<ObjectFile> Builder::inspect(const Unit& unit, std::string_view addition,
                                           const Path& object) {
  if (!compiles(unit, unit.text(addition),
                {"-g", "-gno-split-dwarf", "-fno-lto", "-c", "-o", object}))
    return std::nullopt;
  return read_object(object);
}

// A proof needs the executable's symbols and lines, which change none of its code. The linker lists
// its inputs for -t, and says "FILE: definition of SYMBOL" for -y.
std::optional<Executable> Builder::link(const Unit& unit, std::string_view text,
                                        const Words& inputs, const Words& options) {
  Executable built{new_file("")};
  const Words last{"-g1", "-gno-split-dwarf", "-Wl,--build-id=none,-t", "-o", built.path};
  if (!compiles(unit, text, options + link_flags() + last, inputs)) return std::nullopt;
  for (const std::string& line : words_of(last_.output + '\n' + last_.errors, "\n")) {
    const std::size_t defines = line.rfind(": definition of ");
    std::string_view name = std::string_view(line).substr(0, defines);
    if (const std::size_t tool = name.rfind(": "); tool != std::string::npos)
      name.remove_prefix(tool + 2);
    // It may be followed by "(member.o)" or the like.
    if (name.ends_with(')')) name = trimmed(name.substr(0, name.rfind('(')));
    built.definitions += defines != std::string::npos ? 1 : 0;
    std::error_code missing;
    const Path file = std::filesystem::canonical(name, missing);
    if (missing || name.starts_with(scratch_.path().native())) continue;
    if (defines != std::string::npos) built.definers.push_back(file);
    if (file.extension() == ".a" || file.extension() == ".o") built.link_inputs.push_back(file);
  }
  return built;
}

Path Builder::new_file(std::string_view ending) {
  return scratch_.path() / fmt::format("built-{}{}", ++files_, ending);
}

std::string pointer_to(const std::string& name, Language language) {
  if (language == Language::cpp)
    return fmt::format("auto* volatile everyn_function = &{};\n", name);
  // The first line gives an inline function of C99 a body to point to.
  return fmt::format(
      "extern __typeof__({0}) {0};\n__typeof__({0})* volatile everyn_function = &{0};\n", name);
}

}  // namespace everyn::toolchain
