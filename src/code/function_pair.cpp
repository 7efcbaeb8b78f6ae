#include "code/function_pair.hpp"

#include "base/errors.hpp"
#include "candidate/solution.hpp"
#include "code/compiler_flags.hpp"
#include "os/fingerprint.hpp"
#include "text/text.hpp"

namespace everyn::code {
namespace {

// Otherwise a compiler would put its own fabsf or abs in the place of the one that was asked for.
std::string no_builtin_flag(std::string_view function) {
  if (const std::size_t colon = function.rfind(':'); colon != std::string_view::npos)
    function.remove_prefix(colon + 1);
  std::string flag = "-fno-builtin-";
  std::ranges::copy_if(function, std::back_inserter(flag), candidate::is_name_letter);
  return flag;
}

}  // namespace

FunctionPair::FunctionPair(const Path& file, const std::string& reference,
                           const std::string& candidate, std::optional<Tolerance> tolerance)
    : signatures_(signatures_in(file, reference, candidate, scratch_)) {
  const Type& result = signatures_.candidate.result;
  if (tolerance && !is_float(result.format)) {
    throw BadInput("--ulps and --relative are for functions that return floats, and {} returns {}",
                   quote(candidate), result.name);
  }
  const candidate::Unit& unit = signatures_.unit;
  candidate::Words ask_version = candidate::own_compiler(unit.language);
  ask_version.emplace_back("--version");
  const std::string version =
      process::capture(ask_version, scratch_, candidate::kMaxCompileTime).output;
  claim_.name = fmt::format("{} == {}", reference, candidate);
  claim_.candidate = {
      CandidateKind::code, file,
      fingerprint(fmt::format("{}{} {}\n{}", version, joined(flags_in_compiler(unit.language), " "),
                              joined(unit.flags, " "), signatures_.preprocessed))};
  claim_.tolerance = tolerance;
  for (const Type& type : signatures_.domain)
    claim_.axes.push_back({type.format, type.bits, {0, low_mask(type.bits)}});
  claim_.domain = domain_of(claim_.axes).value_or(Range());
  claim_.value_format =
      is_float(result.format) ? result.format : signatures_.reference.result.format;
  if (result.format != claim_.value_format) claim_.actual_format = result.format;
}

bool FunctionPair::has_floats() const {
  return is_float(claim_.value_format) ||
         std::ranges::any_of(claim_.axes, [](const Axis& axis) { return is_float(axis.format); });
}

std::string FunctionPair::parameter_list(candidate::Language language) const {
  std::vector<std::string> parameters;
  for (const Type& type : signatures_.domain)
    parameters.push_back(fmt::format("{} everyn_a{}", type.spelling(language), parameters.size()));
  return joined(parameters, ", ");
}

std::string FunctionPair::argument_list() const {
  std::vector<std::string> arguments;
  while (arguments.size() < signatures_.domain.size())
    arguments.push_back(fmt::format("everyn_a{}", arguments.size()));
  return joined(arguments, ", ");
}

std::string FunctionPair::text() const {
  const candidate::Language language = signatures_.unit.language;
  const auto wrapper = [&](std::string_view role, const Signature& signature) {
    return fmt::format("{}{} everyn_{}({}) {{ return ({})({}); }}\n",
                       language == candidate::Language::c ? "" : "extern \"C\" ",
                       signature.result.spelling(language), role, parameter_list(language),
                       signature.function, argument_list());
  };
  return signatures_.unit.text_with("#undef int\n" + wrapper("reference", signatures_.reference) +
                                    wrapper("candidate", signatures_.candidate));
}

void FunctionPair::compile(const std::string& addition, const candidate::Words& options) const {
  candidate::Unit unit = signatures_.unit;
  for (const Signature* signature : {&signatures_.reference, &signatures_.candidate})
    unit.flags.push_back(no_builtin_flag(signature->function));
  const auto result = candidate::compile(candidate::own_compiler(unit.language), unit,
                                         text() + addition, options, scratch_);
  if (!result.clean()) candidate::refuse_unit(unit, result);
}

}  // namespace everyn::code
