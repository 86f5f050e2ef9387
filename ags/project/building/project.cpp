// The public face of project builds: Game.agf is read into a Game (game_reader.cpp), the Game and
// its files become a BuildPlan (build_plan.cpp), and the plan is carried out (build.cpp) and
// checked.
#include "ccscript/project.h"

#include "ags/project/build_plan.h"
#include "ags/project/building/build.h"
#include "ags/project/checks/data_comparison.h"
#include "ags/project/file_finder.h"
#include "ags/version.h"
#include "ccscript/source_text.h"
#include "support/diagnostics.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs {

struct Project::State {
  project::Game game;
};

Result<Project> Project::load(const std::string& path, std::string_view encoding) {
  if (!encoding.empty()) {
    if (const Result<TextEncoder> known = text_encoder(encoding); !known) {
      return known.diagnostics();
    }
  }
  std::string file = path;
  if (!list_folder(path).empty()) {
    project::FileFinder finder(path.ends_with('/') ? path : path + '/');
    file = finder.find("Game.agf").value_or(finder.folder() + "Game.agf");
  }
  const Result<std::string> bytes = read_file(file);
  if (!bytes) return bytes.diagnostics();
  Result<project::Game> game = project::read_game(file, *bytes, encoding);
  if (!game) return game.diagnostics();
  return Project(std::make_shared<const State>(State{*std::move(game)}));
}

const std::string& Project::path() const { return state_->game.path; }

const std::string& Project::encoding() const { return state_->game.code_page; }

const CompileOptions& Project::options() const { return state_->game.options; }

Result<SourceFile> Project::decode(std::string path, std::string_view bytes) const {
  return decode_source(std::move(path), bytes, encoding(), project::decoding_of(state_->game));
}

std::optional<ScriptModuleInfo> Project::module_info(const std::string& script_path) const {
  project::FileFinder finder{std::string(folder_of(path()))};
  for (const project::ListedScript& listed : state_->game.scripts) {
    if (is_same_file(finder.find(listed.file).value_or(""), script_path)) return listed.info;
  }
  return std::nullopt;
}

std::vector<std::string> Project::files() const {
  return project::plan_build(state_->game, {options(), {}}).files;
}

const std::vector<std::int32_t>& Project::rooms() const { return state_->game.rooms; }

std::uint64_t Project::data_fingerprint() const { return state_->game.data_fingerprint; }

Diagnostics Project::compare_with(const GameData& data) const {
  return project::compare_game_data(state_->game, data);
}

BuildSummary Project::build(const BuildOptions& options, BuildHost& host) const {
  BuildOptions fitted = options;
  fit_to_api_header(fitted.compile, fitted.api_header.text);
  if (options.compile.dialect == Dialect::Ags4 && this->options().dialect == Dialect::Ags3) {
    fitted.compile.enabled_warnings.emplace_back(id_of(Problem::ChangesInAgs4));
  }
  return project::build(state_->game, fitted, host);
}

std::span<const std::string_view> project_warning_ids() {
  static const std::vector<std::string_view> kIds = ids_of(ProblemKind::ProjectWarning);
  return kIds;
}

}  // namespace ccs
