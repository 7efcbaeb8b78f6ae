// `everyn table`: a game solved by search, as an answer that owes nothing to its closed form.
#include "cli/claims.hpp"
#include "cli/commands.hpp"
#include "cli/output_file.hpp"
#include "cli/table_output.hpp"
#include "counter/claim.hpp"
#include "os/console.hpp"
#include "os/resources.hpp"

namespace everyn::cli {
namespace {

games::Table counter_table(counter::Question question, const games::TableRequest& request) {
  games::Table table = games::blank_table({1, request.size}, 0, request);
  table.first = 1;
  for (u64 n = 2; n < request.size; ++n) {
    table.values[n] = static_cast<std::uint32_t>(
        counter::answer(question, u64{table.values[counter::Move()(n)]} + 1));
  }
  table.marked = [](u64 value) { return value % 2 == 0; };
  table.count_marked("p_positions");
  return table;
}

ExitCode run_table(const Arguments& arguments) {
  arguments.at_most_one_of({"--json", "--csv"});
  const auto page = output_path(arguments, "--html");
  const ClaimRequest typed = read_claim_request(arguments);
  const auto question = counter::question_named(typed.name);
  games::ParameterReader parameters(typed.name, typed.parameters);
  const auto game = question ? nullptr : require_game(typed.name).make(parameters);
  const games::TableRequest request{
      .size = game && game->box().size != 0 ? game->box().size : read_open_size(parameters),
      .threads = read_threads(arguments),
      .memory = usable_memory()};
  parameters.finish();

  const SolvedTable solved{ClaimInfo{.name = typed.name, .parameters = parameters.resolved()},
                           question ? counter_table(*question, request) : game->solve(request)};
  if (page) replace_file(*page, table_page(solved));
  if (arguments.has("--json")) {
    print_table_json(solved);
  } else if (arguments.has("--csv")) {
    print_table_csv(solved.table);
  } else {
    print(table_text(solved));
  }
  return solved.table.seeks_cycle && !solved.table.cycle ? ExitCode::incomplete : ExitCode::holds;
}

}  // namespace

Command table_command() {
  return {"table",
          "Solve a game by memoised search, which knows no closed form",
          {{.name = "CLAIM", .value = "", .help = "The game; see `everyn list`", .required = true},
           parameter_option(),
           threads_option(),
           json_option(),
           {"--csv", "", "Print every position and its value as CSV"},
           html_option()},
          {"everyn table subtraction -p moves=2,5,7",
           "everyn table wythoff -p size=100 --html wythoff.html",
           "everyn table modular-nim -p m=10 -p heaps=3 -p size=40"},
          run_table};
}

}  // namespace everyn::cli
