#include "html/domain_map.hpp"

#include "html/html.hpp"
#include "inputs/input_text.hpp"
#include "inputs/inputs.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

constexpr std::size_t kColumns = 32;
constexpr std::size_t kRows = 16;

bool has_doubling_cells(const InputSpec& inputs) {
  return !inputs.by_type && (inputs.kind == InputKind::edges || inputs.kind == InputKind::random);
}

std::vector<MapCell> empty_cells(const InputSpec& inputs) {
  const Range range = inputs.range;
  std::vector<MapCell> cells;
  const auto even_bits = static_cast<unsigned>(
      std::bit_width(static_cast<u64>((range.size() - 1) / kColumns / kRows)));
  for (u64 first = range.first;;) {
    // Eight cells for each bit length, or cells of one size from the start of the range.
    const auto length = static_cast<unsigned>(std::bit_width(first));
    const u64 last = has_doubling_cells(inputs)
                         ? std::min(range.last, first | low_mask(length - std::min(length, 4U)))
                         : first + std::min(range.last - first, low_mask(even_bits));
    cells.push_back({.values = {first, last}});
    if (last == range.last) return cells;
    first = last + 1;
  }
}

std::span<MapCell> cells_over(std::vector<MapCell>& cells, Range values) {
  return {std::ranges::partition_point(
              cells, [&](const MapCell& cell) { return cell.values.last < values.first; }),
          std::ranges::partition_point(
              cells, [&](const MapCell& cell) { return cell.values.first <= values.last; })};
}

// For each cell, how many of the indices stand for an N in it. Past a million random draws it
// makes an even selection of them, and scales the counts.
std::vector<Count> counts_by_cell(const Inputs& inputs, const RangeSet& indices,
                                  std::vector<MapCell>& cells) {
  std::vector<Count> counts(cells.size());
  const Count step = (inputs.spec().indices.size() >> 20U) + 1;
  for (const Range range : indices.ranges()) {
    if (inputs.spec().kind == InputKind::random) {
      for (Count i = (range.first + step - 1) / step * step; i <= range.last; i += step) {
        const u64 n = inputs.at(static_cast<u64>(i));
        counts[static_cast<std::size_t>(cells_over(cells, {n, n}).data() - cells.data())] += step;
      }
      continue;
    }
    Count before = 0;
    for (std::size_t i = 0; i < cells.size() && before < range.size(); ++i) {
      const Count up_to_end = inputs.count_up_to(cells[i].values.last, range);
      counts[i] += up_to_end - std::exchange(before, up_to_end);
    }
  }
  return counts;
}

// Random draws have no order to search by, so any of them may lie anywhere.
bool may_reach(const Inputs& inputs, Range indices, Range values) {
  if (inputs.spec().kind == InputKind::random) return true;
  const bool is_first = values.first == inputs.spec().range.first;
  return inputs.count_up_to(values.last, indices) >
         (is_first ? 0 : inputs.count_up_to(values.first - 1, indices));
}

void mark_failures(std::vector<MapCell>& cells, const Inputs& inputs, const Consensus& consensus) {
  const auto mark = [&](u64 n) {
    for (MapCell& cell : cells_over(cells, {n, n})) cell.fails = true;
  };
  for (const Mismatch& mismatch : consensus.mismatches()) mark(mismatch.n);
  for (const Tile* tile : consensus.counted()) {
    const Tally& tally = tile->tally;
    if (tally.mismatches == 0) continue;
    if (tile->first) mark(tile->first->n);
    const Range indices = tile->indices;
    Range among = inputs.spec().kind == InputKind::range ? indices : inputs.spec().range;
    if (tally.failing.known) {
      mark(tally.failing.largest);
      if (tally.mismatches <= 2) continue;
      among = {tally.failing.smallest, tally.failing.largest};
    }
    const std::span<MapCell> possible = cells_over(cells, among);
    if (possible.size() == 1) possible.front().fails = true;
    for (MapCell& cell : possible)
      cell.may_fail = cell.may_fail || (!cell.fails && may_reach(inputs, indices, cell.values));
  }
}

// Short enough for an axis: "3,145,729", "2^60" or "5*2^60+1".
std::string axis_text(u64 n) {
  const u64 round = n & ~low_mask(8);
  const int power = std::countr_zero(round);
  if (n < 10'000'000 || round >> power > 999) return bound_text(n);
  return fmt::format("{}2^{}{}", round >> power > 1 ? fmt::format("{}*", round >> power) : "",
                     power, n != round ? fmt::format("+{}", n - round) : "");
}

struct Look {
  const char* fill;
  const char* state;
};

Look look_of(const MapCell& cell) {
  if (cell.fails) return {"var(--bad)", ", with a mismatch"};
  if (cell.disputed) return {"var(--violet)", ", disputed"};
  if (cell.checked == 0) return {"var(--line)", ""};
  if (cell.may_fail) return {"var(--amber)", ", perhaps with mismatches"};
  return {cell.checked == cell.values.size() ? "var(--good)" : "var(--pale)", ""};
}

constexpr double kMapLeft = 170;
constexpr double kMapTop = 40;
constexpr double kCellWidth = 24.5;
constexpr double kCellHeight = 18;

