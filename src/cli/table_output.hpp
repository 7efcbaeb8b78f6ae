// A solved table as text, JSON, CSV and a page. Text and page show a corner; JSON and CSV stream it
// all.
#pragma once

#include "games/engine/table.hpp"
#include "report/tables.hpp"
#include "report/wording.hpp"

namespace everyn::cli {

struct SolvedTable {
  ClaimInfo claim;
  games::Table table;
};

std::vector<Fact> table_facts(const games::Table& table);

/// A value as people read it: "3", "7/8", or "-" where there is no position.
std::string value_text(const games::Table& table, u64 n);

/// A heading, and then N, the value and the table's columns for the first `most` positions.
TextTable listed_rows(const games::Table& table, u64 most);

/// The first `most` marked positions, as "(1,2) (3,5)".
std::string marked_text(const games::Table& table, std::size_t most);

std::string table_text(const SolvedTable& solved);
std::string table_page(const SolvedTable& solved);
void print_table_json(const SolvedTable& solved);
void print_table_csv(const games::Table& table);

}  // namespace everyn::cli
