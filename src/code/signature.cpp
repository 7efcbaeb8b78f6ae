#include "code/signature.hpp"

#include <sstream>

#include "base/errors.hpp"
#include "candidate/solution.hpp"
#include "text/decoder.hpp"
#include "text/text.hpp"

namespace everyn::code {
namespace {

using candidate::Language;
using candidate::Unit;
using candidate::Words;

constexpr std::array kTypes{
    Type{"bool", ValueFormat::number, 1},
    Type{"signed char", ValueFormat::signed_number, 8},
    Type{"unsigned char", ValueFormat::number, 8},
    Type{"short", ValueFormat::signed_number, 16},
    Type{"unsigned short", ValueFormat::number, 16},
    Type{"int", ValueFormat::signed_number, 32},
    Type{"unsigned", ValueFormat::number, 32},
    Type{"long", ValueFormat::signed_number, 64},
    Type{"unsigned long", ValueFormat::number, 64},
    Type{"long long", ValueFormat::signed_number, 64},
    Type{"unsigned long long", ValueFormat::number, 64},
    Type{"_Float16", ValueFormat::float16, 16},
    Type{"float", ValueFormat::float32, 32},
    Type{"double", ValueFormat::float64, 64},
    Type{"long double", ValueFormat::float64, 80},
};

constexpr std::string_view kMark = "everyn-types:";

// EVERYN_CODE(IS) is the place in kTypes of the type for which IS holds, or -1.
std::string code_macro(Language language) {
  std::string text =
      "#undef int\n#ifdef __FLT16_MAX__\n#define EVERYN_HALF(IS) IS(_Float16)\n#else\n"
      "#define EVERYN_HALF(IS) 0\n#endif\n"
      "#define EVERYN_CODE(IS) (IS(char) ? ((char)-1 < 0 ? 1 : 2) : ";
  for (std::size_t i = 0; const Type& type : kTypes) {
    text += fmt::format("{} ? {} : ",
                        type.bits == 16 && is_float(type.format)
                            ? "EVERYN_HALF(IS)"
                            : fmt::format("IS({})", type.spelling(language)),
                        i++);
  }
  return text + "-1)\n";
}

std::string cpp_probe(const std::array<std::string, 2>& functions) {
  return code_macro(Language::cpp) + fmt::format(R"(
#define EVERYN_IS(type) __is_same(const T&, const type&)
template <class T> int everyn_code() {{ return EVERYN_CODE(EVERYN_IS); }}
template <class T> struct everyn_value {{ using type = T; }};
template <class T> struct everyn_value<const T&> {{ using type = T; }};
template <class T> struct everyn_value<T&> {{ using type = void*; }};
template <> int everyn_code<void>() {{ return -1; }}
template <class R, class... P> void everyn_show(R (*)(P...)) {{
  const int codes[] = {{everyn_code<R>(), everyn_code<typename everyn_value<P>::type>()...}};
  __builtin_printf("\n{}");
  for (int code : codes) __builtin_printf(" %d", code);
}}
int main() {{ everyn_show(&{}); everyn_show(&{}); __builtin_printf("\n"); }}
)",
                                                 kMark, functions[0], functions[1]);
}

// C cannot take a function's type apart, so each parameter's text is put into a type of its own.
std::string c_probe(const std::array<std::string, 2>& functions, const Unit& unit,
                    const std::string& preprocessed) {
  std::string text = code_macro(Language::c) + "int main(void) {\n";
  const auto show = [&](const std::string& test) {
    text += fmt::format(
        "#undef EVERYN_IS\n#define EVERYN_IS(everyn_type) __builtin_types_compatible_p({})\n"
        "__builtin_printf(\" %d\", EVERYN_CODE(EVERYN_IS));\n",
        test);
  };
  for (const std::string& function : functions) {
    const auto parameters = candidate::declared_parameters(preprocessed, function);
    if (!parameters)
      throw BadInput("{} has no function {}", quote(unit.file.string()), quote(function));
    text += fmt::format("__builtin_printf(\"\\n{}\");\n", kMark);
    show(fmt::format("__typeof__({}({})), everyn_type", function,
                     joined(Words(parameters->size(), "0"), ", ")));
    for (std::string parameter : *parameters) {
      std::ranges::replace(parameter, '\n', ' ');
      show(fmt::format("void({}), void(everyn_type)", parameter));
    }
  }
  return text + "__builtin_printf(\"\\n\");\n}\n";
}

Signature signature_from(const std::string& function, std::string_view line) {
  std::istringstream codes{std::string(line)};
  std::vector<Type> types;
  for (int code = 0; codes >> code;) {
    const bool is_known = code >= 0 && std::cmp_less(code, kTypes.size());
    if (!is_known || (!types.empty() && kTypes[static_cast<std::size_t>(code)].bits > 80)) {
      throw BadInput(
          "{} of {} is neither an integer of up to 64 bits nor a float; write a function "
          "that wraps it",
          types.empty() ? "the result" : fmt::format("parameter {}", types.size()),
          quote(function));
    }
    types.push_back(kTypes[static_cast<std::size_t>(code)]);
  }
  if (types.size() < 2 || types.size() > kMaxAxes + 1)
    throw BadInput("{} must have 1 to {} parameters", quote(function), kMaxAxes);
  return {function, types.front(), {types.begin() + 1, types.end()}};
}

std::vector<Type> common_domain(const Signature& a, const Signature& b) {
  if (a.parameters.size() != b.parameters.size()) {
    throw BadInput("{} has {} and {} has {}; they must have as many", quote(a.function),
                   counted(a.parameters.size(), "parameter"), quote(b.function),
                   b.parameters.size());
  }
  if (is_float(a.result.format) != is_float(b.result.format) || b.result.bits > 64 ||
      (is_float(b.result.format) && a.result.bits < b.result.bits)) {
    throw BadInput(
        "{} returns {} and {} returns {}; both must return integers, or else the "
        "candidate a float or a double and the reference that or a wider one",
        quote(a.function), a.result.name, quote(b.function), b.result.name);
  }
  std::vector<Type> domain;
  for (const Type& first : a.parameters) {
    const Type& second = b.parameters[domain.size()];
    const Type& narrower = first.holds_all_of(second) ? second : first;
    if (!second.holds_all_of(narrower) || narrower.bits > 64) {
      throw BadInput(
          "parameter {} is {} in {} and {} in {}; one must have at most 64 bits, and the "
          "other must hold all of its values",
          domain.size() + 1, first.name, quote(a.function), second.name, quote(b.function));
    }
    domain.push_back(narrower);
  }
  return domain;
}

// The names become code, so they must be no more than names.
void require_name(const std::string& name) {
  const auto allowed = [](char c) {
    return candidate::is_name_letter(c) || std::string_view(":<>, ").find(c) != std::string::npos;
  };
  if (name.empty() || name.size() > 200 || !std::ranges::all_of(name, allowed))
    throw BadInput("{} is not the name of a function", quote(name));
}

Signatures probed(const Unit& unit, std::string preprocessed, const Path& probe,
                  const std::array<std::string, 2>& functions,
                  const process::ScratchFolder& scratch) {
  const auto run = process::capture({probe}, scratch, Seconds(30), candidate::kMaxMemory);
  std::vector<Signature> found;
  for (const std::string_view line : split(run.output, '\n')) {
    if (line.starts_with(kMark) && found.size() < 2)
      found.push_back(signature_from(functions[found.size()], line.substr(kMark.size())));
  }
  if (found.size() < 2) {
    throw BadInput("{} compiles, but fails before any function is called: {}",
                   quote(unit.file.string()), run.ending ? run.ending->text() : "it hangs");
  }
  return {unit, std::move(preprocessed), found[0], found[1], common_domain(found[0], found[1])};
}

}  // namespace

