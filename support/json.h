// JSON, whose fields keep the order in which they were added.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace ccs {

using Json = nlohmann::ordered_json;

// Without an indent it is one line. A file name or a script's text need not be UTF-8, and its
// invalid bytes become U+FFFD.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ccs
