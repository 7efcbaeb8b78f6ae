#include "run/program.hpp"

#include "base/stop.hpp"
#include "os/console.hpp"
#include "os/exit.hpp"
#include "os/signals.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

ExitCode outcome_of(const std::function<ExitCode()>& command) {
  const auto fail = [](ExitCode code, const std::string& message) {
    inform(message);
    return code;
  };
  try {
    return command();
  } catch (const BadInput& error) {
    return fail(ExitCode::bad_input, error.what());
  } catch (const RunError& error) {
    return fail(ExitCode::error, error.what());
  } catch (const Abandoned&) {
    return fail(ExitCode::incomplete, "stopped before any result");
  } catch (const std::bad_alloc&) {
    return fail(ExitCode::error, "out of memory");
  } catch (const std::exception& error) {
    // A library's message may hold a file name as it was typed.
    return fail(ExitCode::error, printable(error.what()));
  }
}

}  // namespace

int run_guarded(const std::function<ExitCode()>& command) {
  reserve_standard_descriptors();
  survive_failed_writes();
  const auto code = static_cast<int>(outcome_of(command));
  if (is_clean_up_forbidden()) exit_at_once(code);
  return code;
}

int run_program(const Program& program, std::vector<std::string> arguments) {
  return run_guarded([&] { return parse_and_run(program, std::move(arguments)); });
}

}  // namespace everyn