bool Type::holds_all_of(const Type& other) const {
  if (is_float(format) != is_float(other.format)) return false;
  if (is_float(format) || format == other.format) return bits >= other.bits;
  return format == ValueFormat::signed_number && bits > other.bits;
}

Words link_options(Language language) {
  Words options = candidate::own_flags(language);
  std::erase_if(options, [](const std::string& flag) {
    return std::ranges::none_of(
        std::array{"-l", "-L", "-Wl,", "-fsanitize", "-fopenmp", "-pthread"},
        [&](const char* start) { return flag.starts_with(start); });
  });
  options.emplace_back("-lm");
  return options;
}

Signatures signatures_in(const Path& file, const std::string& reference,
                         const std::string& candidate, const process::ScratchFolder& scratch) {
  const std::array functions{reference, candidate};
  std::ranges::for_each(functions, require_name);
  const auto language = candidate::language_of(file);
  if (!language) throw BadInput("{}: the name must end in .c, .cpp or .cc", quote(file.string()));
  const std::string source = decoded_text(read_file(file, candidate::kMaxSourceBytes));
  const Words compiler = candidate::own_compiler(*language);
  const Path probe = scratch.path() / "probe";
  Words link = link_options(*language);
  link.insert(link.end(), {"-O0", "-o", probe});

  const std::vector<Unit> readings = candidate::readings_of(file, *language, source);
  process::Captured result;
  for (const Unit& unit : readings) {
    const auto compiles = [&](const std::string& text, const Words& options) {
      result = candidate::compile(compiler, unit, text, options, scratch);
      if (!result.ending) candidate::refuse_unit(unit, result);
      return result.clean();
    };
    if (!compiles(unit.text(), {"-E", "-P"})) break;
    std::string preprocessed = std::move(result.output);
    const std::string text =
        *language == Language::c ? c_probe(functions, unit, preprocessed) : cpp_probe(functions);
    if (compiles(unit.text_with(text), link))
      return probed(unit, std::move(preprocessed), probe, functions, scratch);
    // Errors in the probe would mean nothing to the user, so it says what they stand for.
    const process::Captured failure = result;
    if (failure.errors.find("everyn's harness:") != std::string::npos &&
        failure.errors.find("undefined reference") == std::string::npos &&
        compiles(unit.text_with(""), {"-fsyntax-only"})) {
      throw BadInput(
          "{} compiles, but {} and {} are not both plain functions of it that take "
          "numbers. For a method, a template or an overloaded name, write a function "
          "that wraps it",
          quote(file.string()), quote(reference), quote(candidate));
    }
  }
  candidate::refuse_unit(readings.back(), result);
}

}  // namespace everyn::code
