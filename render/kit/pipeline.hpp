#pragma once

#include <string>
#include <vector>

#include "render/input/fields/field.hpp"

// Pipelines of Fleet Management.
namespace stackvend {

// forProvider of a Pipeline.
Json pipeline(const std::string& name, const std::string& config_type, const std::string& contents,
              const std::vector<std::string>& matchers);

Complaint check_matcher(const std::string& matcher);

// One pipeline that Alloy cannot load stops a collector's others. This is no full parser: it finds brackets that do
// not pair, and OpenTelemetry components without their output block.
Complaint check_alloy(const std::string& contents);

}  // namespace stackvend
