#include "tools/ccs/source/surroundings.h"

#include "tools/cli/compiling/compiler_flags.h"

namespace ccs::tools {

void SurroundingsFinder::declare(CLI::App& app) {
  app.add_option("--encoding", encoding_, kEncodingHelp)->type_name("NAME");
  app.add_flag("--no-settings", ignores_settings_, "Ignore Game.agf, and ccs.ini beside it");
}

const Surroundings& SurroundingsFinder::around(const std::string& path) {
  const std::string game = ignores_settings_ ? "" : find_project(path).value_or("");
  if (const auto known = known_.find(game); known != known_.end()) return known->second;

  Surroundings found{.encoding = encoding_};
  if (!game.empty()) {
    const Result<ProjectSettings> settings = read_project_settings(game);
    require_success(settings);
    const Result<Project> project =
        Project::load(game, encoding_.empty() ? settings->encoding : encoding_);
    require_success(project);
    found = {*settings, project->encoding(), *project};
  }
  require_success(text_encoder(found.encoding));
  return known_.emplace(game, std::move(found)).first->second;
}

}  // namespace ccs::tools
