// Which program is running, on which machine, and since when. Every result carries this.
#pragma once

#include <array>
#include <string>
#include <utility>

namespace everyn {

struct Origin {
  std::string version;
  std::string commit;
  std::string build;  ///< Fingerprint of the executable.
  std::string compiler;
  std::string host;
  std::string cpu;
  std::string started;  ///< UTC, ISO 8601.
};

/// The fields by the names that ledgers and reports give them.
inline constexpr std::array<std::pair<const char*, std::string Origin::*>, 7> kOriginFields{{
    {"version", &Origin::version},
    {"commit", &Origin::commit},
    {"build", &Origin::build},
    {"compiler", &Origin::compiler},
    {"host", &Origin::host},
    {"cpu", &Origin::cpu},
    {"started", &Origin::started},
}};

template <class JsonObject>
void add_origin(JsonObject& object, const Origin& origin) {
  for (const auto& [key, field] : kOriginFields) object[key] = origin.*field;
}

/// This process, now.
Origin current_origin();

/// EVERYN_HOST if it is set, as in a container whose own name is random; else the machine's name.
std::string host_name();

/// The batch scheduler's name for the job that this process runs in; empty if there is none.
std::string scheduler_job_id();

/// The present time, as Origin::started writes it.
std::string utc_now();

/// "0.1.0 (commit)".
std::string version_text();

}  // namespace everyn
