// everyn-prover QUESTION_FILE: answers on standard output. It is a program of its own because
// libLLVM is slow to load and optional, and because a process can be stopped where BuDDy cannot.
#include <sys/resource.h>

#include <cstdlib>

#include "base/errors.hpp"
#include "os/console.hpp"
#include "os/files.hpp"
#include "proof/proof.hpp"
#include "prover/answers.hpp"
#include "text/text.hpp"

namespace everyn::prover {
namespace {

// The interpreter recurses where the user's code does, and with far larger frames.
void make_room_on_the_stack() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_STACK, &limit) != 0) return;
  limit.rlim_cur = std::min(limit.rlim_max, std::max(limit.rlim_cur, rlim_t{100} << 20U));
  ::setrlimit(RLIMIT_STACK, &limit);
}

code::Answer answer_to(const code::Question& question) {
  make_room_on_the_stack();
  try {
    const Ir ir(question.code, question.library_model);
    if (question.as_smt) return {.smt = question_as_smt(ir, question)};
    return answer_by_diagrams(ir, question);
  } catch (const NotModelled& construct) {
    return {.obstacle = fmt::format("{} is not modelled", construct.what())};
  } catch (const proof::TooHard& error) {
    return {.obstacle = fmt::format("{} (the cap is {} nodes)", error.what(),
                                    grouped(static_cast<Count>(question.max_nodes))),
            .too_large = true};
  } catch (const std::bad_alloc&) {
    return {.obstacle = "the proof needs too much memory", .too_large = true};
  }
}

}  // namespace
}  // namespace everyn::prover

int main(int argc, char** argv) {
  using namespace everyn;
  try {
    if (argc != 2) throw BadInput("this is a part of everyn; run `everyn prove` or `everyn equal`");
    constexpr std::size_t kMaxQuestion = std::size_t{1} << 20U;
    print(code::to_text(prover::answer_to(code::question_from(read_file(argv[1], kMaxQuestion)))));
  } catch (const std::exception& error) {
    inform(error.what());
    std::_Exit(2);
  }
  // LLVM's modules are never taken down, which would only cost time.
  std::_Exit(0);
}
