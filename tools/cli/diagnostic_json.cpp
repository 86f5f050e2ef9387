#include "tools/cli/diagnostic_json.h"

#include "support/json.h"

namespace ccs::tools {
namespace {

void add_place(Json& json, const Place& place) {
  json["file"] = place.file;
  json["line"] = place.line;
  json["column"] = place.column;
  json["length"] = place.length;
}

std::string as_line(const Json& json) { return json_text(json) + '\n'; }

}  // namespace

std::string to_json(const Diagnostic& diagnostic) {
  Json json;
  json["severity"] = diagnostic.severity == Severity::Error ? "error" : "warning";
  json["id"] = diagnostic.id;
  json["message"] = diagnostic.message;
  add_place(json, diagnostic.place);

  json["notes"] = Json::array();
  for (const Note& note : diagnostic.notes) {
    Json& entry = json["notes"].emplace_back();
    entry["message"] = note.message;
    add_place(entry, note.place);
  }

  json["stack"] = Json::array();
  for (const StackFrame& frame : diagnostic.stack) {
    Json& entry = json["stack"].emplace_back();
    entry["function"] = frame.function;
    entry["file"] = frame.file;
    entry["line"] = frame.line;
    entry["omitted_callers"] = frame.omitted_callers;
    for (const auto& [name, type, value] : frame.variables) {
      entry["variables"].push_back({{"name", name}, {"type", type}, {"value", value}});
    }
  }
  return as_line(json);
}

std::string to_json(LogLevel level, std::string_view message) {
  Json json;
  json["severity"] = "log";
  json["level"] = static_cast<int>(level);
  json["message"] = message;
  return as_line(json);
}

}  // namespace ccs::tools
