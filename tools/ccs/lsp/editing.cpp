// The requests that change code.
#include <fmt/core.h>

#include <algorithm>

#include "ccscript/project.h"
#include "compiler/analysis/fixes.h"
#include "compiler/format/formatter.h"
#include "support/diagnostics.h"
#include "support/os/paths.h"
#include "support/utf8.h"
#include "support/wording.h"
#include "tools/ccs/lsp/requests.h"

namespace ccs::lsp {
namespace {

// Rename must see the files as they are now.
std::optional<Target> fresh_target(Session& session, const Json& params) {
  if (const std::optional<Subject> subject = subject_of(session, params))
    session.has_news |= subject->workspace.look_at_disk();
  return target_of(session, params);
}

// Null unless all its edits are of text that an author has written.
Json code_action(Session& session, Workspace& workspace, analysis::QuickFix fix,
                 const Json& diagnostics) {
  for (analysis::Edit& edit : fix.edits) {
    const std::optional<Span> span = workspace.locate(edit.span);
    if (!span) return nullptr;
    // In a dialog, the text would be XML, and a line of speech is located only as a whole.
    const auto width = [](const Span& of) { return of.end.column - of.begin.column; };
    const bool is_plain =
        edit.text.find_first_of("<>&\n") == std::string::npos && width(*span) == width(edit.span);
    if (span->path != edit.span.path && !is_plain) return nullptr;
    edit.span = *span;
  }
  Json action = {{"title", fix.title},
                 {"kind", "quickfix"},
                 {"edit", session.workspace_edit(workspace, fix.edits)}};
  for (const Json& diagnostic : diagnostics) {
    if (fix.id.empty() || field(diagnostic, "/code") == fix.id)
      action["diagnostics"].push_back(diagnostic);
  }
  return action;
}

bool can_be_ignored(const Json& id) {
  const auto has = [&](std::span<const std::string_view> ids) {
    return std::ranges::count(ids, id.get<std::string>()) > 0;
  };
  return id.is_string() && (has(warning_ids()) || has(project_warning_ids()));
}

// The two differ only in white space. Small edits leave the editor's cursor and marks in place.
std::vector<analysis::Edit> edits_between(const std::string& path, const Text& text,
                                          std::string_view after) {
  const std::string_view before = text.whole();
  std::vector<analysis::Edit> edits;
  for (std::size_t a = 0, b = 0; a < before.size() || b < after.size();) {
    const std::size_t b_end = std::min(after.find_first_not_of(" \t\r\n", b), after.size());
    std::size_t next = b_end + 1;
    while (next < after.size() && !utf8::starts_character(after[next])) ++next;
    // The search also passes the unusual spaces that have gone.
    const std::string_view kept = after.substr(b_end, next - b_end);
    const std::size_t a_end =
        kept.empty() ? before.size() : std::min(before.find(kept, a), before.size());
    if (before.substr(a, a_end - a) != after.substr(b, b_end - b)) {
      edits.push_back({{path, text.position_of(a), text.position_of(a_end)},
                       std::string(after.substr(b, b_end - b))});
    }
    a = a_end + kept.size();
    b = b_end + kept.size();
  }
  return edits;
}

format::Style style_for(const std::string& path, const Json& options) {
  format::Style style;
  if (const Json& size = field(options, "/tabSize"); size.is_number())
    style.indent = static_cast<std::uint32_t>(std::clamp(size.get<double>(), 1.0, 16.0));
  style.uses_tabs = field(options, "/insertSpaces") == false;
  const auto project = is_absolute(path) ? find_project(path) : std::nullopt;
  return project ? format::with_settings(style, *read_project_settings(*project)) : style;
}

}  // namespace

Json answer_prepare_rename(Session& session, const Json& params) {
  const std::optional<Target> target = fresh_target(session, params);
  if (!target || target->name == nullptr) return nullptr;
  // A trial, so that the author learns of a refusal before thinking of a name.
  target->workspace().rename({&target->file, target->name}, target->name->name);
  const auto span = target->workspace().locate(target->file.span_of(target->name->range));
  return span ? session.range_of(target->workspace(), *span) : Json();
}

Json answer_rename(Session& session, const Json& params) {
  const std::string new_name = params.at("newName");
  const std::optional<Target> target = fresh_target(session, params);
  if (!target || target->name == nullptr) throw analysis::Refusal("there is no name here");
  const analysis::Renaming renaming =
      target->workspace().rename({&target->file, target->name}, new_name);
  std::vector<analysis::Edit> edits;
  edits.reserve(renaming.spans.size());
  for (const Span& span : renaming.spans) {
    const bool is_new_file = edits.empty() || edits.back().span.path != span.path;
    if (is_new_file && !session.can_confirm_edits()) {
      std::string risk = session.encoding_risk(span.path);
      if (!risk.empty()) session.warnings.push_back(std::move(risk));
    }
    edits.push_back({span, new_name});
  }
  if (!renaming.doubtful.empty()) {
    session.warnings.push_back(fmt::format(
        "'{}' stays at {} that the compiler does not read, where it may mean something else; the "
        "first is {}",
        target->name->name, count_of(renaming.doubtful.size(), "place"),
        analysis::describe(*renaming.doubtful.begin())));
  }
  return session.workspace_edit(target->workspace(), edits);
}

Json answer_code_actions(Session& session, const Json& params) {
  const std::string uri = params.at("textDocument").at("uri");
  const std::optional<Target> first = target_at(session, uri, params.at("range").at("start"));
  const Json& only = field(params, "/context/only");
  const bool is_wanted = only.is_null() || std::ranges::count(only, Json("quickfix")) > 0 ||
                         std::ranges::count(only, Json("")) > 0;
  Json actions = Json::array();
  if (!first || !is_wanted) return actions;
  const std::optional<Target> last = target_at(session, uri, params.at("range").at("end"));
  const analysis::Range range{first->offset, std::max(first->offset, last ? last->offset : 0)};
  Workspace& workspace = first->workspace();
  const Json& diagnostics = field(params, "/context/diagnostics");
  // Editors ask whenever the cursor moves, and that must not cost a check of the whole game.
  const bool is_asked = !diagnostics.empty() || field(params, "/context/triggerKind") != 2;
  std::vector<analysis::QuickFix> fixes = analysis::quick_fixes(
      first->file, range,
      is_asked && analysis::needs_game(first->file, range) ? workspace.all_files()
                                                           : std::vector<const CheckedFile*>());
  for (const Json& diagnostic : diagnostics) {
    const Json& id = field(diagnostic, "/code");
    const auto at = target_at(session, uri, diagnostic.at("range").at("start"));
    if (at && can_be_ignored(id))
      fixes.push_back(analysis::ignore_warning(at->file, at->offset, id));
  }
  for (analysis::QuickFix& fix : fixes) {
    Json action = code_action(session, workspace, std::move(fix), diagnostics);
    if (!action.is_null()) actions.push_back(std::move(action));
  }
  return actions;
}

Json answer_formatting(Session& session, const Json& params) {
  const std::optional<Subject> subject = subject_of(session, params);
  if (!subject || subject->workspace.checked_file(subject->path) == nullptr) return nullptr;
  const Text& text = subject->workspace.text_of(subject->path);
  format::Lines lines;
  if (const Json& range = field(params, "/range"); !range.is_null()) {
    const Position end = session.position_in(text, range.at("end"));
    lines.first = session.position_in(text, range.at("start")).line + 1;
    // A selection of whole lines ends at the start of the next.
    lines.last = std::max(lines.first, end.line + (end.column > 0 ? 1 : 0));
  }
  const std::string formatted = *format::format_text(
      {subject->path, text.whole()}, style_for(subject->path, field(params, "/options")), lines);
  Json edits = Json::array();
  for (const auto& [span, new_text] : edits_between(subject->path, text, formatted)) {
    edits.push_back({{"range", session.range_of(subject->workspace, span)}, {"newText", new_text}});
  }
  return edits;
}

}  // namespace ccs::lsp
