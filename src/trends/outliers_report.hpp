// A survey of machines for people and for programs.
#pragma once

#include "trends/bulletin.hpp"
#include "trends/outliers.hpp"

namespace everyn::trends {

Bulletin bulletin_of(const Survey& survey);
std::string json_of(const Survey& survey);
std::string page_of(const Survey& survey);

}  // namespace everyn::trends
