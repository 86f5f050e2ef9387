#include "tools/ccs/lsp/workspace/game_check.h"

#include <utility>

#include "ags/project/building/build_report.h"
#include "ags/project/checks/game_checks.h"
#include "ags/project/dialog_lines.h"
#include "ags/project/dialog_script.h"
#include "support/diagnostics.h"

namespace ccs::lsp {
namespace {

class Collector : public BuildHost {
 public:
  std::optional<Script> find(const ObjectKey& /*key*/) override { return std::nullopt; }
  void keep(const ObjectKey& /*key*/, const Script& /*script*/) override {}
  void report(const Diagnostic& diagnostic) override { all.push_back(diagnostic); }
  void progress(const ObjectKey& /*key*/, std::size_t /*done*/, std::size_t /*total*/) override {}

  Diagnostics all;
};

void emit_objects(const GameCheck& check) {
  auto& [scripts, sources] = *check.objects;
  scripts.resize(check.scripts.size());
  sources.resize(check.scripts.size());
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    const auto& source = check.scripts[i];
    if (source != nullptr && sources[i].lock() == source) continue;
    scripts[i].reset();
    sources[i] = source;
    if (source == nullptr) continue;
    Result<Script> object = source->emit();
    if (!object) continue;
    if (check.plan.units[i].kind == project::UnitKind::GlobalScript &&
        check.options.compile.dialect == Dialect::Ags3) {
      project::supply_dialog_request(*object);
    }
    scripts[i] = *std::move(object);
  }
}

}  // namespace

Diagnostics GameCheck::run() const {
  emit_objects(*this);
  Collector found;
  project::BuildReport report(*game, plan, options, found);
  report.add(game->warnings);
  for (const project::Input& header : plan.headers) report.add(header.problems);
  for (const project::Unit& unit : plan.units) report.add(unit.script.problems);
  report.pass_on(of_files);
  report.add(project::check_game(*game, plan, objects->scripts, options));
  if (report.has_errors() && options.plugin_headers.empty() && !game->plugins.empty()) {
    report.add({diagnose(Problem::MissingPluginHeader,
                         "scripts know the names of the game's plugins only if ccs.ini names their "
                         "headers")});
  }
  // The diagnostic itself will be placed there.
  for (Diagnostic& diagnostic : found.all) {
    if (dialog_at(*game, diagnostic.place) == nullptr) continue;
    std::erase_if(diagnostic.notes,
                  [&](const Note& note) { return note.place.file == game->path; });
  }
  return std::move(found.all);
}

}  // namespace ccs::lsp
