// What a report says, shared by its text and HTML forms. All of it is printable text.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/summary.hpp"

namespace everyn {

struct Fact {
  std::string label;
  std::string text;
};

/// The first row holds the headings.
using TextTable = std::vector<std::vector<std::string>>;

/// One sentence that says exactly what the verdict is worth.
std::string headline(const Summary& summary);
std::vector<Fact> facts(const Summary& summary);
TextTable mismatch_table(const Summary& summary);
TextTable leg_table(std::span<const Leg> legs);

/// A stored value as a number of its format: "5", "-3", "1.5".
std::string value_text(u64 bits, ValueFormat format);

}  // namespace everyn
