#include "tools/ccs/build/vm_folder.h"

#include <fmt/core.h>

#include <cstring>

#include "ags/bundle/bundle.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/os/process.h"
#include "tools/cli/console.h"

namespace ccs::tools {
namespace {

std::string plugin_file(bool is_for_windows) {
  return fmt::format("{}{}{}", is_for_windows ? "" : "lib", bundle::kPluginName,
                     is_for_windows ? ".dll" : ".so");
}

// 0 past the end.
std::uint16_t short_at(std::string_view bytes, std::size_t offset) {
  std::uint16_t number = 0;
  if (offset + sizeof number <= bytes.size()) std::memcpy(&number, &bytes[offset], sizeof number);
  return number;
}

// By the number for the processor in a PE or an ELF header.
std::string_view platform_of(std::string_view program) {
  if (program.starts_with("MZ")) {
    return short_at(program, short_at(program, 0x3C) + std::size_t{4}) == 0x8664 ? "windows-x64"
                                                                                 : "windows-x86";
  }
  if (program.starts_with("\177ELF")) {
    const std::uint16_t processor = short_at(program, 18);
    return processor == 183 ? "linux-aarch64" : processor == 62 ? "linux-x86_64" : "linux-x86";
  }
#ifdef __aarch64__
  return "linux-aarch64";
#else
  return kIsWindows ? "windows-x86" : "linux-x86_64";
#endif
}

}  // namespace

bool is_name_for_vm(std::string_view name) {
  return name == plugin_file(true) || name == plugin_file(false) ||
         (folder_of(name) == bundle::kFolder &&
          (extension_of(name) == ".o" || extension_of(name) == ".dat" ||
           name == kOriginalDataName));
}

bool has_data_for_vm(const std::string& folder) {
  const std::string path = folder + kGameDataName;
  const Result<CompiledGame> file =
      is_regular_file(path) ? open_compiled_game(path) : CompiledGame();
  if (!file || file->assets.empty()) return false;
  const Result<GameData> data = read_game_data(*file);
  return data && !data->plugins.empty() && data->plugins.back() == plugin_file(true);
}

GameFile find_plugin(std::string_view ags_engine, const std::string& plugins, bool with_debugger) {
  const std::string_view platform = platform_of(ags_engine);
  const std::string name = plugin_file(platform.starts_with("windows"));
  const std::string folder =
      plugins.empty() ? join_paths(folder_of(program_path()), "../lib/ccscript") : plugins;
  const std::string path =
      fmt::format("{}/{}/{}{}", folder, platform, with_debugger ? "debug/" : "", name);
  if (Result<std::string> bytes = read_file(path)) return {name, *std::move(bytes)};
  Diagnostic error = diagnose(
      Problem::NoPlugin,
      fmt::format("the game's engine needs our plugin for {}, which is not here", platform),
      {path});
  error.notes.push_back(
      {platform.starts_with("windows")
           ? "'./dev cross windows' builds it, and --vm-plugins names another folder"
           : "'./dev build' builds it for this system, and --vm-plugins names another folder"});
  throw Failure{ExitStatus::BadInput, {std::move(error)}};
}

void put_original_data_aside(const std::string& folder) {
  require_success(make_folders(folder + std::string(bundle::kFolder)));
  const std::optional<std::string> own = find_in_any_case(folder, kGameDataName);
  if (own && !has_data_for_vm(folder)) require_success(move_file(*own, folder + kOriginalDataName));
}

void bring_original_data_back(const std::string& folder) {
  if (has_data_for_vm(folder)) require_success(remove_file(folder + kGameDataName));
  if (is_regular_file(folder + kOriginalDataName) && !is_regular_file(folder + kGameDataName)) {
    require_success(move_file(folder + kOriginalDataName, folder + kGameDataName));
  }
  const std::string own = folder + std::string(bundle::kFolder);
  if (is_folder(own) && list_folder(own).empty()) require_success(remove_file(own));
}

}  // namespace ccs::tools
