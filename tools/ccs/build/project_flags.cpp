#include "tools/ccs/build/project_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/warning_filter.h"
#include "tools/cli/compiling/loader.h"

namespace ccs::tools {
namespace {

Failure no_api_header(Dialect dialect) {
  Diagnostic error =
      diagnose(Problem::NoApiHeader,
               "a game needs AGS's own API header; put agsdefns.sh beside Game.agf, or "
               "give it with --api-header FILE");
  error.notes.push_back({fmt::format(
      "this game needs that of AGS {}, which is part of AGS's source: https://raw."
      "githubusercontent.com/adventuregamestudio/ags/{}/Editor/AGS.Editor/Resources/agsdefns.sh",
      static_cast<int>(dialect), dialect == Dialect::Ags3 ? "master" : "ags4")});
  return {ExitStatus::BadInput, {error}};
}

void warn_of_unknown_sections(const Project& project, const ProjectSettings& settings,
                              Console& console) {
  if (settings.disabled_in_files.empty()) return;
  const std::vector<std::string> files = project.files();
  std::set<std::string_view> seen;
  for (const FileWarning& section : settings.disabled_in_files) {
    // The sections of dialogs have no file.
    if (!seen.insert(section.file).second || ascii::lower(section.file).starts_with("dialog ") ||
        std::ranges::any_of(
            files, [&](const std::string& file) { return section_covers(section.file, file); }))
      continue;
    console.report(as_warning(
        diagnose(Problem::BadSettings,
                 fmt::format("the game has no script for the section [{}]", section.file),
                 {settings.path})));
  }
}

}  // namespace

std::string locate_project(const std::string& operand) {
  if (operand.empty()) {
    if (std::optional<std::string> nearest = find_project(".")) return *std::move(nearest);
    throw bad_call("there is no Game.agf in or above this folder; name the project");
  }
  if (!is_folder(operand)) {
    refuse_compiled_game(operand);
    return operand;
  }
  const std::string folder = file_name(operand).empty() ? operand : operand + '/';
  return find_in_any_case(folder, "Game.agf").value_or(folder + "Game.agf");
}

void ProjectFlags::declare(CLI::App& app) {
  add_number(app, "-j,--jobs", jobs_, "Compile N scripts at once; by default one a processor");
  app.add_option("--plugin-header", plugin_headers_, "The script header of a plugin")
      ->type_name("FILE");
  app.add_option("--override-version", version_, "What #ifver compares with")->type_name("VERSION");
  flags_.declare_for_project(app);
}

OpenProject ProjectFlags::open(const std::string& path, Console& console,
                               WatchedFiles* watched) const {
  const auto watch = [&](const std::string& file) {
    if (watched != nullptr) watched->add(file);
  };
  watch(path);
  for (const char* name : {"ccs.ini", "agsdefns.sh"}) watch(std::string(folder_of(path)) + name);
  CompilerFlags flags = flags_;
  flags.add_settings(path);
  watch(flags.settings.path);

  const Project project = console.take(Project::load(path, flags.encoding), ExitStatus::BadInput);
  const auto read_header = [&](const std::string& header) {
    watch(header);
    const std::string bytes = console.take(read_file(header), ExitStatus::BadInput);
    return console.take(project.decode(header, bytes), ExitStatus::BadInput);
  };
  CompileOptions compile = project.options();
  compile.version = version_;
  compile = flags.applied_to_project(std::move(compile));
  if (flags.api_header.empty()) throw no_api_header(compile.dialect);

  BuildOptions options{std::move(compile), read_header(flags.api_header), {}, jobs_.value_or(0)};
  for (const std::string& header :
       plugin_headers_.empty() ? flags.settings.plugin_headers : plugin_headers_) {
    options.plugin_headers.push_back(read_header(header));
  }
  warn_of_unknown_sections(project, flags.settings, console);
  if (watched != nullptr) {
    for (const std::string& file : project.files()) watch(file);
  }
  return {project, std::move(flags.settings), std::move(options)};
}

}  // namespace ccs::tools
