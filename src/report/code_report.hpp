// The parts of a report that only a proof of compiled code has. Two functions can have
// far more than 2^64 inputs, so counts here are decimal text, and an input may have no number.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "report/tables.hpp"
#include "report/wording.hpp"

namespace everyn {

/// As input_text(), also for an input without a number.
std::string mismatch_input_text(const Mismatch& mismatch, const ClaimInfo& claim);

/// "1,000" for "1000".
std::string grouped_digits(std::string digits);

/// The sum over the causes.
std::string total_mismatches(const CodeEvidence& code);

std::string code_headline(const Summary& summary, const CodeEvidence& code);
std::vector<Fact> code_facts(const Summary& summary, const CodeEvidence& code);
TextTable cause_table(const Summary& summary, const CodeEvidence& code);

/// The fields about counts and methods. `checked` and `mismatches` replace those of the summary.
void add_code_counts(nlohmann::ordered_json& json, const Summary& summary,
                     const CodeEvidence& code);

}  // namespace everyn
