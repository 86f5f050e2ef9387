#include "debugger/adapter/session.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "debugger/adapter/inspection.h"
#include "debugger/core/stop.h"

namespace ccs::debugger {
namespace {

constexpr const char* kErrorFilter = "error";

// `ccs debug` adds them to the editor's arguments, as only it can read a project.
EmbeddedFiles embedded_files_in(const Json& arguments) {
  EmbeddedFiles files;
  for (const Json& each :
       field<std::vector<Json>>(arguments, "embeddedFiles").value_or(std::vector<Json>())) {
    EmbeddedFile file{required_field<std::string>(each, "path"),
                      required_field<std::vector<std::uint32_t>>(each, "lines")};
    if (!file.lines.empty())
      files.emplace(required_field<std::string>(each, "name"), std::move(file));
  }
  return files;
}

}  // namespace

Session::Session(std::shared_ptr<Debugger> debugger, std::shared_ptr<Client> client)
    : debugger_(std::move(debugger)), client_(std::move(client)) {
  debugger_->connect(client_);
}

// A host that waits for this editor's breakpoints will get no more.
Session::~Session() {
  debugger_->disconnect();
  if (has_begun_) debugger_->start();
}

void Session::serve(MessageReader& input, const std::function<void(const Json&)>& answer) {
  while (const std::optional<MessageReader::Message> message = input.next()) {
    const std::string command = command_of(message->json);
    if (command.empty()) {
      client_->on_log(message->problem.empty() ? "a message is not a request" : message->problem);
      continue;
    }
    try {
      answer(message->json);
    } catch (const std::exception& error) {
      client_->decline(message->json, error.what());
    }
    if (command == "disconnect") return;
  }
}

void Session::answer(const Json& request) {
  static const std::map<std::string_view, void (Session::*)(const Json&)> kHandlers = {
      {"initialize", &Session::initialize},
      {"launch", &Session::begin},
      {"attach", &Session::begin},
      {"configurationDone", &Session::finish_configuration},
      {"setBreakpoints", &Session::set_breakpoints},
      {"setFunctionBreakpoints", &Session::set_function_breakpoints},
      {"setExceptionBreakpoints", &Session::set_exception_breakpoints},
      {"pause", &Session::pause},
      {"continue", &Session::go_on},
      {"next", &Session::go_on},
      {"stepIn", &Session::go_on},
      {"stepOut", &Session::go_on},
      {"threads", &Session::threads},
      {"exceptionInfo", &Session::exception_info},
      {"disconnect", &Session::disconnect},
  };
  const std::string command = command_of(request);
  if (const auto handler = kHandlers.find(command); handler != kHandlers.end())
    return (this->*handler->second)(request);
  const Inspection inspect = find_inspection(command);
  if (inspect == nullptr) refuse("the request '{}' is not supported", command);
  Json body;
  debugger_->at_stop([&](Stop& stop) {
    body = inspect({stop, arguments_of(request), *debugger_, *client_});
  });
  client_->respond(request, std::move(body));
}

void Session::initialize(const Json& request) {
  const Json& arguments = arguments_of(request);
  if (field<std::string>(arguments, "pathFormat").value_or("path") != "path")
    refuse("sources must be named by paths");
  client_->first_line = field<bool>(arguments, "linesStartAt1").value_or(true) ? 1 : 0;
  client_->first_column = field<bool>(arguments, "columnsStartAt1").value_or(true) ? 1 : 0;
  Json capabilities;
  for (const char* name :
       {"ConfigurationDoneRequest", "FunctionBreakpoints", "ConditionalBreakpoints",
        "HitConditionalBreakpoints", "LogPoints", "EvaluateForHovers", "SetVariable",
        "SetExpression", "ExceptionInfoRequest", "DelayedStackTraceLoading", "TerminateRequest",
        "ClipboardContext"}) {
    capabilities[std::string("supports") + name] = true;
  }
  capabilities["exceptionBreakpointFilters"].push_back(
      {{"filter", kErrorFilter}, {"label", "Script errors"}, {"default", true}});
  client_->respond(request, std::move(capabilities));
  client_->notify("initialized");
}

void Session::begin(const Json& request) {
  const Json& arguments = arguments_of(request);
  const bool stops = field<bool>(arguments, "stopOnEntry").value_or(false);
  debugger_->set_sources(field<std::string>(arguments, "cwd").value_or(""),
                         embedded_files_in(arguments));
  client_->respond(request);
  if (stops) debugger_->pause(StopCause::Kind::Entry);
  has_begun_ = true;
  if (is_configured_) debugger_->start();
}

void Session::finish_configuration(const Json& request) {
  client_->respond(request);
  is_configured_ = true;
  if (has_begun_) debugger_->start();
}

void Session::set_breakpoints(const Json& request) {
  const auto path =
      required_field<std::string>(required_field<Json>(arguments_of(request), "source"), "path");
  if (path.empty()) refuse("'path' is empty");
  replace_breakpoints(request, path);
}

void Session::set_function_breakpoints(const Json& request) { replace_breakpoints(request, ""); }

void Session::replace_breakpoints(const Json& request, const std::string& path) {
  std::vector<BreakpointRequest> wanted;
  for (const Json& each : field<std::vector<Json>>(arguments_of(request), "breakpoints")
                              .value_or(std::vector<Json>())) {
    const auto text = [&](const char* name) { return field<std::string>(each, name).value_or(""); };
    const std::uint32_t line = path.empty() ? 0
                                            : required_field<std::uint32_t>(each, "line") +
                                                  (client_->first_line == 0 ? 1 : 0);
    wanted.push_back({line, path.empty() ? text("name") : "", text("condition"),
                      text("hitCondition"), text("logMessage")});
  }
  // No event may tell of a breakpoint before the editor has its id.
  const auto order = client_->hold();
  Json described = Json::array();
  for (const BreakpointStatus& status : debugger_->set_breakpoints(path, wanted))
    described.push_back(client_->describe(status));
  client_->respond(request, {{"breakpoints", std::move(described)}});
}

void Session::set_exception_breakpoints(const Json& request) {
  const auto filters = required_field<std::vector<std::string>>(arguments_of(request), "filters");
  debugger_->set_stops_on_error(std::ranges::count(filters, kErrorFilter) > 0);
  client_->respond(request);
}

void Session::pause(const Json& request) {
  const auto order = client_->hold();
  debugger_->pause(StopCause::Kind::Pause);
  client_->respond(request);
}

void Session::go_on(const Json& request) {
  const std::string command = command_of(request);
  if (command == "continue") {
    if (!debugger_->cause()) refuse("the script is not stopped");
    client_->respond(request, {{"allThreadsContinued", true}});
  } else {
    const StepKind kind = command == "next"     ? StepKind::Over
                          : command == "stepIn" ? StepKind::In
                                                : StepKind::Out;
    const int thread = field<int>(arguments_of(request), "threadId").value_or(kRunningThread);
    debugger_->at_stop([&](Stop& stop) { stop.plan(kind, thread); });
    client_->respond(request);
  }
  debugger_->resume();
}

// Tasks come and go too quickly to be listed while scripts run.
void Session::threads(const Json& request) {
  std::vector<ThreadView> views(1);
  if (debugger_->cause()) debugger_->at_stop([&](Stop& stop) { views = stop.threads(); });
  Json listed = Json::array();
  for (const auto& [id, name] : views) listed.push_back({{"id", id}, {"name", name}});
  client_->respond(request, {{"threads", std::move(listed)}});
}

void Session::exception_info(const Json& request) {
  const std::optional<StopCause> cause = debugger_->cause();
  if (!cause || cause->kind != StopCause::Kind::Error) refuse("no error has stopped the script");
  client_->respond(request, {{"exceptionId", cause->error.id},
                             {"description", cause->error.message},
                             {"breakMode", "always"}});
}

void Session::disconnect(const Json& request) { client_->respond(request); }

}  // namespace ccs::debugger
