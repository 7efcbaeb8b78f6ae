// The JSON records of a ledger. Later versions only added fields to those of version 1, so the
// same readers serve all. They throw std::exception on a bad record.
#pragma once

#include "ledger/ledger.hpp"
#include "text/json.hpp"

namespace everyn {

Json job_record(const Job& job);
Job read_job(const Json& record);

/// The ledger's part and number of shards, and all that its coverage holds besides tiles and
/// mismatches.
Json state_record(const Ledger& ledger);

/// `ledger` holds only its job so far.
void read_state(const Json& record, Ledger& ledger);

Json leg_record(const Leg& leg);
Leg read_leg(const Json& record);

Json fault_record(const HostFault& fault);
HostFault read_fault(const Json& record);

Json mismatch_record(const Mismatch& mismatch, const InputSpec& inputs);
Mismatch read_mismatch(const Json& record, const InputSpec& inputs);

}  // namespace everyn
