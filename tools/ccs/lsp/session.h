// What the server knows of its client: what it can do, which documents it has open, and the
// workspaces of those. It also turns places into the protocol's, and back.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/json.h"
#include "tools/ccs/lsp/workspace/kinds.h"

namespace ccs::lsp {

enum class ErrorCode : int {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  RequestFailed = -32803,
};

struct RequestError : std::runtime_error {
  RequestError(ErrorCode error, const std::string& message)
      : std::runtime_error(message), code(error) {}

  ErrorCode code;
};

// Null if there is no such field. The pointer is as "/textDocument/uri".
const Json& field(const Json& json, const std::string& pointer);

// A file, in a workspace that is up to date.
struct Subject {
  Workspace& workspace;
  std::string path;
};

class Session {
 public:
  struct Document {
    std::string uri;  // As the client spells it.
    Json version;
    Workspace* workspace;
  };

  explicit Session(const Setup& setup) : setup_(setup) {}

  void initialize(const Json& params);
  // Opens the games or the entries in a folder of the editor's.
  void add_root(const std::string& uri);
  void remove_root(const std::string& uri);
  Units units() const { return units_; }
  // Whether the client's capabilities have `true` or an object there, or a list with the item.
  bool can(const std::string& pointer) const;
  bool lists(const std::string& pointer, const Json& item) const;

  // These give the document's path, or nothing if it is none of ours.
  std::optional<std::string> open(const Json& item);
  std::optional<std::string> change(const Json& params);
  std::optional<std::string> close(const std::string& uri);
  const Document* document(const std::string& path) const;
  // It need not be open.
  std::optional<Subject> subject(const std::string& uri);
  std::vector<Workspace*> workspaces() const;

  std::string uri_of(const std::string& path) const;
  Position position_in(const Text& text, const Json& position) const;
  // The span must be located.
  Json range_of(Workspace& workspace, const Span& span) const;
  Json location_of(Workspace& workspace, const Span& span) const;
  Json workspace_edit(Workspace& workspace, const std::vector<analysis::Edit>& edits) const;

  // What to tell the user if the editor could read the file in the wrong encoding. Otherwise empty.
  std::string encoding_risk(const std::string& path) const;
  bool can_confirm_edits() const;

  // For the user, in a message of its own.
  std::vector<std::string> warnings;
  bool has_news = false;  // A request has found a change on the disk, or a new workspace.
  bool has_all_completion_kinds = false;
  bool has_all_symbol_kinds = false;

 private:
  Workspace* workspace_for(const std::string& path, std::string_view text);
  void drop_unused_workspaces();
  template <typename Open>
  Workspace* find_or_open(const std::string& key, const Open& open_it);

  const Setup& setup_;
  Json capabilities_;
  Units units_ = Units::Utf16;
  bool opens_in_game_encoding_ = false;
  std::vector<std::string> roots_;
  std::map<std::string, Document> documents_;  // By path.
  std::map<std::string, std::unique_ptr<Workspace>> workspaces_;
};

}  // namespace ccs::lsp
