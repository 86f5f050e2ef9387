#include "ags/stand_in/play/program.h"
#include "ags/project/dialog_lines.h"

#include <algorithm>

#include "ags/project/building/build.h"
#include "ags/stand_in/play/testing.h"
#include "ags/version.h"
#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs::stand_in {
namespace {

class ScriptCollector final : public BuildHost {
 public:
  std::optional<Script> find(const ObjectKey& /*key*/) override { return std::nullopt; }
  void keep(const ObjectKey& key, const Script& script) override { scripts[key.name] = script; }
  // Warnings are left to a build.
  void report(const Diagnostic& diagnostic) override {
    if (is_error(diagnostic) || is(diagnostic, Problem::MissingPluginHeader))
      errors.push_back(diagnostic);
  }
  void progress(const ObjectKey& /*key*/, std::size_t /*done*/, std::size_t /*total*/) override {}

  std::map<std::string, Script> scripts;
  Diagnostics errors;
};

Program program_of(Setup setup, const CompileOptions& options) {
  Program program{std::move(setup), model_of_engine()};
  model_testing(program.model);
  program.options = options;
  program.setup.dialect = options.dialect;
  program.setup.defaults["System"].values["Version"] = options.version;
  program.setup.has_wait_results = options.api_level.empty() || options.api_level >= "v360";
  return program;
}

void take_scripts(const project::Game& game, const project::BuildPlan& plan,
                  std::map<std::string, Script>& scripts, Program& program) {
  std::optional<Script> global;
  for (std::size_t room = 0; const project::Unit& unit : plan.units) {
    Script& script = scripts.at(unit.object);
    // Errors then have the file's real path, whatever its folder and its letter case.
    for (Section& section : script.sections) {
      if (ascii::lower(file_name(section.name)) == ascii::lower(file_name(script.name)))
        section.name = file_name(script.name);
    }
    switch (unit.kind) {
      case project::UnitKind::Module: program.modules.push_back(std::move(script)); break;
      case project::UnitKind::GlobalScript: global = std::move(script); break;
      case project::UnitKind::Dialogs: program.dialogs = std::move(script); break;
      case project::UnitKind::Room: program.rooms[game.rooms[room++]] = std::move(script); break;
    }
  }
  if (global) program.modules.push_back(*std::move(global));
}

}  // namespace

std::vector<const Script*> Program::scripts() const {
  std::vector<const Script*> all;
  all.reserve(modules.size() + rooms.size() + 1);
  for (const Script& script : modules) all.push_back(&script);
  if (dialogs) all.push_back(&*dialogs);
  for (const auto& [number, script] : rooms) all.push_back(&script);
  return all;
}

CompileOptions for_stand_in(CompileOptions options) {
  options.for_plugin = true;
  options.lasting_types = bundle::lasting_types();
  options.strip = false;  // Fields are found by their names.
  return options;
}

Result<Program> compile_project(const Project& project, BuildOptions options) {
  return as_result([&]() -> Result<Program> {
    const std::string bytes = *read_file(project.path());
    const project::Game game = *project::read_game(project.path(), bytes, project.encoding());
    fit_to_api_header(options.compile, options.api_header.text);
    options = project::for_vm(std::move(options));
    ScriptCollector collector;
    if (!project::build(game, options, collector).succeeded) return collector.errors;

    const project::BuildPlan plan = project::plan_build(game, options);
    Program program = program_of(read_setup(game, bytes, plan), options.compile);
    take_scripts(game, plan, collector.scripts, program);
    // Those may be about the whole project, which the compiler does not know.
    std::erase_if(program.options.disabled_warnings,
                  [](const std::string& id) { return std::ranges::count(warning_ids(), id) == 0; });
    for (const project::Input& header : plan.headers) program.headers.push_back(header.file);
    program.declared.add_header(options.api_header.text);
    for (const SourceFile& header : options.plugin_headers)
      program.declared.add_header(header.text);
    program.has_plugins = !game.plugins.empty();
    program.code_page = game.code_page;
    program.path = project.path();
    for (const project::Dialog& dialog : game.dialogs) {
      for (const project::FilePosition& start : dialog.line_starts)
        program.dialog_lines[project::file_of(dialog)].push_back(start.line);
    }
    program.files = plan.files;
    program.files.push_back(project.path());
    program.files.push_back(options.api_header.path);
    return program;
  });
}

Program default_program(const CompileOptions& options, const SourceFile& api_header) {
  Program program = program_of(default_setup(options.dialect), options);
  program.headers.push_back(api_header);
  program.declared.add_header(api_header.text);
  return program;
}

}  // namespace ccs::stand_in
