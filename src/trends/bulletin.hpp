// A report on a folder of results, in one form that is then written as text, Markdown or a page.
#pragma once

#include "base/errors.hpp"
#include "report/tables.hpp"

namespace everyn::trends {

struct Section {
  std::string title;
  TextTable table;   ///< The worst rows first. A section without rows is left out.
  std::string noun;  ///< What a row is.
};

/// All of it is plain text.
struct Bulletin {
  ExitCode verdict = ExitCode::incomplete;
  std::string headline{};
  std::vector<std::string> summary{};
  std::vector<Section> sections{};
  std::vector<std::string> remarks{};
};

std::string bulletin_text(const Bulletin& bulletin);
std::string bulletin_markdown(const Bulletin& bulletin);

struct Chart {
  std::string title;
  std::string caption;
  std::string drawing;  ///< SVG markup, kChartWidth wide.
  int height = 0;
  bool is_folded = false;
};

inline constexpr int kChartWidth = 960;

/// `legend` explains the charts.
std::string bulletin_page(const Bulletin& bulletin, std::string_view legend,
                          const std::vector<Chart>& charts);

}  // namespace everyn::trends
