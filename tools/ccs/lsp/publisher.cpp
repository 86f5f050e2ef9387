#include "tools/ccs/lsp/publisher.h"

#include <chrono>
#include <utility>

#include "support/diagnostics.h"

namespace ccs::lsp {
namespace {

bool is_running(const std::future<std::vector<Diagnostics>>& job) {
  return job.valid() && job.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
}

}  // namespace

void Publisher::note_edit(const std::string& path) {
  edited_.insert(path);
  unanswered_.insert(path);
  note_change();
}

Publisher::Work Publisher::next() const {
  if (!edited_.empty()) return Work::EditedFiles;
  return game_ == Work::RestOfGame && is_running(whole_checks_) ? Work::Waiting : game_;
}

// The state moves on first, so that a step that throws is not tried for ever.
void Publisher::step(bool blocks) {
  if (!edited_.empty()) return publish_edited(edited_.extract(edited_.begin()).value());
  if (is_running(whole_checks_) && !blocks) {
    if (game_ == Work::StartOfGame) game_ = Work::RestOfGame;
    return;
  }
  const Work work = std::exchange(game_, Work::None);
  if (work == Work::Waiting) return publish_all(whole_checks_.get());
  if (work == Work::None) return;
  whole_checks_ = {};  // This waits for them.
  if (check_one_file()) {
    game_ = Work::RestOfGame;
  } else {
    start_whole_checks();
    game_ = Work::Waiting;
  }
}

void Publisher::start_whole_checks() {
  std::vector<WholeCheck> jobs;
  for (Workspace* workspace : session_.workspaces()) jobs.push_back(workspace->whole_check());
  whole_checks_ = std::async([jobs = std::move(jobs)] {
    std::vector<Diagnostics> found;
    found.reserve(jobs.size());
    for (const WholeCheck& job : jobs) found.push_back(job());
    return found;
  });
}

void Publisher::publish_edited(const std::string& path) {
  const Session::Document* document = session_.document(path);
  if (document == nullptr) return;
  Workspace& workspace = *document->workspace;
  workspace.update();
  const std::optional<std::vector<Finding>> findings = workspace.quick_findings(path);
  if (!findings) return;
  Json list = Json::array();
  for (const Finding& finding : *findings) list.push_back(diagnostic_of(workspace, finding));
  publish(path, std::move(list));
}

bool Publisher::check_one_file() {
  for (Workspace* workspace : session_.workspaces()) {
    workspace->update();
    if (workspace->check_next()) return true;
  }
  return false;
}

void Publisher::publish_all(std::vector<Diagnostics> found) {
  std::map<std::string, Json> lists;
  for (const auto& [path, old] : published_) lists[path] = Json::array();
  for (const std::string& path : unanswered_) lists[path] = Json::array();
  for (std::size_t i = 0; Workspace * workspace : session_.workspaces()) {
    for (const Finding& finding : workspace->all_findings(std::move(found.at(i++)))) {
      if (finding.span.path.empty()) continue;
      lists[finding.span.path].push_back(diagnostic_of(*workspace, finding));
    }
  }
  for (auto& [path, list] : lists) publish(path, std::move(list));
}

// A client may be waiting to hear of its edit, even if that has changed nothing.
void Publisher::publish(const std::string& path, Json diagnostics) {
  const auto old = published_.find(path);
  const bool is_same = old != published_.end() ? old->second == diagnostics : diagnostics.empty();
  if (unanswered_.erase(path) == 0 && is_same) return;
  published_.erase(path);
  if (!diagnostics.empty()) published_.emplace(path, diagnostics);
  Json params;
  params["uri"] = session_.uri_of(path);
  const Session::Document* open = session_.document(path);
  if (open != nullptr && open->version.is_number()) params["version"] = open->version;
  params["diagnostics"] = std::move(diagnostics);
  publish_(std::move(params));
}

Json Publisher::diagnostic_of(Workspace& workspace, const Finding& finding) const {
  constexpr int kUnnecessary = 1;
  const Diagnostic& diagnostic = finding.diagnostic;
  const std::string capability = "/textDocument/publishDiagnostics/";
  Json json = {{"range", session_.range_of(workspace, finding.span)},
               {"severity", is_error(diagnostic) ? 1 : 2},
               {"code", diagnostic.id},
               {"source", "ccs"}};
  std::string message = diagnostic.message;
  for (std::size_t i = 0; i < diagnostic.notes.size(); ++i) {
    const std::string& note = diagnostic.notes[i].message;
    const std::optional<Span>& span = finding.notes[i];
    if (span && session_.can(capability + "relatedInformation")) {
      json["relatedInformation"].push_back(
          {{"location", session_.location_of(workspace, *span)}, {"message", note}});
    } else if (span) {
      message += '\n' + analysis::describe(*span) + ": " + note;
    } else if (!note.ends_with(" here")) {
      message += '\n' + note;
    }
  }
  json["message"] = message;
  if ((is(diagnostic, Problem::UnusedVariable) || is(diagnostic, Problem::UnreachableCode)) &&
      session_.lists(capability + "tagSupport/valueSet", kUnnecessary)) {
    json["tags"] = Json::array({kUnnecessary});
  }
  return json;
}

}  // namespace ccs::lsp
