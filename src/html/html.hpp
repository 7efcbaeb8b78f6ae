// The pieces of a self-contained page: no script, and nothing to fetch.
#pragma once

#include <string>
#include <string_view>

#include "report/tables.hpp"
#include "report/wording.hpp"
#include "text/text.hpp"

namespace everyn {

std::string html_table(const TextTable& table);
std::string html_facts(const std::vector<Fact>& facts);

/// `title` is text and `body` is markup. A `live` page loads itself again every few seconds.
std::string html_page(std::string_view title, std::string_view body, bool live = false);

}  // namespace everyn
