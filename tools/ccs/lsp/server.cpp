#include "tools/ccs/lsp/server.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "support/os/paths.h"
#include "tools/ccs/lsp/requests.h"

namespace ccs::lsp {
namespace {

using namespace std::chrono_literals;

// Longer than the time between the keys of a word.
constexpr auto kTypingPause = 250ms;
constexpr auto kCheckInterval = 10ms;
constexpr auto kDiskInterval = 1000ms;

constexpr int kWarningMessage = 2;
constexpr int kErrorMessage = 1;

struct Request {
  std::string_view method;
  Json (*answer)(Session&, const Json&);
};

constexpr auto kRequests = std::to_array<Request>({
    {"textDocument/completion", answer_completion},
    {"textDocument/signatureHelp", answer_signature_help},
    {"textDocument/hover", answer_hover},
    {"textDocument/definition", answer_definition},
    {"textDocument/declaration", answer_declaration},
    {"textDocument/references", answer_references},
    {"textDocument/documentHighlight", answer_highlights},
    {"textDocument/documentSymbol", answer_document_symbols},
    {"workspace/symbol", answer_workspace_symbols},
    {"textDocument/prepareCallHierarchy", answer_call_item},
    {"callHierarchy/incomingCalls", answer_incoming_calls},
    {"callHierarchy/outgoingCalls", answer_outgoing_calls},
    {"textDocument/semanticTokens/full", answer_semantic_tokens},
    {"textDocument/inlayHint", answer_inlay_hints},
    {"textDocument/foldingRange", answer_folding},
    {"textDocument/prepareRename", answer_prepare_rename},
    {"textDocument/rename", answer_rename},
    {"textDocument/codeAction", answer_code_actions},
    {"textDocument/formatting", answer_formatting},
    {"textDocument/rangeFormatting", answer_formatting},
});

Json capabilities_for(const Session& session) {
  constexpr std::array kEncodings = {"utf-8", "utf-16", "utf-32"};
  constexpr int kIncremental = 2;
  Json all = {
      {"positionEncoding", kEncodings.at(static_cast<std::size_t>(session.units()))},
      {"textDocumentSync", {{"openClose", true}, {"change", kIncremental}, {"save", true}}},
      {"completionProvider", {{"triggerCharacters", Json::array({".", ":", "#"})}}},
      {"signatureHelpProvider", {{"triggerCharacters", Json::array({"(", ","})}}},
      {"semanticTokensProvider", {{"legend", semantic_token_legend()}, {"full", true}}},
      {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}},
  };
  for (const std::string name :
       {"hover", "definition", "declaration", "references", "documentHighlight", "documentSymbol",
        "workspaceSymbol", "callHierarchy", "inlayHint", "foldingRange", "rename", "codeAction",
        "documentFormatting", "documentRangeFormatting"}) {
    all[name + "Provider"] = true;
  }
  if (session.can("/textDocument/rename/prepareSupport"))
    all["renameProvider"] = {{"prepareProvider", true}};
  if (session.can("/textDocument/codeAction/codeActionLiteralSupport"))
    all["codeActionProvider"] = {{"codeActionKinds", Json::array({"quickfix"})}};
  return all;
}

Json envelope() {
  Json message;
  message["jsonrpc"] = "2.0";
  return message;
}

}  // namespace

Server::Server(const Setup& setup, std::function<void(const Json&)> send)
    : send_(std::move(send)), session_(setup), publisher_(session_, [this](Json params) {
        notify("textDocument/publishDiagnostics", std::move(params));
      }) {}

void Server::notify(const char* method, Json params) {
  Json message = envelope();
  message["method"] = method;
  message["params"] = std::move(params);
  send_(message);
}

void Server::fail(const Json& id, ErrorCode code, const std::string& message) {
  Json response = envelope();
  response["id"] = id;
  response["error"] = {{"code", static_cast<int>(code)}, {"message", message}};
  send_(response);
}

void Server::guarded(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    notify("window/logMessage", {{"type", kErrorMessage}, {"message", error.what()}});
  }
}

void Server::handle(const std::vector<Message>& batch) {
  std::map<std::string, std::size_t> cancellations;  // The last for each id.
  for (std::size_t i = 0; i < batch.size(); ++i) {
    if (field(batch[i].json, "/method") == "$/cancelRequest")
      cancellations[json_text(field(batch[i].json, "/params/id"))] = i;
  }
  for (std::size_t i = 0; i < batch.size() && !exit_status_; ++i) {
    const auto& [json, problem] = batch[i];
    if (!problem.empty()) {
      fail(nullptr, ErrorCode::ParseError, problem);
      // It may have been a document's text, and no editor shows an answer without an id.
      if (stage_ == Stage::Running)
        notify("window/showMessage", {{"type", kErrorMessage}, {"message", problem}});
      continue;
    }
    const auto cancellation = cancellations.find(json_text(field(json, "/id")));
    handle(json, cancellation != cancellations.end() && cancellation->second > i);
    for (const std::string& warning : std::exchange(session_.warnings, {})) {
      notify("window/showMessage", {{"type", kWarningMessage}, {"message", warning}});
    }
    if (std::exchange(session_.has_news, false)) publisher_.note_change();
  }
}

