// Finds a project, and the files beside it that hold its settings.
#include "ccscript/project_settings.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs {

// Every command does this as it starts, so it lists no folder.
std::optional<std::string> find_project(const std::string& path) {
  std::string folder = is_folder(path) ? path : std::string(folder_of(path));
  if (folder == ".") folder.clear();
  if (!file_name(folder).empty()) folder += '/';
  while (true) {
    for (const char* name : {"Game.agf", "game.agf", "GAME.AGF"}) {
      if (is_regular_file(folder + name)) return folder + name;
    }
    std::string parent = folder + "../";
    if (!is_folder(parent) || is_same_file(parent, folder + '.')) return std::nullopt;
    // The short form is for messages. After a link it leads elsewhere.
    const std::string joined = join_paths(folder, "..");
    const std::string shorter = file_name(joined).empty() ? joined : joined + '/';
    folder = is_same_file(shorter + '.', parent) ? shorter : parent;
  }
}

Result<ProjectSettings> read_project_settings(const std::string& project) {
  constexpr std::string_view kSettingsName = "ccs.ini";
  const std::string folder(folder_of(project));
  Result<ProjectSettings> settings = ProjectSettings{folder + std::string(kSettingsName)};
  if (const std::optional<std::string> path = find_in_any_case(folder, kSettingsName)) {
    const Result<std::string> bytes = read_file(*path);
    settings = bytes ? parse_project_settings(*path, *bytes) : bytes.diagnostics();
  }
  if (settings && settings->api_header.empty()) {
    settings->api_header = find_in_any_case(folder, "agsdefns.sh").value_or("");
  }
  return settings;
}

}  // namespace ccs
