#include "equal/named_function.hpp"

#include <set>

#include "base/errors.hpp"
#include "equal/hosted_evaluator.hpp"
#include "os/fingerprint.hpp"

namespace everyn::equal {

extern const char* const kOpenLibrary;  // open_library.c

namespace {

using toolchain::Language;

bool is_file(const Path& path) {
  std::error_code missing;
  return std::filesystem::exists(path, missing);
}

// The text becomes code, so it must be no more than a name or a declaration.
std::string name_in(const std::string& function) {
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_:<>, ()*&").find(static_cast<char>(c)) != std::string::npos;
  };
  const std::size_t open = function.find('(');
  const Words words = words_of(function.substr(0, open), open == std::string::npos ? "" : " *&");
  if (words.empty() || function.size() > 500 || !std::ranges::all_of(function, is_allowed))
    throw BadInput("{} is not the name or the declaration of a function", quote(function));
  return words.back();
}

bool takes_the_same(const toolchain::Signature& a, const toolchain::Signature& b) {
  const auto number = [](const toolchain::DeclaredType& type) {
    return std::pair(type.number, type.written);
  };
  return a.result.number == b.result.number &&
         std::ranges::equal(a.parameters, b.parameters, {}, number, number);
}

// Nothing if it has no DWARF, or the name is overloaded.
std::optional<toolchain::Signature> recorded_signature(const toolchain::ObjectFile& binary,
                                                       const std::string& name) {
  std::optional<toolchain::Signature> found;
  for (const toolchain::Signature& function : binary.functions) {
    if (function.name != name || !function.is_external) continue;
    if (found && !takes_the_same(*found, function)) return std::nullopt;
    found = function;
  }
  return found;
}

}  // namespace

FunctionName FunctionName::parse(const std::string& typed) {
  // Both parts may have colons of their own.
  std::size_t colon = typed.find(':');
  for (std::size_t next = colon; next != std::string::npos; next = typed.find(':', next + 1)) {
    if (is_file(typed.substr(0, next))) colon = next;
  }
  if (colon == std::string::npos || colon == 0)
    throw BadInput("{}: write WHERE:FUNCTION for each side, or FILE REFERENCE CANDIDATE",
                   quote(typed));
  return {typed.substr(0, colon), typed.substr(colon + 1)};
}

NamedFunction::NamedFunction(FunctionName typed, toolchain::Builder& builder,
                             const NamedFunction* other)
    : typed_(std::move(typed)), builder_(builder), name_(name_in(typed_.function)) {
  if (const auto language = toolchain::language_of(typed_.where)) {
    open_source(*language, other);
  } else if (!open_binary()) {
    return;
  }
  signature_.name = name_;
  // Fortran passes by address. Only a declaration that was typed says that it is of one number.
  const bool may_point = kind_ != Kind::source && name_ != typed_.function;
  const auto require_number = [&](const toolchain::DeclaredType& type, const std::string& what,
                                  bool pointer) {
    if (type.number && (pointer || !type.is_pointer)) return;
    throw BadInput(
        "{} of {} is {}, which is neither an integer of up to 64 bits nor a float; write a "
        "function "
        "that wraps it",
        what, quote(name_), quote(type.text));
  };
  if (signature_.result.text != "void" || results_of(signature_).empty())
    require_number(signature_.result, "the result", false);
  for (std::size_t i = 0; i < signature_.parameters.size(); ++i) {
    if (!signature_.parameters[i].written)
      require_number(signature_.parameters[i], fmt::format("parameter {}", i + 1), may_point);
  }
  if (const std::size_t inputs = inputs_of(signature_).size(); inputs == 0 || inputs > kMaxAxes)
    throw BadInput(
        "{} must have 1 to {} parameters that take numbers; a pointer that is not to const takes a "
        "result",
        quote(name_), kMaxAxes);
}

void NamedFunction::open_source(Language language, const NamedFunction* other) {
  const bool is_open = other != nullptr && other->typed_.where == typed_.where &&
                       !other->source_.unit.source.empty();
  source_ = is_open ? other->source_ : builder_.open(typed_.where, language);
  notes_ = source_.notes();
  if (find_types()) {
    if (source_.contents.defines("main"))
      notes_.push_back(fmt::format("The main() of {} was left out, and so was all that it sets up.",
                                   quote(typed_.where.string())));
    return;
  }
  const std::string problem = fmt::format(
      "has no {}function {}{}", language == Language::c ? "" : "single ", quote(typed_.function),
      language == Language::c ? "" : ". If the name is overloaded, give the declaration");
  const std::string refusal = builder_.last_message(source_, problem);
  // Headers in front would change the file, so a function of the C library is built apart from it.
  if (!typed_.must_be_its_own) source_ = builder_.open_c_library(typed_.where, language);
  if (typed_.must_be_its_own || !find_types()) throw BadInput("{}", refusal);
  notes_.clear();
}

