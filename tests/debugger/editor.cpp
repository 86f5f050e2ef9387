#include "tests/debugger/editor.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace ccs::test {
namespace {

std::string text_or_refusal(const Json& body, const char* field) {
  return (body.is_string() ? body : body.at(field)).get<std::string>();
}

}  // namespace

Editor::Editor(std::unique_ptr<Channel> channel)
    : channel_(std::move(channel)),
      reader_([this](char* buffer, std::size_t size) { return channel_->read(buffer, size); }) {
  ask("initialize", {{"adapterID", "test"}});
  await("initialized");
}

bool Editor::receive(Json& message) {
  std::optional<MessageReader::Message> next = reader_.next();
  if (!next) return false;
  message = std::move(next->json);
  if (message.at("seq") != ++received_) throw std::runtime_error("a message is out of order");
  if (message.at("type") != "event") return true;
  if (message.at("event") == "output") output += message.at("body").at("output").get<std::string>();
  events_.push_back(message);
  return true;
}

Json Editor::ask(const std::string& command, Json arguments) {
  write(frame_message({{"seq", ++requests_},
                       {"type", "request"},
                       {"command", command},
                       {"arguments", std::move(arguments)}}));
  for (Json message; receive(message);) {
    if (message.at("type") != "response") continue;
    if (message.at("request_seq") != requests_ || message.at("command") != command) break;
    if (message.at("success") == true) return message.at("body");
    return "refused: " + message.at("message").get<std::string>();
  }
  throw std::runtime_error("there is no response to " + command + "\n" + output);
}

Json Editor::await(const std::string& event) {
  for (Json message;;) {
    const auto found =
        std::ranges::find_if(events_, [&](const Json& each) { return each.at("event") == event; });
    if (found != events_.end()) {
      Json body = found->at("body");
      events_.erase(found);
      return body;
    }
    const bool is_over = message.is_object() && message.value("event", "") == "terminated";
    if (is_over || !receive(message))
      throw std::runtime_error("there is no event " + event + "\n" + output);
  }
}

bool Editor::stops_again() try {
  await("stopped");
  return true;
} catch (const std::runtime_error&) {
  return false;
}

std::string Editor::set_breakpoints(const std::string& path, const std::vector<Json>& breakpoints) {
  Json arguments = {{"source", {{"path", path}}}, {"breakpoints", Json::array()}};
  for (const Json& each : breakpoints)
    arguments["breakpoints"].push_back(each.is_object() ? each : Json{{"line", each}});
  std::string lines;
  const Json body = ask("setBreakpoints", arguments);
  for (const Json& each : body.at("breakpoints")) {
    lines += fmt::format("{}{}{}", lines.empty() ? "" : " ", each.at("line").get<int>(),
                         each.at("verified") == true ? "" : "?");
  }
  return lines;
}

std::string Editor::stop() {
  const std::string reason = await("stopped").at("reason");
  const std::string frames = stack();
  return reason + ' ' + frames.substr(0, frames.find(' '));
}

std::string Editor::go(const std::string& command, int thread) {
  const Json body = ask(command, {{"threadId", thread}});
  return body.is_string() ? body.get<std::string>() : stop();
}

std::string Editor::stack(int thread, std::size_t level) {
  const Json frames = ask("stackTrace", {{"threadId", thread}}).at("stackFrames");
  frame_ = frames.at(level).at("id");
  std::string text;
  for (const Json& frame : frames) {
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", frame.at("name").get<std::string>(),
                        frame.at("line").get<int>());
  }
  return text;
}

std::string Editor::evaluate(const std::string& expression, const char* context) {
  return text_or_refusal(
      ask("evaluate", {{"expression", expression}, {"frameId", frame_}, {"context", context}}),
      "result");
}

int Editor::scope(const std::string& name) {
  const Json body = ask("scopes", {{"frameId", frame_}});
  for (const Json& each : body.at("scopes")) {
    if (each.at("name") == name) return each.at("variablesReference");
  }
  throw std::runtime_error("there is no scope " + name);
}

int Editor::reference_of(const std::string& expression) {
  return ask("evaluate", {{"expression", expression}, {"frameId", frame_}})
      .at("variablesReference");
}

std::vector<std::string> Editor::variables(int reference, Json arguments) {
  arguments["variablesReference"] = reference;
  const Json body = ask("variables", std::move(arguments));
  if (body.is_string()) return {body.get<std::string>()};
  std::vector<std::string> listed;
  for (const Json& each : body.at("variables")) {
    listed.push_back(fmt::format("{} {} = {}", each.value("type", "?"), each.value("name", ""),
                                 each.value("value", "")));
  }
  return listed;
}

std::string Editor::set(int reference, const std::string& name, const std::string& value) {
  return text_or_refusal(
      ask("setVariable", {{"variablesReference", reference}, {"name", name}, {"value", value}}),
      "value");
}

}  // namespace ccs::test
