// What `everyn bench` has measured, for people or as Google Benchmark's JSON.
#pragma once

#include "benchmarks/comparison.hpp"
#include "counter/core_speed.hpp"

namespace everyn::cli {

std::string node_text(const counter::NodeSpeed& node, std::string_view kernel);
std::string node_json(const counter::NodeSpeed& node, std::string_view kernel);

struct JudgedCores {
  std::vector<counter::CoreSpeed> speeds;
  std::vector<benchmarks::Row> rows;  ///< For each core, against all the others.
  double threshold = 0;

  [[nodiscard]] ExitCode exit_code() const;
};

JudgedCores judge_cores(std::vector<counter::CoreSpeed> speeds, const benchmarks::Rules& rules);
std::string cores_text(const JudgedCores& cores, std::string_view kernel);
std::string cores_json(const JudgedCores& cores, std::string_view kernel);

}  // namespace everyn::cli