void Server::handle(const Json& message, bool is_cancelled) {
  const Json& id = field(message, "/id");
  const Json& method = field(message, "/method");
  const Json& params = field(message, "/params");
  const bool has_id = id.is_string() || id.is_number();
  if (method.is_null() && (message.contains("result") || message.contains("error"))) return;
  if (!method.is_string() || (!has_id && !id.is_null())) {
    return fail(has_id ? id : Json(), ErrorCode::InvalidRequest,
                "a message needs a method, and a number or a string as its id");
  }
  if (!has_id) return guarded([&] { take_notice(method, params); });
  if (is_cancelled) return fail(id, ErrorCode::RequestCancelled, "the request was cancelled");
  try {
    Json response = envelope();
    response["id"] = id;
    response["result"] = answer(method, params);
    send_(response);
  } catch (const RequestError& error) {
    fail(id, error.code, error.what());
  } catch (const analysis::Refusal& refusal) {
    fail(id, ErrorCode::RequestFailed, refusal.what());
  } catch (const Error& error) {
    const Diagnostic& first = error.diagnostics().front();
    fail(id, ErrorCode::RequestFailed,
         fmt::format("{}:{}: {}", file_name(first.place.file), first.place.line, first.message));
  } catch (const Json::exception& error) {
    fail(id, ErrorCode::InvalidParams, error.what());
  } catch (const std::exception& error) {
    fail(id, ErrorCode::InternalError, error.what());
  }
}

Json Server::answer(const std::string& method, const Json& params) {
  if (stage_ == Stage::New) {
    if (method == "initialize") return initialize(params);
    throw RequestError(ErrorCode::ServerNotInitialized, "the first request must be 'initialize'");
  }
  if (stage_ == Stage::ShutDown || method == "initialize") {
    throw RequestError(ErrorCode::InvalidRequest, stage_ == Stage::ShutDown
                                                      ? "the server is shut down"
                                                      : "the server is initialized already");
  }
  if (method == "shutdown") {
    settle();  // A script that sends all its messages at once still gets its diagnostics.
    stage_ = Stage::ShutDown;
    return nullptr;
  }
  const auto* const request = std::ranges::find(kRequests, method, &Request::method);
  if (request == kRequests.end()) {
    throw RequestError(ErrorCode::MethodNotFound, fmt::format("there is no '{:.100}'", method));
  }
  return request->answer(session_, params);
}

Json Server::initialize(const Json& params) {
  session_.initialize(params);
  stage_ = Stage::Running;
  return {{"capabilities", capabilities_for(session_)},
          {"serverInfo", {{"name", "ccs"}, {"version", CCS_VERSION}}}};
}

void Server::take_notice(const std::string& method, const Json& params) {
  if (method == "exit") exit_status_ = stage_ == Stage::ShutDown ? 0 : 1;
  if (stage_ != Stage::Running) return;
  std::optional<std::string> edited;
  if (method == "textDocument/didOpen") {
    edited = session_.open(params.at("textDocument"));
  } else if (method == "textDocument/didChange") {
    edited = session_.change(params);
    has_stale_colours_ = has_stale_colours_ || (edited && extension_of(*edited) != ".asc");
  } else if (method == "textDocument/didClose") {
    if (session_.close(params.at("textDocument").at("uri"))) publisher_.note_change();
  } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
    look_at_disk();
  } else if (method == "workspace/didChangeWorkspaceFolders") {
    for (const Json& folder : field(params, "/event/removed"))
      session_.remove_root(folder.at("uri"));
    for (const Json& folder : field(params, "/event/added")) session_.add_root(folder.at("uri"));
    publisher_.note_change();
  }
  if (edited) publisher_.note_edit(*edited);
}

void Server::look_at_disk() {
  for (Workspace* workspace : session_.workspaces()) {
    if (!workspace->look_at_disk()) continue;
    publisher_.note_change();
    has_stale_colours_ = true;
  }
}

std::chrono::milliseconds Server::patience() const {
  if (stage_ != Stage::Running) return kDiskInterval;
  switch (publisher_.next()) {
    case Publisher::Work::StartOfGame: return kTypingPause;
    case Publisher::Work::Waiting: return kCheckInterval;
    case Publisher::Work::None: return kDiskInterval;
    default: return 0ms;
  }
}

void Server::step(bool blocks) {
  if (stage_ != Stage::Running) return;
  const Publisher::Work next = publisher_.next();
  if (next == Publisher::Work::None || next == Publisher::Work::StartOfGame)
    guarded([&] { look_at_disk(); });
  if (next != Publisher::Work::None) guarded([&] { publisher_.step(blocks); });
  if (publisher_.next() != Publisher::Work::None || !std::exchange(has_stale_colours_, false))
    return;
  for (const std::string kind : {"semanticTokens", "inlayHint"}) {
    if (!session_.can("/workspace/" + kind + "/refreshSupport")) continue;
    Json request = envelope();
    request["id"] = ++requests_sent_;
    request["method"] = "workspace/" + kind + "/refresh";
    send_(request);
  }
}

void Server::settle() {
  while (stage_ == Stage::Running && publisher_.next() != Publisher::Work::None) step(true);
}

}  // namespace ccs::lsp
