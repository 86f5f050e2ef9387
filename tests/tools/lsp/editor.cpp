#include "tests/tools/lsp/editor.h"

#include <fmt/core.h>

#include <algorithm>

#include "tests/harness/files.h"
#include "tools/ccs/lsp/uri.h"

namespace ccs::test {
namespace {

std::string range_text(const std::string& file, const Json& range) {
  const auto at = [&](const char* end) {
    return fmt::format("{}:{}", range[end]["line"].get<int>(), range[end]["character"].get<int>());
  };
  return fmt::format("{} {}-{}", file_name(file), at("start"), at("end"));
}

}  // namespace

Editor::Editor(const std::string& folder, const char* capabilities)
    : server(setup,
             [this](const Json& message) {
               received.push_back(message);
               if (message.value("method", "") != "textDocument/publishDiagnostics") return;
               published[message["params"]["uri"]] = message["params"]["diagnostics"];
             }),
      folder_(folder) {
  if (folder.empty()) return;
  request("initialize",
          {{"rootUri", lsp::uri_of_path(folder)}, {"capabilities", Json::parse(capabilities)}});
}

void Editor::send(const std::vector<Json>& batch) {
  std::vector<lsp::Server::Message> messages;
  messages.reserve(batch.size());
  for (const Json& json : batch) messages.push_back({json, ""});
  server.handle(messages);
}

void Editor::notify(const std::string& method, const Json& params) {
  const Json message = {{"method", method}, {"params", params}};
  send(std::vector<Json>(1, message));
}

Json Editor::request(const std::string& method, const Json& params) {
  const Json message = {{"id", ++last_id_}, {"method", method}, {"params", params}};
  send(std::vector<Json>(1, message));
  const auto response = std::find_if(received.rbegin(), received.rend(), [&](const Json& each) {
    return !each.contains("method") && each["id"] == last_id_;
  });
  return response->contains("error") ? (*response)["error"] : (*response)["result"];
}

std::string Editor::uri(const std::string& name) const {
  return name.starts_with("untitled:") ? name : lsp::uri_of_path(folder_ + '/' + name);
}

void Editor::open(const std::string& name, std::string text) {
  const std::string before = text.substr(0, text.find("$0"));
  text.erase(before.size(), 2);
  cursor = {{"line", std::ranges::count(before, '\n')},
            {"character", before.size() - (before.rfind('\n') + 1)}};
  current_ = uri(name);
  notify("textDocument/didOpen",
         {{"textDocument", {{"uri", current_}, {"version", ++version_}, {"text", text}}}});
}

void Editor::open_at(const std::string& name, const std::string& words) {
  std::string text = read_text(folder_ + '/' + name);
  open(name, text.insert(text.find(words), "$0"));
}

void Editor::type(const std::string& text) {
  const Json change = {{"range", {{"start", cursor}, {"end", cursor}}}, {"text", text}};
  notify("textDocument/didChange", {{"textDocument", {{"uri", current_}, {"version", ++version_}}},
                                    {"contentChanges", Json::array({change})}});
  for (const char c : text) {
    cursor["line"] = cursor["line"].get<int>() + (c == '\n' ? 1 : 0);
    cursor["character"] = c == '\n' ? 0 : cursor["character"].get<int>() + 1;
  }
}

Json Editor::ask(const std::string& method, Json params) {
  params["textDocument"]["uri"] = current_;
  params["position"] = cursor;
  return request("textDocument/" + method, params);
}

Texts Editor::completions() {
  Texts labels;
  Json list = ask("completion");
  for (const Json& item : list["items"]) labels.push_back(item["label"]);
  return labels;
}

Texts Editor::diagnostics() {
  server.settle();
  Texts all;
  for (const auto& [file, list] : published) {
    for (const Json& each : list)
      all.push_back(range_text(file, each["range"]) + ' ' + each["code"].get<std::string>());
  }
  return all;
}

Texts Editor::places(const Json& found) {
  if (found.contains("message")) return {found["message"].get<std::string>()};
  Texts all;
  if (found.contains("changes")) {
    for (const auto& [file, edits] : found["changes"].items()) {
      for (const Json& edit : edits) all.push_back(range_text(file, edit["range"]));
    }
    return all;
  }
  for (const Json& location : found) all.push_back(range_text(location["uri"], location["range"]));
  return all;
}

}  // namespace ccs::test
