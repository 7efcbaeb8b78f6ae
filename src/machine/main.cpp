// everyn-prover QUESTION_FILE: answers on standard output. It is a program of its own because
// libVEX is under the GPL, and because a process can be stopped where BuDDy cannot.
#include <sys/resource.h>

#include <cstdlib>

#include "base/errors.hpp"
#include "machine/answers.hpp"
#include "machine/image.hpp"
#include "os/console.hpp"
#include "os/files.hpp"

namespace everyn::machine {
namespace {

// The machine recurses where the user's code does, and with far larger frames.
void make_room_on_the_stack() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_STACK, &limit) != 0) return;
  limit.rlim_cur = std::min(limit.rlim_max, std::max(limit.rlim_cur, rlim_t{100} << 20U));
  ::setrlimit(RLIMIT_STACK, &limit);
}

code_proofs::Answer answer_to(const code_proofs::Question& question) {
  make_room_on_the_stack();
  try {
    return question.as_smt ? answer_as_smt(question) : answer_by_diagrams(question);
  } catch (const NotModelled& error) {
    return {.obstacle = error.what()};
  } catch (const symbolic::TooHard& error) {
    return {.obstacle = error.what(), .too_large = true};
  } catch (const std::bad_alloc&) {
    return {.obstacle = "the proof needs too much memory", .too_large = true};
  }
}

}  // namespace
}  // namespace everyn::machine

int main(int argc, char** argv) {
  using namespace everyn;
  try {
    if (argc != 2) throw BadInput("this is a part of everyn; run `everyn prove` or `everyn equal`");
    constexpr std::size_t kMaxQuestion = std::size_t{1} << 20U;
    print(code_proofs::to_text(
        machine::answer_to(code_proofs::question_from(read_file(argv[1], kMaxQuestion)))));
  } catch (const std::exception& error) {
    inform(error.what());
    std::_Exit(2);
  }
  std::_Exit(0);
}
