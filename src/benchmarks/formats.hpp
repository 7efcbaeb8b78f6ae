// One reader for each format of results, and what they share. Each throws BadInput, or the JSON
// library's exception if a field is missing or has the wrong type.
#pragma once

#include <nlohmann/json.hpp>

#include "benchmarks/results.hpp"

namespace everyn::benchmarks {

using Document = nlohmann::json;

Results read_google_benchmark(const Document& document, bool cpu_time);
Results read_hyperfine(const Document& document, bool cpu_time);
Results read_sweep(const Document& document, bool cpu_time);

/// A time of `unit` seconds each, in seconds. Nothing for what was not a number.
std::optional<double> seconds_in(const Document& time, double unit, const Benchmark& of);

/// A repetition that has no time is only counted, so that the report can mention it.
void add_repetition(Benchmark& benchmark, std::optional<double> seconds);

/// Results with no benchmarks yet, but with what `from` says of the machine, the build and the run.
Results described_by(const Document& from);

/// Any value as text, the same however a tool has rewritten the JSON.
std::string setting_text(const Document& value);

}  // namespace everyn::benchmarks
