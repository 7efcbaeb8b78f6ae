#include "equal/call_text.hpp"

namespace everyn::equal {

extern const char* const kFunctionLoop;  // function_loop.c

namespace {

using toolchain::DeclaredType;
using toolchain::Language;

std::string argument_text(detail::Type own, detail::Type given, std::size_t place,
                          Language language) {
  if (!is_float(own) || own == given)
    return fmt::format("EVERYN_VALUE({}, EVERYN_BITS({}))", spelling(given, language), place);
  return fmt::format("EVERYN_WIDENED({}, {}, {}, {}, {})", spelling(own, language),
                     detail::quiet_bit_of(own.format), spelling(given, language),
                     detail::quiet_bit_of(given.format), place);
}

}  // namespace

std::vector<DeclaredType> inputs_of(const toolchain::Signature& function) {
  std::vector<DeclaredType> inputs = function.parameters;
  std::erase_if(inputs, [](const DeclaredType& type) { return type.written.has_value(); });
  return inputs;
}

std::vector<DeclaredType> results_of(const toolchain::Signature& function) {
  std::vector<DeclaredType> results;
  if (function.result.text != "void") results.push_back(function.result);
  for (const DeclaredType& type : function.parameters) {
    if (type.written) results.push_back({type.text, type.written});
  }
  return results;
}

std::string spelling(detail::Type type, Language language) {
  if (is_float(type)) return type_text(type);
  if (type.bits == 1) return language == Language::c ? "_Bool" : "bool";
  return fmt::format("__{}INT{}_TYPE__", type.format == detail::Format::signed_integer ? "" : "U",
                     type.bits);
}

std::string call_text(const toolchain::Signature& function, const CallPlan& plan,
                      Language language) {
  std::string before;
  std::string after;
  Words arguments;
  std::size_t inputs = 0;
  std::size_t results = function.result.text == "void" ? 0 : 1;
  const bool keeps_returned = results == 1 && plan.result == 0;
  for (const DeclaredType& own : function.parameters) {
    const std::string name = fmt::format("everyn_a{}", arguments.size());
    if (own.written) {
      before += fmt::format("EVERYN_ROOM({}, {}) ", spelling(*own.written, language), name);
      arguments.push_back(fmt::format("everyn_pointer({})", name));
      after += fmt::format("EVERYN_REQUIRE_ONE({}) ", name);
      if (results++ == plan.result)
        after += fmt::format("__builtin_memcpy(&everyn_out, {0}, sizeof *{0}); ", name);
    } else {
      before += fmt::format("{} {} = {}; ", spelling(own.type(), language), name,
                            argument_text(own.type(), plan.domain[inputs], inputs, language));
      arguments.push_back((own.is_pointer ? "&" : "") + name);
      ++inputs;
    }
  }
  std::string text = fmt::format(
      "#define EVERYN_EXTERN {}\n#define EVERYN_RESULT {}\n#define EVERYN_LAST {}\n"
      "#define EVERYN_CALL(everyn_out) {{ {}EVERYN_WATCHED({}everyn_function({})) {}}}\n",
      language == Language::c ? "" : "extern \"C\"",
      spelling(results_of(function).at(plan.result).type(), language), inputs - 1, before,
      keeps_returned ? "everyn_out = " : "", joined(arguments, ", "), after);
  // The two sides differ here, so they cannot agree on a result that they read or did not write.
  if (!after.empty())
    text += fmt::format("#define EVERYN_UNWRITTEN {}\n", plan.is_candidate ? 0x5A : 0xA5);
  if (plan.sets_rounding && plan.is_candidate) text += "#define EVERYN_SETS_ROUNDING\n";
  if (plan.watches_effects) text += "#define EVERYN_WATCHES\n";
  return text + kFunctionLoop;
}

}  // namespace everyn::equal
