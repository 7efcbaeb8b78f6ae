#include "code_proofs/protocol.hpp"

#include <nlohmann/json.hpp>

#include "base/errors.hpp"

namespace everyn {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, first, last)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Axis, format, bits, keys)

namespace toolchain {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mailbox, bytes, settings, arguments, answered, result,
                                   result_bits, is_signed)
}  // namespace toolchain

namespace code_proofs {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Build, executable, environment, mailbox, title, opens_library,
                                   is_checked, is_condition)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Question, subject, builds, parameters, max_listed, max_nodes,
                                   as_smt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FailingInput, keys, kind, detail, expected, actual, game,
                                   can_be_run)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cause, what, file, line, count, first)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FailingRegion, last, count, first)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, decided, obstacle, too_large, exact, causes, smallest,
                                   regions, excluded, reads_n_as_signed, to_run, smt, smt_of_paths)

namespace {

std::string dumped(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Message>
Message parsed(std::string_view text) {
  try {
    return nlohmann::json::parse(text).get<Message>();
  } catch (const nlohmann::json::exception&) {
    throw RunError("everyn and everyn-prover do not understand each other; install both again");
  }
}

}  // namespace

std::string to_text(const Question& question) { return dumped(question); }
std::string to_text(const Answer& answer) { return dumped(answer); }
Question question_from(std::string_view text) { return parsed<Question>(text); }
Answer answer_from(std::string_view text) { return parsed<Answer>(text); }

}  // namespace code_proofs
}  // namespace everyn