bool NamedFunction::find_types() {
  const Language language = source_.unit.language;
  const auto& defined = source_.contents.functions;
  const auto definition = std::ranges::find(defined, name_, &toolchain::Signature::name);
  const bool is_bare = name_ == typed_.function;
  pointer_ = is_bare ? toolchain::pointer_to(name_, language)
                     : fmt::format("#include <stdint.h>\n{} = &{};\n", declared_pointer(), name_);
  // C only warns of a pointer that has another type.
  if (!is_bare && language == Language::c) {
    pointer_ += fmt::format(
        "_Static_assert(__builtin_types_compatible_p(__typeof__(*everyn_function), "
        "__typeof__({})), \"it has other types\");\n",
        name_);
  }
  // A definition in the old style has types that a pointer to it lacks.
  if (is_bare && language == Language::c && definition != defined.end()) {
    unmask_ = fmt::format("#undef {}\n", name_);
    signature_ = *definition;
    return true;
  }
  const auto found = builder_.type_of(source_, pointer_);
  signature_ = found.value_or(signature_);
  signature_.file = definition != defined.end() ? definition->file : "";
  return found.has_value();
}

std::string NamedFunction::declared_pointer() const {
  std::string text = typed_.function;
  return text.replace(text.rfind(name_, text.find('(')), name_.size(),
                      "(*volatile everyn_function)");
}

// False if its types are not known.
bool NamedFunction::open_binary() {
  const std::string& where = typed_.where.native();
  // The loader looks for a library that is given by its name alone.
  const bool is_soname =
      !is_file(where) && !typed_.where.has_parent_path() && where.find(".so") != std::string::npos;
  if (!is_soname) std::ignore = open_to_read(where);
  toolchain::ObjectFile binary =
      is_soname ? toolchain::ObjectFile() : toolchain::read_object(where);
  kind_ = is_soname || binary.is_shared ? Kind::shared : Kind::linked;
  symbols_ = std::move(binary.symbols);
  if (!is_soname && symbols_.empty()) {
    throw BadInput(
        "{} is neither C or C++ source, by the ending of its name, nor an object, an archive or a "
        "shared library with symbols; compile it first",
        quote(where));
  }
  const bool needs_cpp = std::ranges::any_of(symbols_, [](const toolchain::Symbol& symbol) {
    return symbol.name.starts_with("_Z") || symbol.name.starts_with("__gxx");
  });
  symbol_ = symbol_in_binary();
  source_ = builder_.open_c_library(where, needs_cpp ? Language::cpp : Language::c);
  const bool is_bare = name_ == typed_.function;
  const auto found =
      builder_.type_of(source_, is_bare ? fmt::format("__typeof__({})* everyn_function;", name_)
                                        : declared_pointer() + " = 0;");
  if (!is_bare && !found)
    throw BadInput("{}",
                   builder_.last_message(source_, "is given a declaration that does not compile"));
  const auto recorded = recorded_signature(binary, name_);
  if (!is_bare && found && recorded && !takes_the_same(*found, *recorded)) {
    throw BadInput("{} was compiled as {}, by the DWARF in {}", quote(name_),
                   printable(recorded->text()), quote(where));
  }
  const auto known = is_bare && recorded ? recorded : found;
  signature_ = known.value_or(signature_);
  return known.has_value();
}

std::string NamedFunction::symbol_in_binary() const {
  std::set<std::string> found;
  for (const toolchain::Symbol& symbol : symbols_) {
    if (symbol.is_defined && symbol.plain_name == name_) found.insert(symbol.name);
  }
  if (found.empty() || found.contains(name_)) return name_;
  if (found.size() == 1) return *found.begin();
  throw BadInput("{} is overloaded in {}; name one of its symbols: {}", quote(name_),
                 quote(typed_.where.string()),
                 printable(joined({found.begin(), found.end()}, ", ")));
}

void NamedFunction::take_types_of(const NamedFunction* other) {
  if (!signature_.parameters.empty()) return;
  if (other == nullptr || other->signature_.parameters.empty()) {
    throw BadInput(
        "a binary does not say which types {} has; give them, as in {}", quote(name_),
        shell_word(fmt::format("{}:uint64_t {}(uint64_t)", typed_.where.string(), name_)));
  }
  signature_ = other->signature_;
  signature_.name = name_;
  notes_.push_back(fmt::format("The types of {} in {} are assumed to be those of the other side.",
                               quote(name_), quote(typed_.where.string())));
}

// A mangled name holds the types of the parameters, and the compiler can read those.
void NamedFunction::require_fit_with_symbol() {
  const auto symbol = std::ranges::find(symbols_, symbol_, &toolchain::Symbol::name);
  if (symbol == symbols_.end() || symbol->parameters.empty()) return;
  const auto own =
      builder_.type_of(source_, fmt::format("void (*everyn_function){};", symbol->parameters));
  if (own &&
      std::ranges::equal(own->parameters, signature_.parameters, {},
                         &toolchain::DeclaredType::number, &toolchain::DeclaredType::number)) {
    for (std::size_t i = 0; i < own->parameters.size(); ++i)
      signature_.parameters[i].is_pointer =
          own->parameters[i].text.ends_with('&') || own->parameters[i].is_pointer;
    return;
  }
  throw BadInput("{} in {} takes {}, and so is not {}; give its declaration", quote(name_),
                 quote(typed_.where.string()), printable(symbol->parameters),
                 printable(signature_.text()));
}

