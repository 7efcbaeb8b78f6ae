// The one-line JSON records of a ledger. The readers throw std::exception on a bad record.
#pragma once

#include <string>
#include <string_view>

#include "ledger/ledger.hpp"

namespace everyn {

std::string job_record(const Job& job);
Job read_job(std::string_view record);

/// The ledger's part, its number of shards, and the capacity of its list of mismatches.
std::string state_record(const Ledger& ledger);

/// Sets the first two and returns the third.
std::size_t read_state(std::string_view record, Ledger& ledger);

std::string leg_record(const Leg& leg);
Leg read_leg(std::string_view record);

std::string mismatch_record(const Mismatch& mismatch);
Mismatch read_mismatch(std::string_view record);

Count stored_count(std::string_view digits);
u64 stored_u64(std::string_view digits);

}  // namespace everyn
