#include "tools/ccs/lsp/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/os/files.h"
#include "support/unicode_text.h"
#include "tools/ccs/lsp/uri.h"

namespace ccs::lsp {
namespace {

// A text that is in no file, such as "untitled:1", goes by its URI.
std::string document_path(const std::string& uri) {
  const std::optional<std::string> path = path_of_uri(uri);
  return path ? join_paths("", *path) : uri;
}

// The protocol's numbers are below 2^31, but clients send larger ones for "the end".
std::uint32_t clamped_count(const Json& number) {
  return static_cast<std::uint32_t>(std::clamp(number.get<double>(), 0.0, double{INT32_MAX}));
}

// UTF-16 has a mark, which every editor obeys.
bool is_in_code_page(const std::string& path) {
  const Result<std::string> bytes = read_file(path);
  return bytes && bytes->find('\0') > 3 && find_invalid_utf8(*bytes) != std::string::npos;
}

struct Splice {
  std::size_t begin;
  std::size_t end;
  std::string text;
};

Text spliced(std::string_view old, std::vector<Splice> last_first) {
  std::string text;
  std::size_t done = 0;
  for (; !last_first.empty(); last_first.pop_back()) {
    const Splice& next = last_first.back();
    text.append(old.substr(done, next.begin - done)).append(next.text);
    done = next.end;
  }
  return Text(std::move(text.append(old.substr(done))));
}

}  // namespace

const Json& field(const Json& json, const std::string& pointer) {
  static const Json kAbsent;
  const Json::json_pointer path(pointer);
  return json.contains(path) ? json.at(path) : kAbsent;
}

void Session::initialize(const Json& params) {
  capabilities_ = field(params, "/capabilities");
  opens_in_game_encoding_ = field(params, "/initializationOptions/opensInGameEncoding") == true;
  has_all_completion_kinds = can("/textDocument/completion/completionItemKind/valueSet");
  has_all_symbol_kinds = can("/textDocument/documentSymbol/symbolKind/valueSet");
  // Only in UTF-16 and UTF-32 is a column the same whichever code page the editor takes a closed
  // file to be in.
  const auto offers = [&](const char* name) { return lists("/general/positionEncodings", name); };
  if (!offers("utf-16") && offers("utf-8")) units_ = Units::Utf8;
  if (!offers("utf-16") && offers("utf-32")) units_ = Units::Utf32;
  const Json& folders = field(params, "/workspaceFolders");
  for (const Json& folder : folders) add_root(folder.at("uri"));
  if (!folders.empty()) return;
  if (const Json& uri = field(params, "/rootUri"); uri.is_string()) return add_root(uri);
  if (const Json& path = field(params, "/rootPath"); path.is_string() && path != "")
    add_root(uri_of_path(join_paths("", path.get<std::string>())));
}

bool Session::can(const std::string& pointer) const {
  const Json& capability = field(capabilities_, pointer);
  return capability == true || capability.is_structured();
}

bool Session::lists(const std::string& pointer, const Json& item) const {
  const Json& list = field(capabilities_, pointer);
  return std::find(list.begin(), list.end(), item) != list.end();
}

template <typename Open>
Workspace* Session::find_or_open(const std::string& key, const Open& open_it) {
  std::unique_ptr<Workspace>& workspace = workspaces_[key];
  has_news = has_news || workspace == nullptr;
  if (workspace == nullptr) workspace = open_it();
  return workspace.get();
}

void Session::add_root(const std::string& uri) {
  if (!path_of_uri(uri)) return;
  const std::string root = join_paths(document_path(uri), "any");
  roots_.emplace_back(folder_of(root));
  if (find_project(root)) {
    workspace_for(root + ".asc", "");
    return;
  }
  // A repository often has its one game a level down. Of several, each waits for one of its files.
  std::vector<std::string> games;
  for (const std::string& name : list_folder(roots_.back())) {
    if (const auto game = find_project(roots_.back() + name + "/any")) games.push_back(*game);
  }
  const std::string entry = roots_.back() + "Scripts/any.asc";
  if (games.size() == 1) workspace_for(games.front(), "");
  if (find_entries_folder(entry, "")) workspace_for(entry, "");
  if (!sources_in(roots_.back()).empty() && games.empty()) workspace_for(root + ".asc", "");
}

void Session::remove_root(const std::string& uri) {
  std::erase(roots_, folder_of(join_paths(document_path(uri), "any")));
  drop_unused_workspaces();
}

void Session::drop_unused_workspaces() {
  std::erase_if(workspaces_, [&](const auto& entry) {
    const std::string_view folder = folder_of(entry.first);
    const auto overlaps = [&](const std::string& root) {
      return is_absolute(entry.first) &&
             ((entry.first + '/').starts_with(root) ||
              (extension_of(entry.first) == ".agf" && root.starts_with(folder)));
    };
    const auto uses = [&](const auto& open) { return open.second.workspace == entry.second.get(); };
    return std::ranges::none_of(roots_, overlaps) && std::ranges::none_of(documents_, uses);
  });
}

Workspace* Session::workspace_for(const std::string& path, std::string_view text) {
  if (!is_absolute(path)) {
    return find_or_open(path, [&] { return open_loose_scripts("", false, setup_); });
  }
  if (const std::optional<std::string> project = find_project(path)) {
    const std::string extension = extension_of(path);
    const bool is_ours = extension == ".asc" || extension == ".ash" || extension == ".sh" ||
                         extension == ".xml" || path == *project;
    return is_ours ? find_or_open(*project, [&] { return open_game(*project, setup_); }) : nullptr;
  }
  // A game's API header, and those of its plugins, can lie anywhere.
  for (const auto& [key, workspace] : workspaces_) {
    if (extension_of(key) == ".agf" && workspace->has_file(path)) return workspace.get();
  }
  if (extension_of(path) != ".asc" && extension_of(path) != ".ash") return nullptr;
  if (const std::optional<std::string> folder = find_entries_folder(path, text)) {
    return find_or_open(*folder, [&] { return open_entries(*folder, setup_); });
  }
  const std::string folder(folder_of(path));
  return find_or_open(folder, [&] {
    return open_loose_scripts(folder, std::ranges::count(roots_, folder) > 0, setup_);
  });
}

std::optional<std::string> Session::open(const Json& item) {
  const std::string uri = item.at("uri");
  std::string path = document_path(uri);
  Text text(item.at("text").get<std::string>());
  const Document* known = document(path);
  Workspace* workspace = known != nullptr ? known->workspace : workspace_for(path, text.whole());
  if (workspace == nullptr) return std::nullopt;
  if (text.whole().find("\xEF\xBF\xBD") != std::string::npos && is_in_code_page(path)) {
    warnings.push_back(fmt::format(
        "{} is not in UTF-8, and saving it would lose characters; reopen it in its own encoding",
        file_name(path)));
  }
  workspace->set_text(path, std::move(text));
  documents_.insert_or_assign(path, Document{uri, field(item, "/version"), workspace});
  return path;
}

std::optional<std::string> Session::change(const Json& params) {
  std::string path = document_path(params.at("textDocument").at("uri"));
  const auto found = documents_.find(path);
  if (found == documents_.end()) return std::nullopt;
  Workspace& workspace = *found->second.workspace;
  found->second.version = field(params, "/textDocument/version");
  const auto splice_of = [&](const Json& change) {
    const Text& text = workspace.text_of(path);
    Splice splice{0, text.whole().size(), change.at("text").get<std::string>()};
    if (const Json& range = field(change, "/range"); !range.is_null()) {
      splice.begin = text.offset_of(position_in(text, range.at("start")));
      splice.end = std::max(splice.begin, text.offset_of(position_in(text, range.at("end"))));
    }
    return splice;
  };
  // After formatting there are thousands of changes, but from last to first, so one pass will do.
  std::vector<Splice> pending;
  const auto apply_pending = [&] {
    workspace.set_text(path, spliced(workspace.text_of(path).whole(), std::exchange(pending, {})));
  };
  for (const Json& change : params.at("contentChanges")) {
    if (!pending.empty() && splice_of(change).end >= pending.back().begin) apply_pending();
    pending.push_back(splice_of(change));
  }
  apply_pending();
  return path;
}

std::optional<std::string> Session::close(const std::string& uri) {
  const auto found = documents_.extract(document_path(uri));
  if (found.empty()) return std::nullopt;
  found.mapped().workspace->close(found.key());
  drop_unused_workspaces();
  return found.key();
}

const Session::Document* Session::document(const std::string& path) const {
  const auto found = documents_.find(path);
  return found != documents_.end() ? &found->second : nullptr;
}

std::optional<Subject> Session::subject(const std::string& uri) {
  const std::string path = document_path(uri);
  const Document* open = document(path);
  if (open == nullptr && !is_absolute(path)) return std::nullopt;
  Workspace* workspace = open != nullptr ? open->workspace : workspace_for(path, "");
  if (workspace == nullptr) return std::nullopt;
  workspace->update();
  return Subject{*workspace, path};
}

std::vector<Workspace*> Session::workspaces() const {
  std::vector<Workspace*> all;
  for (const auto& [key, workspace] : workspaces_) all.push_back(workspace.get());
  return all;
}

std::string Session::uri_of(const std::string& path) const {
  if (const Document* open = document(path)) return open->uri;
  return is_absolute(path) ? uri_of_path(path) : path;
}

Position Session::position_in(const Text& text, const Json& position) const {
  return text.position_at(clamped_count(position.at("line")),
                          clamped_count(position.at("character")), units_);
}

Json Session::range_of(Workspace& workspace, const Span& span) const {
  const Text& text = workspace.text_of(span.path);
  Json range;
  for (const auto& [name, at] : {std::pair{"start", span.begin}, std::pair{"end", span.end}}) {
    Json& position = range[name];
    position["line"] = at.line;
    position["character"] = text.column_in(units_, at);
  }
  return range;
}

Json Session::location_of(Workspace& workspace, const Span& span) const {
  return {{"uri", uri_of(span.path)}, {"range", range_of(workspace, span)}};
}

std::string Session::encoding_risk(const std::string& path) const {
  if (document(path) != nullptr || !is_in_code_page(path)) return {};
  if (opens_in_game_encoding_ && find_project(path)) return {};
  return fmt::format("{} is not in UTF-8, so the editor must open it in its own encoding",
                     file_name(path));
}

bool Session::can_confirm_edits() const {
  return can("/workspace/workspaceEdit/documentChanges") &&
         can("/workspace/workspaceEdit/changeAnnotationSupport");
}

Json Session::workspace_edit(Workspace& workspace, const std::vector<analysis::Edit>& edits) const {
  std::map<std::string, Json> by_file;
  for (const auto& [span, text] : edits) {
    by_file[span.path].push_back({{"range", range_of(workspace, span)}, {"newText", text}});
  }
  const bool has_versions = can("/workspace/workspaceEdit/documentChanges");
  Json changes = has_versions ? Json::array() : Json::object();
  Json edit;
  for (auto& [path, list] : by_file) {
    if (!has_versions) {
      changes[uri_of(path)] = std::move(list);
      continue;
    }
    if (const std::string risk = can_confirm_edits() ? encoding_risk(path) : ""; !risk.empty()) {
      edit["changeAnnotations"][path] = {{"label", risk}, {"needsConfirmation", true}};
      for (Json& each : list) each["annotationId"] = path;
    }
    const Document* open = document(path);
    const Json file = {{"uri", uri_of(path)},
                       {"version", open != nullptr ? open->version : Json()}};
    changes.push_back({{"textDocument", file}, {"edits", std::move(list)}});
  }
  edit[has_versions ? "documentChanges" : "changes"] = std::move(changes);
  return edit;
}

}  // namespace ccs::lsp
