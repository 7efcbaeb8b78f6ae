#include "equal/named_pair.hpp"

#include "base/errors.hpp"
#include "os/fingerprint.hpp"

namespace everyn::equal {
namespace {

using detail::Type;
using toolchain::Signature;

bool holds_all_of(Type wide, Type narrow) {
  if (is_float(wide) != is_float(narrow)) return false;
  if (is_float(wide) || wide.format == narrow.format) return wide.bits >= narrow.bits;
  return wide.format == detail::Format::signed_integer && wide.bits > narrow.bits;
}

void require_as_many(const Signature& a, const Signature& b) {
  if (inputs_of(a).size() == inputs_of(b).size()) return;
  throw BadInput("{} has {} and {} has {}; they must have as many", quote(a.name),
                 counted(inputs_of(a).size(), "parameter"), quote(b.name), inputs_of(b).size());
}

void require_comparable(const Signature& a, const Signature& b, std::size_t result) {
  const toolchain::DeclaredType first = results_of(a).at(result);
  const toolchain::DeclaredType second = results_of(b).at(result);
  const Type expected = first.type();
  const Type actual = second.type();
  if (is_float(expected) != is_float(actual) || actual.bits > 64 ||
      (is_float(actual) && expected.bits < actual.bits)) {
    throw BadInput(
        "{} returns {} and {} returns {}; both must return integers, or else the "
        "candidate a float or a double and the reference that or a wider one",
        quote(a.name), printable(first.text), quote(b.name), printable(second.text));
  }
}

void require_condition(const Signature& condition, const std::vector<Type>& domain) {
  const auto holds = [](const toolchain::DeclaredType& own, Type given) {
    return own.number && holds_all_of(own.type(), given);
  };
  if (std::ranges::equal(condition.parameters, domain, holds) && !is_float(condition.result.type()))
    return;
  Words types;
  std::ranges::transform(domain, std::back_inserter(types), type_text);
  throw BadInput("--where: {} must take ({}), or wider types, and return a bool or an integer",
                 printable(condition.text()), joined(types, ", "));
}

FunctionName not_exact(FunctionName name) {
  if (name.is_exact())
    throw BadInput("mpfr is a reference, so it comes first; write ./mpfr for a file of that name");
  return name;
}

}  // namespace

NamedPair::NamedPair(FunctionName reference, FunctionName candidate,
                     std::optional<FunctionName> condition)
    : exact_(reference.is_exact() ? std::optional<MpfrFunction>(reference.function) : std::nullopt),
      reference_(exact_
                     ? std::nullopt
                     : std::make_optional<NamedFunction>(std::move(reference), builder_, nullptr)),
      candidate_(not_exact(std::move(candidate)), builder_, reference_ ? &*reference_ : nullptr) {
  if (reference_) reference_->take_types_of(&candidate_);
  candidate_.take_types_of(reference_ ? &*reference_ : nullptr);
  find_domain();
  std::size_t expected = exact_ ? exact_->results() : 0;
  if (reference_) expected = results_of(reference_->signature()).size();
  if (expected != results()) {
    throw BadInput("the reference has {} and {} has {}, counting pointers that are not to const",
                   counted(expected, "result"), quote(candidate_.signature().name), results());
  }
  if (!condition) return;
  condition_.emplace(not_exact(std::move(*condition)), builder_,
                     reference_ ? &*reference_ : &candidate_);
  condition_->take_types_of(nullptr);
  require_condition(condition_->signature(), domain_);
}

void NamedPair::find_domain() {
  const Signature& b = candidate_.signature();
  const Signature& a = reference_ ? reference_->signature() : b;
  require_as_many(a, b);
  const auto firsts = inputs_of(a);
  const auto seconds = inputs_of(b);
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    const Type first = firsts[i].type();
    const Type second = seconds[i].type();
    const Type narrower = holds_all_of(first, second) ? second : first;
    const std::string types = printable(fmt::format(
        "{} is {} in '{}' and {} in '{}'", i + 1, firsts[i].text, a.name, seconds[i].text, b.name));
    if (!holds_all_of(second, narrower) || narrower.bits > 64) {
      throw BadInput(
          "parameter {}; one must have at most 64 bits, and the other must hold all of its values",
          types);
    }
    if (first != second && !is_float(first))
      notes_.push_back(
          fmt::format("Parameter {}. Only the values of the narrower type count.", types));
    domain_.push_back(narrower);
  }
}

BuiltPair NamedPair::build(std::size_t result, const FunctionRequest& request, bool sets_rounding) {
  if (reference_) require_comparable(reference_->signature(), candidate_.signature(), result);
  const auto code = std::make_shared<LoadedCode>();
  CallPlan plan{.domain = domain_,
                .result = result,
                .sets_rounding = sets_rounding,
                .watches_effects = request.also && request.also->effects()};
  BuiltFunction expected;
  if (reference_) {
    expected = reference_->load("reference", plan, code, scratch_.path());
  } else if (exact_) {
    expected = {exact_->load(domain_, results_of(candidate_.signature()).at(result).type(), result),
                exact_->judged()};
    code->add({"mpfr", fingerprint(expected.judged.signature)});
  }
  plan.is_candidate = true;
  BuiltFunction actual = candidate_.load("candidate", plan, code, scratch_.path());
  actual.judged.notes = actual.judged.notes + notes_;

  BuiltPair built{
      {.info = {.name = fmt::format("{} == {}", expected.judged.name, actual.judged.name),
                .revision = "",
                .runs_elsewhere = true,
                .judged = {expected.judged, actual.judged}},
       .reference = expected.function,
       .candidate = actual.function,
       .kernel = "hosted",
       .loaded_code = [code] { return code->files(); }},
      {expected.code, actual.code}};
  built.ignores_tolerance =
      !is_float(actual.function.result) &&
      std::ranges::any_of(results_of(candidate_.signature()),
                          [](const auto& other) { return is_float(other.type()); });
  ClaimInfo& info = built.functions.info;
  if (condition_) {
    BuiltFunction condition = condition_->load("condition", {domain_}, code, scratch_.path());
    condition.code.build.is_condition = true;
    built.functions.condition = condition.function;
    built.code.insert(built.code.begin(), condition.code);
    info.judged.push_back(condition.judged);
    info.parameters["where"] = condition.judged.name;
  }
  if (results() > 1) info.parameters["result"] = std::to_string(result + 1);
  std::ranges::transform(domain_, std::back_inserter(info.axes), axis_of);
  info.domain = domain_of(info.axes).value_or(Range());
  info.code = code->files();
  return built;
}

}  // namespace everyn::equal
