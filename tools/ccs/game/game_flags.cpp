#include "tools/ccs/game/game_flags.h"

#include "support/os/paths.h"
#include "tools/ccs/build/project_flags.h"

namespace ccs::tools {

bool is_project_file(const std::string& path) { return extension_of(path) == ".agf"; }

void GameFlags::declare(CLI::App& app) {
  app.add_option("--plugin-header", plugin_headers_, "With Game.agf: the header of a plugin")
      ->type_name("FILE");
}

stand_in::Program GameFlags::open(const std::string& operand, const CompilerFlags& flags,
                                  const PackageFlags& packages, Console& console) const {
  if (packages.names_any()) throw bad_call("a game of AGS cannot use --package");
  OpenProject opened = ProjectFlags(flags, plugin_headers_).open(locate_project(operand), console);
  return console.take(stand_in::compile_project(opened.project, std::move(opened.options)),
                      ExitStatus::CompileError);
}

}  // namespace ccs::tools
