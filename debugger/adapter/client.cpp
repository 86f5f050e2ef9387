#include "debugger/adapter/client.h"

#include <array>

#include "debugger/core/stop.h"
#include "support/messages/message_stream.h"
#include "support/os/paths.h"

namespace ccs::debugger {
namespace {

// In the order of StopCause::Kind.
constexpr std::array kReasons = {"entry",    "pause", "step", "breakpoint", "function breakpoint",
                                 "exception"};

Json response_to(const Json& request, bool is_success) {
  const auto number = request.find("seq");
  return {
      {"type", "response"},
      {"request_seq", number != request.end() && number->is_number_integer() ? *number : Json(0)},
      {"success", is_success},
      {"command", command_of(request)}};
}

}  // namespace

std::string command_of(const Json& message) {
  const auto type = message.find("type");
  const auto command = message.find("command");
  const bool is_request = type != message.end() && *type == "request" && command != message.end() &&
                          command->is_string();
  return is_request ? command->get<std::string>() : std::string();
}

// No field is found in what is not an object.
const Json& arguments_of(const Json& request) {
  static const Json kNone;
  const auto arguments = request.find("arguments");
  return arguments != request.end() ? *arguments : kNone;
}

void Client::send(Json message) {
  const auto lock = hold();
  message["seq"] = ++last_number_;
  write_(frame_message(message));
}

void Client::respond(const Json& request, Json body) {
  Json response = response_to(request, true);
  response["body"] = std::move(body);
  send(std::move(response));
}

// The reason is a variable, as braces in the format would be taken for those.
void Client::decline(const Json& request, const std::string& reason) {
  Json response = response_to(request, false);
  response["message"] = reason;
  response["body"]["error"] = {
      {"id", 1}, {"format", "{reason}"}, {"variables", Json::object({{"reason", reason}})}};
  send(std::move(response));
}

void Client::notify(std::string_view event, Json body) {
  send({{"type", "event"}, {"event", event}, {"body", std::move(body)}});
}

void Client::output(std::string_view category, std::string_view text) {
  if (!text.empty()) notify("output", {{"category", category}, {"output", text}});
}

Json Client::describe(const BreakpointStatus& status) const {
  using State = BreakpointStatus::State;
  Json json = {{"id", status.id}, {"verified", status.state == State::Bound}};
  if (status.line != 0) json["line"] = status.line - (first_line == 0 ? 1 : 0);
  if (!status.path.empty())
    json["source"] = {{"name", file_name(status.path)}, {"path", status.path}};
  if (status.state == State::Bound) return json;
  json["message"] = status.message;
  json["reason"] = status.state == State::Pending ? "pending" : "failed";
  return json;
}

void Client::on_stop(const StopCause& cause) {
  Json body = {{"reason", kReasons.at(static_cast<std::size_t>(cause.kind))},
               {"threadId", kRunningThread},
               {"allThreadsStopped", true}};
  if (!cause.breakpoints.empty()) body["hitBreakpointIds"] = cause.breakpoints;
  if (cause.kind == StopCause::Kind::Error) body["text"] = cause.error.message;
  notify("stopped", std::move(body));
}

void Client::on_breakpoint(const BreakpointStatus& changed) {
  notify("breakpoint", {{"reason", "changed"}, {"breakpoint", describe(changed)}});
}

}  // namespace ccs::debugger
