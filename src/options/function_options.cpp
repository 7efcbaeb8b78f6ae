#include "options/function_options.hpp"

#include <charconv>

#include "options/sweep_options.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

// In the order of ErrorUnit.
constexpr std::array kToleranceOptions{"--ulps", "--relative", "--absolute"};

// In the order of Rounding.
enum class TypedRounding : std::uint8_t { nearest, up, down, zero, all };

constexpr auto names_of(TypedRounding /*tag*/) {
  return std::to_array<std::string_view>({"nearest", "up", "down", "zero", "all"});
}

std::optional<Tolerance> read_tolerance(const Arguments& arguments) {
  arguments.at_most_one_of({kToleranceOptions.begin(), kToleranceOptions.end()});
  for (std::size_t unit = 0; unit < kToleranceOptions.size(); ++unit) {
    const auto text = arguments.text(kToleranceOptions[unit]);
    if (!text) continue;
    double limit = -1;
    const auto read = std::from_chars(text->data(), text->data() + text->size(), limit);
    if (read.ptr != text->data() + text->size() || !std::isfinite(limit) || limit < 0) {
      throw BadInput("{} {}: write a number from 0 up, such as 0.5 or 1e-6",
                     kToleranceOptions[unit], quote(*text));
    }
    return Tolerance{static_cast<ErrorUnit>(unit), limit};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Option> function_sweep_options() {
  std::vector<Option> options{
      {"--ulps", "X", "Allow an error of X units in the last place"},
      {"--relative", "X", "Allow a relative error of X"},
      {"--absolute", "X", "Allow an absolute error of X"},
      {"--rounding", "MODE", "The candidate's: nearest, up, down, zero, or all of them in turn"},
      {"--also", "LIST", "Also compare nans (quiet or not), flags and errno"},
      {"--range", "A..B", "The values of an argument; give it once for each, in order", true}};
  const std::map<std::string, std::string> own_help{
      {"--from",
       "First input, such as 1e9, -100, -1.5 or 0x1p-3 (default: the start of the domain)"},
      {"--to", "Last input, included (default: the end of the domain)"},
      {"--inputs", "range, spread, edges, random, or search (for the largest error)"},
      {"--samples", "Number of random inputs (default: 1e6), or calls of a search (default: 1e7)"},
      {"--seed", "Seed of the random inputs or the search (default: 1)"}};
  for (Option& option : common_sweep_options()) {
    if (own_help.contains(option.name)) option.help = own_help.at(option.name);
    options.push_back(std::move(option));
  }
  options.insert(options.end(),
                 {{"--hang-limit", "DURATION",
                   "In a sweep, a longer call is a hang (default: 10s; 1s after the first)"},
                  {"--junit", "FILE", "Also write the result as JUnit XML"}});
  return options;
}

FunctionRequest read_function_request(const Arguments& arguments) {
  FunctionRequest request{read_tolerance(arguments), arguments.all("--range")};
  if (const auto text = arguments.text("--rounding")) {
    const auto typed = parse_name<TypedRounding>(*text, "--rounding");
    if (typed != TypedRounding::all) request.rounding = static_cast<Rounding>(typed);
  }
  if (const auto list = arguments.text("--also")) request.also = Also::parse(*list);
  return request;
}

std::string options_text(const FunctionRequest& request) {
  std::string text;
  if (const auto& tolerance = request.tolerance) {
    text += fmt::format(" {} {}", kToleranceOptions.at(static_cast<std::size_t>(tolerance->unit)),
                        tolerance->limit);
  }
  for (const std::string& range : request.ranges) text += " --range " + shell_word(range);
  if (request.rounding)
    text += fmt::format(" --rounding {}", name_of(static_cast<TypedRounding>(*request.rounding)));
  if (request.also) text += " --also " + request.also->text();
  return text;
}

}  // namespace everyn
