// The sentences of a report, shared by its text and HTML forms. All of it is printable text.
#pragma once

#include <string>
#include <vector>

#include "report/summary.hpp"

namespace everyn {

struct Fact {
  std::string label;
  std::string text;
};

/// One sentence that says exactly what the verdict is worth.
std::string headline(const Summary& summary);
std::vector<Fact> facts(const Summary& summary);
std::vector<Fact> statement_facts(const std::vector<Statement>& statements);

}  // namespace everyn
