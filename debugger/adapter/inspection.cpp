#include "debugger/adapter/inspection.h"

#include <map>
#include <utility>

#include "debugger/core/stop.h"
#include "support/os/paths.h"

namespace ccs::debugger {
namespace {

// A count of 0 means all.
Page page_of(const Json& arguments, const char* first, const char* count) {
  const std::size_t most = field<std::size_t>(arguments, count).value_or(0);
  return {field<std::size_t>(arguments, first).value_or(0), most != 0 ? most : SIZE_MAX};
}

// The protocol calls a value's text "result" in one place.
Json describe(const ValueView& view, const char* text_field = "value") {
  Json json = {{text_field, view.text}, {"variablesReference", view.reference}};
  if (!view.type.empty()) json["type"] = view.type;
  if (view.element_count != 0) json["indexedVariables"] = view.element_count;
  return json;
}

Json stack_trace(const InspectionRequest& request) {
  const int thread = required_field<int>(request.arguments, "threadId");
  Json frames = Json::array();
  for (const FrameView& frame :
       request.stop.frames(thread, page_of(request.arguments, "startFrame", "levels"))) {
    const Place place = request.debugger.locate(frame.file, frame.script, frame.line);
    const bool has_source = !place.file.empty() && frame.line != 0;
    Json json = {{"id", frame.id}, {"name", frame.function}, {"line", 0}, {"column", 0}};
    if (has_source) {
      json["source"] = {{"name", file_name(place.file)}, {"path", place.file}};
      json["line"] = place.line - (request.client.first_line == 0 ? 1 : 0);
      json["column"] = request.client.first_column.load();
    } else {
      json["name"] = fmt::format("{} at {}:{}", frame.function, frame.file, frame.line);
    }
    frames.push_back(std::move(json));
  }
  return {{"stackFrames", std::move(frames)}, {"totalFrames", request.stop.depth_of(thread)}};
}

Json scopes(const InspectionRequest& request) {
  Json listed = Json::array();
  for (const ValueView& scope :
       request.stop.scopes(required_field<int>(request.arguments, "frameId"))) {
    listed.push_back(
        {{"name", scope.name}, {"variablesReference", scope.reference}, {"expensive", false}});
  }
  listed[0]["presentationHint"] = "locals";
  return {{"scopes", std::move(listed)}};
}

Json variables(const InspectionRequest& request) {
  const std::string filter = field<std::string>(request.arguments, "filter").value_or("");
  const Stop::Members kind = filter == "named"     ? Stop::Members::Named
                             : filter == "indexed" ? Stop::Members::Indexed
                                                   : Stop::Members::All;
  Json listed = Json::array();
  for (const ValueView& view :
       request.stop.members(required_field<int>(request.arguments, "variablesReference"), kind,
                            page_of(request.arguments, "start", "count"))) {
    Json json = describe(view);
    json["name"] = view.name;
    if (!view.expression.empty()) json["evaluateName"] = view.expression;
    if (view.is_attribute)
      json["presentationHint"] = {{"kind", "property"}, {"lazy", view.is_lazy}};
    listed.push_back(std::move(json));
  }
  return {{"variables", std::move(listed)}};
}

// A watch is worked out at every stop, and a hover without being asked for.
Json evaluate(const InspectionRequest& request) {
  const std::string context = field<std::string>(request.arguments, "context").value_or("repl");
  const Effects effects = context == "repl"    ? Effects::Assignments
                          : context == "hover" ? Effects::None
                                               : Effects::Calls;
  return describe(
      request.stop.evaluate(required_field<std::string>(request.arguments, "expression"),
                            field<int>(request.arguments, "frameId"), effects),
      "result");
}

Json set_variable(const InspectionRequest& request) {
  return describe(
      request.stop.set_member(required_field<int>(request.arguments, "variablesReference"),
                              required_field<std::string>(request.arguments, "name"),
                              required_field<std::string>(request.arguments, "value")));
}

Json set_expression(const InspectionRequest& request) {
  return describe(request.stop.set(required_field<std::string>(request.arguments, "expression"),
                                   required_field<std::string>(request.arguments, "value"),
                                   field<int>(request.arguments, "frameId")));
}

}  // namespace

Inspection find_inspection(std::string_view command) {
  static const std::map<std::string_view, Inspection> kInspections = {
      {"stackTrace", stack_trace},   {"scopes", scopes},
      {"variables", variables},      {"evaluate", evaluate},
      {"setVariable", set_variable}, {"setExpression", set_expression}};
  const auto found = kInspections.find(command);
  return found != kInspections.end() ? found->second : nullptr;
}

}  // namespace ccs::debugger
