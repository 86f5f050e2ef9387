// The requests that find places in the code.
#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "compiler/analysis/outline.h"
#include "support/os/paths.h"
#include "tools/ccs/lsp/requests.h"

namespace ccs::lsp {
namespace {

using analysis::Mention;
using analysis::Occurrence;

constexpr std::size_t kMostWorkspaceSymbols = 500;

Json locations_of_name(Session& session, const Target& target, const std::vector<Span>& spans) {
  Json list = Json::array();
  for (const Span& span : spans) {
    if (const auto found = target.workspace().locate_name(span, target.name->name))
      list.push_back(session.location_of(target.workspace(), *found));
  }
  return list;
}

// An entry's header is a part of each entry that includes it, so a place can come more than once.
std::map<Span, bool> places_of(Workspace& workspace, const std::vector<Mention>& mentions) {
  std::map<Span, bool> places;
  for (const Mention& mention : mentions) {
    const bool declares = mention.name->declares();
    const std::optional<Span> span = declares
                                         ? workspace.locate_name(mention.span(), mention.name->name)
                                         : workspace.locate(mention.span());
    if (span) places[*span] |= declares;
  }
  return places;
}

// Within its struct, a member needs no more than its own name.
std::string outline_name(const Occurrence& name, bool is_nested) {
  if (name.symbol == nullptr || is_nested) return std::string(name.name);
  return full_name(*name.symbol, "::");
}

Json document_symbol(Session& session, Workspace& workspace, const CheckedFile& file,
                     const analysis::OutlineItem& item, bool is_nested) {
  Json symbol = {{"name", outline_name(*item.name, is_nested)},
                 {"detail", analysis::declaration_of(*item.name)},
                 {"kind", symbol_kind(session, analysis::kind_of(*item.name))},
                 {"range", session.range_of(workspace, file.span_of(item.whole))},
                 {"selectionRange", session.range_of(workspace, file.span_of(item.name->range))}};
  if (file.span_of(item.whole).end < file.span_of(item.name->range).end ||
      !file.is_in(file.span_of(item.name->range).path, item.whole)) {
    symbol["range"] = symbol["selectionRange"];  // It runs on into another file.
  }
  for (const analysis::OutlineItem& member : item.members) {
    symbol["children"].push_back(document_symbol(session, workspace, file, member, true));
  }
  return symbol;
}

Json flat_symbol(Session& session, Workspace& workspace, const Occurrence& name, const Span& span) {
  Json symbol = {{"name", name.name},
                 {"kind", symbol_kind(session, analysis::kind_of(name))},
                 {"location", session.location_of(workspace, span)}};
  if (name.symbol != nullptr && name.symbol->owner != nullptr)
    symbol["containerName"] = name.symbol->owner->name;
  return symbol;
}

bool is_global_definition(const Occurrence& name) {
  return name.role == Occurrence::Role::Definition && !name.is_parameter() &&
         (name.symbol == nullptr || name.symbol->kind != compiler::SymbolKind::Local);
}

// Null if the function lies in no file.
Json call_item(Session& session, Workspace& workspace, const Mention& function) {
  const Span own = function.span();
  const std::optional<Span> name = workspace.locate(own);
  if (!name) return nullptr;
  Span whole = function.file->span_of(analysis::extent_of(*function.file, *function.name));
  const bool is_dialog = name->path != own.path;
  if (is_dialog || whole.path != own.path || whole.end < own.end) whole = *name;
  const bool is_head = function.name->declares();
  return {{"name", is_dialog && is_head ? own.path : outline_name(*function.name, false)},
          {"kind", symbol_kind(session, analysis::kind_of(*function.name))},
          {"detail", file_name(name->path)},
          {"uri", session.uri_of(name->path)},
          {"range", session.range_of(workspace, whole)},
          {"selectionRange", session.range_of(workspace, *name)}};
}

bool is_function(const std::optional<Target>& target) {
  if (!target || target->name == nullptr) return false;
  const analysis::NameKind kind = analysis::kind_of(*target->name);
  return kind == analysis::NameKind::Function || kind == analysis::NameKind::Method;
}

Json calls_of(Session& session, const Json& params, const char* end,
              decltype(analysis::find_callers) find) {
  const Json& asked = params.at("item");
  const auto target = target_at(session, asked.at("uri"), asked.at("selectionRange").at("start"));
  Json list = Json::array();
  if (!is_function(target)) return list;
  Workspace& workspace = target->workspace();
  for (const auto& [function, places] : find(workspace.all_files(), *target->name)) {
    Json item = call_item(session, workspace, function);
    if (item.is_null()) continue;
    Json ranges = Json::array();
    for (const Span& place : places) {
      if (const auto span = workspace.locate(place))
        ranges.push_back(session.range_of(workspace, *span));
    }
    list.push_back({{end, std::move(item)}, {"fromRanges", std::move(ranges)}});
  }
  return list;
}

}  // namespace

Json answer_definition(Session& session, const Json& params) {
  const std::optional<Target> target = target_of(session, params);
  if (!target || target->name == nullptr) return nullptr;
  const Occurrence& name = *target->name;
  // Only an import leads to a file that the script does not see.
  const bool is_here =
      name.symbol == nullptr || !name.symbol->has(compiler::kAnyImport) || name.symbol->is_api();
  if (is_here && !name.is_parameter() && analysis::kind_of(name) != analysis::NameKind::Struct &&
      analysis::kind_of(name) != analysis::NameKind::Method) {
    return locations_of_name(session, *target, {analysis::span_of(analysis::location_of(name))});
  }
  return locations_of_name(session, *target,
                           analysis::find_definitions(target->workspace().all_files(), name));
}

Json answer_declaration(Session& session, const Json& params) {
  const std::optional<Target> target = target_of(session, params);
  if (!target || target->name == nullptr) return nullptr;
  if (target->name->is_parameter()) return answer_definition(session, params);
  return locations_of_name(session, *target,
                           {analysis::span_of(analysis::origin_of(*target->name))});
}

Json answer_references(Session& session, const Json& params) {
  const std::optional<Target> target = target_of(session, params);
  if (!target || target->name == nullptr) return nullptr;
  Workspace& workspace = target->workspace();
  const bool wants_declarations = field(params, "/context/includeDeclaration") == true;
  Json list = Json::array();
  for (const auto& [span, declares] :
       places_of(workspace, analysis::find_mentions(workspace.all_files(), *target->name))) {
    if (wants_declarations || !declares) list.push_back(session.location_of(workspace, span));
  }
  return list;
}

Json answer_highlights(Session& session, const Json& params) {
  const std::optional<Target> target = target_of(session, params);
  if (!target || target->name == nullptr) return nullptr;
  Workspace& workspace = target->workspace();
  const std::array files = {&target->file};
  Json list = Json::array();
  for (const auto& [span, declares] :
       places_of(workspace, analysis::find_mentions(files, *target->name))) {
    if (span.path == target->subject.path)
      list.push_back({{"range", session.range_of(workspace, span)}});
  }
  return list;
}

Json answer_document_symbols(Session& session, const Json& params) {
  const std::optional<Subject> subject = subject_of(session, params);
  const CheckedFile* file = subject ? subject->workspace.checked_file(subject->path) : nullptr;
  if (file == nullptr) return nullptr;
  Workspace& workspace = subject->workspace;
  const bool nests = session.can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport");
  Json list = Json::array();
  for (const analysis::OutlineItem& item : analysis::outline(*file, subject->path)) {
    if (nests) {
      list.push_back(document_symbol(session, workspace, *file, item, false));
      continue;
    }
    list.push_back(flat_symbol(session, workspace, *item.name, file->span_of(item.whole)));
    for (const analysis::OutlineItem& member : item.members) {
      list.push_back(flat_symbol(session, workspace, *member.name, file->span_of(member.whole)));
    }
  }
  return list;
}

Json answer_workspace_symbols(Session& session, const Json& params) {
  const std::string query = params.at("query");
  std::map<std::tuple<int, std::string_view, Span>, std::pair<Workspace*, const Occurrence*>> found;
  for (Workspace* workspace : session.workspaces()) {
    workspace->update();
    for (const CheckedFile* file : workspace->all_files()) {
      for (const Occurrence& name : file->index().occurrences) {
        const bool is_api = file->kind() == CheckedFile::Kind::ApiHeader;
        const std::optional<int> match = !is_api && is_global_definition(name)
                                             ? analysis::match_name(query, name.name)
                                             : std::nullopt;
        if (!match || !file->is_written(name)) continue;
        const Span span = file->span_of(name.range);
        if (workspace->locate(span) == span) found[{*match, name.name, span}] = {workspace, &name};
      }
    }
  }
  Json list = Json::array();
  for (const auto& [key, place] : found) {
    if (list.size() == kMostWorkspaceSymbols) break;
    list.push_back(flat_symbol(session, *place.first, *place.second, std::get<Span>(key)));
  }
  return list;
}

Json answer_call_item(Session& session, const Json& params) {
  const std::optional<Target> target = target_of(session, params);
  if (!is_function(target)) return nullptr;
  const Mention here{&target->file, target->name};
  Json item = call_item(session, target->workspace(),
                        analysis::defining_mention(target->workspace().all_files(), here));
  if (item.is_null()) item = call_item(session, target->workspace(), here);
  return item.is_null() ? Json() : Json::array({item});
}

Json answer_incoming_calls(Session& session, const Json& params) {
  return calls_of(session, params, "from", analysis::find_callers);
}

Json answer_outgoing_calls(Session& session, const Json& params) {
  return calls_of(session, params, "to", analysis::find_callees);
}

}  // namespace ccs::lsp
