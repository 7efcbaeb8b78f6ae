#include "equal/named_pair.hpp"

#include "base/errors.hpp"

namespace everyn::equal {
namespace {

using detail::Type;
using toolchain::Signature;

bool holds_all_of(Type wide, Type narrow) {
  if (is_float(wide) != is_float(narrow)) return false;
  if (is_float(wide) || wide.format == narrow.format) return wide.bits >= narrow.bits;
  return wide.format == detail::Format::signed_integer && wide.bits > narrow.bits;
}

void require_comparable(const Signature& a, const Signature& b, bool has_tolerance) {
  if (a.parameters.size() != b.parameters.size()) {
    throw BadInput("{} has {} and {} has {}; they must have as many", quote(a.name),
                   counted(a.parameters.size(), "parameter"), quote(b.name), b.parameters.size());
  }
  const Type expected = a.result.type();
  const Type actual = b.result.type();
  if (is_float(expected) != is_float(actual) || actual.bits > 64 ||
      (is_float(actual) && expected.bits < actual.bits)) {
    throw BadInput(
        "{} returns {} and {} returns {}; both must return integers, or else the "
        "candidate a float or a double and the reference that or a wider one",
        quote(a.name), printable(a.result.text), quote(b.name), printable(b.result.text));
  }
  if (has_tolerance && !is_float(actual)) {
    throw BadInput("--ulps and --relative are for functions that return floats, and {} returns {}",
                   quote(b.name), printable(b.result.text));
  }
}

}  // namespace

NamedPair::NamedPair(FunctionName reference, FunctionName candidate,
                     std::optional<Tolerance> tolerance)
    : reference_(std::move(reference), builder_, nullptr),
      candidate_(std::move(candidate), builder_, &reference_) {
  reference_.take_types_of(candidate_);
  candidate_.take_types_of(reference_);
  const Signature& a = reference_.signature();
  const Signature& b = candidate_.signature();
  require_comparable(a, b, tolerance.has_value());
  ClaimInfo info{
      .name = fmt::format("{} == {}", a.name, b.name), .revision = "", .tolerance = tolerance};
  Words notes;
  for (std::size_t i = 0; i < a.parameters.size(); ++i) {
    const Type first = a.parameters[i].type();
    const Type second = b.parameters[i].type();
    const Type narrower = holds_all_of(first, second) ? second : first;
    const std::string types =
        printable(fmt::format("{} is {} in '{}' and {} in '{}'", i + 1, a.parameters[i].text,
                              a.name, b.parameters[i].text, b.name));
    if (!holds_all_of(second, narrower) || narrower.bits > 64) {
      throw BadInput(
          "parameter {}; one must have at most 64 bits, and the other must hold all of its values",
          types);
    }
    if (first != second && !is_float(first))
      notes.push_back(
          fmt::format("Parameter {}. Only the values of the narrower type count.", types));
    domain_.push_back(narrower);
    info.axes.push_back(axis_of(narrower));
  }
  info.domain = domain_of(info.axes).value_or(Range());

  const auto code = std::make_shared<LoadedCode>();
  LoadedFunction expected = reference_.load("reference", domain_, code, scratch_.path());
  LoadedFunction actual = candidate_.load("candidate", domain_, code, scratch_.path());
  info.runs_elsewhere = true;
  info.judged = {reference_.judged(), candidate_.judged()};
  info.judged.back().notes = info.judged.back().notes + notes;
  info.code = code->files();
  functions_ = pair_of(std::move(info), std::move(expected), std::move(actual));
  functions_.kernel = "hosted";
  functions_.loaded_code = [code] { return code->files(); };
}

}  // namespace everyn::equal
