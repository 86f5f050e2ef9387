// The requests that look at a stopped script, or change its variables. They run on its thread.
#pragma once

#include <string_view>

#include "debugger/adapter/client.h"

namespace ccs::debugger {

struct InspectionRequest {
  Stop& stop;
  const Json& arguments;
  Debugger& debugger;
  const Client& client;
};

// Gives the body of the response.
using Inspection = Json (*)(const InspectionRequest& request);

// Null if the command is not one of these.
Inspection find_inspection(std::string_view command);

}  // namespace ccs::debugger
