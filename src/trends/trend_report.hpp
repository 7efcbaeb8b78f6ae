// A trend for people and for programs.
#pragma once

#include "trends/bulletin.hpp"
#include "trends/trend.hpp"

namespace everyn::trends {

Bulletin bulletin_of(const Trend& trend);
std::string json_of(const Trend& trend);
std::string page_of(const Trend& trend);

}  // namespace everyn::trends