std::string row_label(u64 n, const ClaimInfo& claim) {
  constexpr std::size_t kRoom = 24;
  if (claim.axes.empty()) return axis_text(n);
  const std::string text = short_input_text(n, claim);
  return text.size() <= kRoom ? text : text.substr(0, kRoom - 3) + "...";
}

std::string cell_markup(const MapCell& cell, std::size_t place, const ClaimInfo& claim) {
  const std::size_t row = place / kColumns;
  const double x = kMapLeft + kCellWidth * static_cast<double>(place % kColumns);
  const double y = kMapTop + kCellHeight * static_cast<double>(row);
  const Look look = look_of(cell);
  std::string html = fmt::format(
      R"(<g><title>{}: {} checked{}</title><rect x="{}" y="{}" width="{}" height="{}" fill="{}"/>)",
      inputs_range_text(cell.values, claim),
      share_text(std::min(cell.checked, cell.values.size()), cell.values.size()), look.state, x, y,
      kCellWidth - 2, kCellHeight - 2, look.fill);
  // Colour alone would not serve everyone.
  if (cell.fails || cell.disputed) {
    html += fmt::format(R"x(<text x="{}" y="{}" text-anchor="middle" class="on">{}</text>)x",
                        x + kCellWidth / 2 - 1, y + 12.5, cell.fails ? "&#215;" : "?");
  }
  if (place % kColumns == 0) {
    html += fmt::format(R"(<text x="{}" y="{}" text-anchor="end">{}</text>)", kMapLeft - 8, y + 12,
                        row_label(cell.values.first, claim));
  }
  return html + "</g>\n";
}

std::string column_labels(const Job& job, const std::vector<MapCell>& cells) {
  const InputSpec& inputs = job.inputs;
  if (!job.claim.axes.empty()) {
    return fmt::format(R"(<text x="{}" y="28" text-anchor="end">input at the row's start</text>)",
                       kMapLeft - 8);
  }
  std::string html = fmt::format(
      R"(<text x="{}" y="14" text-anchor="end">N at the row's start</text><text x="{}" y="14">{}</text>)",
      kMapLeft - 8, kMapLeft,
      has_doubling_cells(inputs) ? "N doubles every eight cells" : "plus, along the row");
  for (std::size_t column = 0;
       !has_doubling_cells(inputs) && column < std::min(kColumns, cells.size()); column += 8) {
    html += fmt::format(R"(<text x="{}" y="33">+{}</text>)",
                        kMapLeft + kCellWidth * static_cast<double>(column),
                        axis_text(cells[column].values.first - cells[0].values.first));
  }
  return html + '\n';
}

std::string legend(const std::vector<MapCell>& cells) {
  constexpr std::array<std::pair<std::string_view, const char*>, 6> kMeanings{{
      {"var(--good)", "every N checked, and clean"},
      {"var(--pale)", "some N checked, and those clean"},
      {"var(--line)", "not checked, or not counted"},
      {"var(--bad)", "a mismatch"},
      {"var(--amber)", "may hold mismatches whose places were not kept"},
      {"var(--violet)", "disputed"},
  }};
  std::string html;
  for (const auto& [fill, meaning] : kMeanings) {
    if (std::ranges::any_of(cells, [&](const MapCell& c) { return look_of(c).fill == fill; }))
      html += fmt::format(R"(<span class="key"><i style="background:{}"></i>{}</span> )", fill,
                          meaning);
  }
  return html;
}

}  // namespace

std::vector<MapCell> map_cells(const Job& job, const Consensus& consensus) {
  const InputSpec& spec = job.inputs;
  const Inputs inputs = Inputs::of(job);
  std::vector<MapCell> cells = empty_cells(spec);
  RangeSet disputed;
  for (const Dispute& dispute : consensus.disputes()) {
    if (!dispute.settled) disputed.add(dispute.indices);
  }
  const std::vector<Count> checked = counts_by_cell(inputs, consensus.covered(), cells);
  const std::vector<Count> in_dispute = counts_by_cell(inputs, disputed, cells);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    // Draws may repeat, so however many there are, they never show that a cell is complete.
    const Count most = cells[i].values.size() - (spec.kind == InputKind::random ? 1 : 0);
    cells[i].checked = std::min(checked[i], std::max<Count>(most, 1));
    cells[i].disputed = in_dispute[i] > 0;
  }
  mark_failures(cells, inputs, consensus);
  return cells;
}

std::string domain_map(const Summary& summary, const Consensus& consensus) {
  const Job& job = summary.job;
  if (job.inputs.kind == InputKind::file) return "";
  const std::vector<MapCell> cells = map_cells(job, consensus);
  const auto visited = static_cast<Count>(
      std::ranges::count_if(cells, [](const MapCell& cell) { return cell.checked > 0; }));
  const std::size_t rows = (cells.size() - 1) / kColumns + 1;
  std::string html = fmt::format(
      R"(<h2>Where it has been</h2>
<p>The range in reading order. Checked values that count lie in {} of {}.</p>
<svg viewBox="0 0 960 {}" role="img" aria-label="Coverage map">
{})",
      grouped(visited), counted(cells.size(), "cell"),
      kMapTop + kCellHeight * static_cast<double>(rows), column_labels(job, cells));
  for (std::size_t place = 0; place < cells.size(); ++place)
    html += cell_markup(cells[place], place, job.claim);
  return html + "</svg>\n<p>" + legend(cells) + "</p>\n";
}

}  // namespace everyn