std::string NamedFunction::pointer_into_binary() const {
  const Language language = source_.unit.language;
  Words parameters;
  for (const toolchain::DeclaredType& type : signature_.parameters)
    parameters.push_back(spelling(type.written.value_or(type.type()), language) +
                         (type.is_pointer ? "*" : ""));
  const std::string type =
      fmt::format("typedef {} everyn_type({});\n",
                  signature_.result.number ? spelling(signature_.result.type(), language) : "void",
                  joined(parameters, ", "));
  if (kind_ == Kind::shared) {
    return fmt::format("{}everyn_type* volatile everyn_function;\n#define EVERYN_SYMBOL \"{}\"\n{}",
                       type, symbol_, kOpenLibrary);
  }
  return fmt::format(
      "{}everyn_type everyn_target __asm__(\"{}\");\neveryn_type* volatile everyn_function = "
      "everyn_target;\n",
      type, symbol_);
}

// The loader knows best, but of what lies in the executable only the linker knows.
std::string NamedFunction::defining_file(const toolchain::Executable& built,
                                         const std::optional<Path>& library) const {
  std::string where = typed_.where;
  if (kind_ == Kind::shared) return is_file(where) ? where : library.value_or(where).string();
  if (!library && built.definers.empty() && kind_ == Kind::source)
    return defining_source(signature_, where);
  const Path other =
      library.value_or(built.definers.empty() ? typed_.where : built.definers.front());
  if (std::filesystem::equivalent(other, where)) return where;
  if (!typed_.must_be_its_own) return other;
  throw BadInput(
      "{} does not define {}, which comes from {}; name that file if it is what you mean",
      quote(where), quote(name_), shell_word(other.string()));
}

BuiltFunction NamedFunction::load(const std::string& role, const CallPlan& plan,
                                  const std::shared_ptr<LoadedCode>& code, const Path& scratch) {
  require_fit_with_symbol();
  const bool is_shared = kind_ == Kind::shared;
  const std::string path =
      is_file(typed_.where) ? std::filesystem::canonical(typed_.where) : typed_.where;
  // What the source itself defines is not traced: a static function is none of the linker's
  // business.
  const bool is_weak =
      std::ranges::any_of(source_.contents.symbols,
                          [&](const toolchain::Symbol& s) { return s.is_weak && s.name == name_; });
  const bool is_own = kind_ == Kind::source && !signature_.file.empty() && !is_weak;
  const Words traced =
      is_shared || is_own ? Words() : Words{kind_ != Kind::source ? symbol_ : name_};
  // A shared library may count on the program to bring libm, or what LDLIBS names.
  const Words inputs =
      kind_ == Kind::source ? Words() : Words{is_shared ? "-Wl,--no-as-needed" : path};
  const std::string loop = (kind_ != Kind::source ? pointer_into_binary() : unmask_ + pointer_) +
                           call_text(signature_, plan, source_.unit.language);
  const toolchain::Executable built = builder_.host(source_, loop, inputs, traced);
  if (is_weak && built.definitions > 1) {
    throw BadInput(
        "{} is weak in {}, and a file that is linked with it defines it too; name the one that you "
        "mean, and link only that",
        quote(name_), quote(typed_.where.string()));
  }
  if (is_shared && !toolchain::own_link_flags().empty()) {
    notes_.push_back(fmt::format(
        "A library in LDFLAGS or LDLIBS takes the place of any with its name that {} needs.",
        quote(typed_.where.string())));
  }
  const toolchain::Runnable runnable{
      {.command = {built.path}, .environment = {{"EVERYN_LIBRARY", path}}}, code, scratch};
  const std::optional<Path> library = toolchain::Host::load(runnable, typed_.where);
  const detail::Type result = results_of(signature_).at(plan.result).type();
  BuiltFunction loaded{{.result = result},
                       {role, name_, signature_.text(), defining_file(built, library), notes_}};
  // The role is part of it, as the same two libraries could change places.
  code->add({typed_.where, fingerprint(role + toolchain::fingerprint_of_code(built.path) +
                                       (library ? code_file(*library).fingerprint : ""))});
  for (const Path& input : built.link_inputs) code->add(code_file(input));
  loaded.code.build = {.executable = built.path,
                       .environment = runnable.launch.environment,
                       .mailbox = one_call(result),
                       .title = name_,
                       .opens_library = is_shared};
  if (kind_ == Kind::source && !library && built.definers.empty())
    loaded.code.recipe = {source_, loop};

  std::ranges::transform(inputs_of(signature_), std::back_inserter(loaded.function.parameters),
                         &toolchain::DeclaredType::type);
  loaded.function.make_evaluator = [runnable](Side& side) {
    return make_hosted_evaluator(side, runnable);
  };
  return loaded;
}

}  // namespace everyn::equal
