#include "ags/project/building/build_report.h"

#include <algorithm>

#include "ags/project/dialog_lines.h"
#include "ags/project/dialog_script.h"
#include "support/os/files.h"

namespace ccs::project {

BuildReport::Commented::Commented(std::string_view text) : comments(text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool ends_line = text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n");
    if (ends_line) line_starts.push_back(at + 1);
  }
}

BuildReport::BuildReport(const Game& game, const BuildPlan& plan, const BuildOptions& options,
                         BuildHost& host)
    : game_(game), options_(options), host_(host), unseen_names_(plan) {
  for (const Input& header : plan.headers) texts_[header.file.path] = header.file.text;
  for (const Unit& unit : plan.units) texts_[unit.script.file.path] = unit.script.file.text;
  for (const Dialog& dialog : game.dialogs) texts_[file_of(dialog)] = dialog.script;
  narrow_to(plan, options.reported_files);
}

void BuildReport::narrow_to(const BuildPlan& plan, const std::vector<std::string>& files) {
  for (const std::string& path : plan.files) {
    const auto is_it = [&](const std::string& file) { return is_same_file(file, path); };
    if (std::ranges::any_of(files, is_it)) asked_for_.insert(path);
  }
  std::size_t seen = 0;
  const auto take = [&](const Input& input, std::size_t header_count) {
    if (!asked_for_.contains(input.file.path)) return;
    seen = std::max(seen, header_count);
    for (const Diagnostic& problem : input.problems) asked_for_.insert(problem.place.file);
  };
  for (std::size_t i = 0; i < plan.headers.size(); ++i) take(plan.headers[i], i);
  for (const Unit& unit : plan.units) take(unit.script, unit.header_count);
  for (std::size_t i = 0; i < seen; ++i) headers_seen_.insert(plan.headers[i].file.path);
}

bool BuildReport::is_asked_for(const Diagnostic& diagnostic) const {
  const std::string& file = diagnostic.place.file;
  if (options_.reported_files.empty() || file.empty() || asked_for_.contains(file)) return true;
  if (headers_seen_.contains(file)) return is_error(diagnostic);
  // A check of the whole game concerns both of the files that disagree.
  return std::ranges::count(project_warning_ids(), diagnostic.id) != 0 &&
         std::ranges::any_of(diagnostic.notes, [&](const Note& note) {
           return asked_for_.contains(note.place.file);
         });
}

bool BuildReport::is_turned_off(const Diagnostic& warning) {
  const bool is_optional = std::ranges::count(optional_ids_, warning.id) != 0;
  if (!is_enabled(options_.compile, warning.id,
                  is_optional ? ProblemKind::OptionalWarning : ProblemKind::ProjectWarning) ||
      is_disabled_in(options_.compile, warning.id, warning.place.file)) {
    return true;
  }
  const auto text = texts_.find(warning.place.file);
  if (text == texts_.end()) return false;
  const auto& [comments, line_starts] =
      commented_.try_emplace(text->first, text->second).first->second;
  const std::size_t line = warning.place.line;
  return !comments.for_file(warning.id).empty() ||
         (line != 0 && line <= line_starts.size() &&
          comments.cover_line(warning.id, line_starts[line - 1]));
}

bool BuildReport::is_fatal(const Diagnostic& warning) const {
  // An author who wants clean code can still play before the Editor's next build.
  if (is(warning, Problem::NeedsEditor)) return false;
  // The game would not load, unless a plugin supplies the name.
  return options_.compile.warnings_are_errors ||
         (is(warning, Problem::UndefinedImport) && options_.packed_game && game_.plugins.empty());
}

void BuildReport::pass_on(const Diagnostics& diagnostics) {
  for (Diagnostic diagnostic : diagnostics) {
    if (!is_asked_for(diagnostic)) continue;
    // The header's own error is enough, and the summary counts the scripts that it failed.
    if (is(diagnostic, Problem::HeaderFailed)) continue;
    has_errors_ = has_errors_ || is_error(diagnostic);
    unseen_names_.amend(diagnostic);
    quote_dialog_lines(game_, diagnostic);
    add_place_in_game_file(game_, diagnostic);
    host_.report(diagnostic);
  }
}

bool BuildReport::add(Diagnostics diagnostics) {
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    return !is_error(diagnostic) && is_turned_off(diagnostic);
  });
  for (Diagnostic& diagnostic : diagnostics) {
    if (is_fatal(diagnostic)) diagnostic.severity = Severity::Error;
  }
  pass_on(diagnostics);
  return !ccs::has_errors(diagnostics);
}

}  // namespace ccs::project
