// everyn-prover QUESTION_FILE: answers on standard output. It is a program of its own because
// libLLVM is slow to load and optional, and because a process can be stopped where BuDDy cannot.
#include <sys/resource.h>

#include <cstdlib>

#include "base/errors.hpp"
#include "interpreter/answers.hpp"
#include "os/console.hpp"
#include "os/files.hpp"
#include "proofs/proof.hpp"
#include "text/text.hpp"

namespace everyn::interpreter {
namespace {

// The interpreter recurses where the user's code does, and with far larger frames.
void make_room_on_the_stack() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_STACK, &limit) != 0) return;
  limit.rlim_cur = std::min(limit.rlim_max, std::max(limit.rlim_cur, rlim_t{100} << 20U));
  ::setrlimit(RLIMIT_STACK, &limit);
}

source_proofs::Answer answer_to(const source_proofs::Question& question) {
  make_room_on_the_stack();
  try {
    std::vector<Ir> ir;
    for (const std::string& code : question.code) ir.emplace_back(code, question.library_model);
    if (question.as_smt) return {.smt = question_as_smt(ir, question)};
    return answer_by_diagrams(ir, question);
  } catch (const NotModelled& construct) {
    return {.obstacle = fmt::format("{} is not modelled", construct.what())};
  } catch (const proofs::TooHard& error) {
    return {.obstacle = fmt::format("{} (the cap is {} nodes)", error.what(),
                                    grouped(static_cast<Count>(question.max_nodes))),
            .too_large = true};
  } catch (const std::bad_alloc&) {
    return {.obstacle = "the proof needs too much memory", .too_large = true};
  }
}

}  // namespace
}  // namespace everyn::interpreter

int main(int argc, char** argv) {
  using namespace everyn;
  try {
    if (argc != 2) throw BadInput("this is a part of everyn; run `everyn prove` or `everyn equal`");
    constexpr std::size_t kMaxQuestion = std::size_t{1} << 20U;
    print(source_proofs::to_text(
        interpreter::answer_to(source_proofs::question_from(read_file(argv[1], kMaxQuestion)))));
  } catch (const std::exception& error) {
    inform(error.what());
    std::_Exit(2);
  }
  // LLVM's modules are never taken down, which would only cost time.
  std::_Exit(0);
}
