// Writes an export, and reads one back once each file has been checked.
#include "ccscript/game_export.h"

#include <fmt/core.h>

#include <algorithm>

#include "ccscript/object_file.h"
#include "ccscript/package_abi.h"
#include "framework/export/export_manifest.h"
#include "framework/packages/description.h"
#include "framework/packages/package_code.h"
#include "framework/packages/package_index.h"
#include "framework/packages/problem.h"
#include "framework/packages/sha256.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs {
namespace packages {
namespace {

using Files = std::map<std::string, std::string>;  // The bytes, by the path in the export.

// The number keeps apart ids that a file system would not.
std::string object_path_of(std::size_t number, std::string_view id) {
  constexpr std::size_t kLongest = 64;
  std::string name(id.substr(0, kLongest));
  std::ranges::replace_if(
      name, [](char c) { return !ascii::is_word(c) && c != '.'; }, '-');
  return fmt::format("{}{:03}-{}.o", kObjectsFolder, number, name);
}

Files gather(const GameExport& game, ExportManifest& manifest) {
  Files files;
  for (const auto& [id, path, metadata, script] : game.entries) {
    const std::string object = object_path_of(manifest.entries.size() + 1, id);
    manifest.entries.push_back({id, path, metadata, object});
    files[object] = write_object(script);
  }
  PackageIndex index(game.search, framework::make_script_host);
  for (const Found* found : index.resolve(game.packages)) {
    PackageManifest shipped = found->manifest;
    shipped.companion.reset();
    std::string library = read_library(*found, Part::Package);
    if (!shipped.is_service)
      files[std::string(kPackagesFolder) + shipped.binary.file] = std::move(library);
    files[manifest_path_of(shipped.name)] = write_manifest(shipped);
    manifest.packages.push_back(shipped.name);
  }
  for (const auto& [path, bytes] : files) manifest.files[path] = sha256(bytes);
  return files;
}

// The paths of an export that is there already.
std::vector<std::string> earlier_files(const std::string& folder) {
  const std::string path = join_paths(folder, kExportManifestName);
  if (!is_regular_file(path)) return {};
  const auto earlier = as_result([&] { return parse_export_manifest(*read_file(path), path); });
  if (!earlier) return {};
  std::vector<std::string> paths{std::string(kExportManifestName)};
  for (const auto& file : earlier->files) paths.push_back(file.first);
  return paths;
}

void write(const GameExport& game, const std::string& folder) {
  ExportManifest manifest{{}, {}, game.settings, {}};
  Files files = gather(game, manifest);
  files[std::string(kExportManifestName)] = write_export_manifest(manifest);

  // JSON has no room for a name that is not UTF-8, and the player would call the export damaged.
  const ExportManifest read_back = parse_export_manifest(files[std::string(kExportManifestName)],
                                                         join_paths(folder, kExportManifestName));
  if (read_back.files != manifest.files) {
    throw_error(Problem::BadExport, "the name of a file is not UTF-8", folder);
  }

  const std::vector<std::string> earlier = earlier_files(folder);
  for (const auto& [name, bytes] : files) {
    const std::string path = join_paths(folder, name);
    if (!is_regular_file(path) || std::ranges::count(earlier, name) != 0) continue;
    throw_error(Problem::BadExport,
                "the export would replace this file, which no earlier one lists; move it away",
                path);
  }
  for (const std::string& name : earlier) {
    if (!files.contains(name)) remove_file(join_paths(folder, name)).check();
  }
  // The manifest sorts first, so the next export can take over from one that is cut short.
  for (const auto& [name, bytes] : files) {
    const std::string path = join_paths(folder, name);
    make_folders(folder + '/' + std::string(folder_of(name))).check();
    replace_file(path, bytes).check();
  }
}

Files read_checked_files(const ExportManifest& manifest, const std::string& folder) {
  Files files;
  Diagnostics errors;
  for (const auto& [name, checksum] : manifest.files) {
    const std::string path = join_paths(folder, name);
    const Result<void> checked = as_result([&, &name = name, &checksum = checksum] {
      if (!is_regular_file(path))
        throw_error(Problem::ChangedExportFile, "the file is missing", path);
      files[name] = *read_file(path);
      if (sha256(files[name]) == checksum) return;
      throw_error(Problem::ChangedExportFile, "the file has changed since the export", path);
    });
    if (!checked) errors.push_back(checked.diagnostics().front());
  }
  if (!errors.empty()) throw Error(errors);
  return files;
}

Service find_recorded_service(const PackageManifest& recorded,
                              const std::vector<Service>& services) {
  for (const Service service : services) {
    if (service()->name != recorded.name) continue;
    if (describe(*service(), recorded.name, framework::make_script_host).script_header ==
            recorded.script_header &&
        service()->version == recorded.version) {
      return service;
    }
  }
  throw problem_with(recorded.name, Problem::IncompatiblePackage,
                     "this program does not have the service that the game was exported with");
}

// Nothing that the manifest does not list must come to be loaded.
PackageSearch search_for(const ExportManifest& manifest, const Files& files,
                         const std::string& folder, const std::vector<Service>& services) {
  PackageSearch search{{join_paths(folder, kPackagesFolder)}};
  for (const std::string& name : manifest.packages) {
    const std::string path = join_paths(folder, manifest_path_of(name));
    const PackageManifest package = parse_manifest(files.at(manifest_path_of(name)), path);
    const auto is_recorded = [&](const std::string& dependency) {
      return std::ranges::count(manifest.packages, Dependency(dependency).name) != 0;
    };
    if (!std::ranges::all_of(package.dependencies, is_recorded) ||
        !(package.is_service ||
          files.contains(std::string(kPackagesFolder) + package.binary.file))) {
      throw problem_with(name, Problem::BadExport,
                         "it needs something that the export does not list", path);
    }
    if (package.is_service) search.services.push_back(find_recorded_service(package, services));
  }
  return search;
}

GameExport read(const std::string& folder, const std::vector<Service>& services) {
  const std::string path = join_paths(folder, kExportManifestName);
  if (!is_regular_file(path)) {
    throw_error(Problem::BadExport, "the file is missing, so this is no folder from 'ccs export'",
                path);
  }
  const ExportManifest manifest = parse_export_manifest(*read_file(path), path);
  const Files files = read_checked_files(manifest, folder);
  GameExport game;
  for (const auto& [id, source, metadata, object] : manifest.entries) {
    game.entries.push_back(
        {id, source, metadata, *read_object(files.at(object), join_paths(folder, object))});
  }
  game.packages = manifest.packages;
  game.search = search_for(manifest, files, folder, services);
  game.settings = manifest.settings;
  return game;
}

}  // namespace
}  // namespace packages

std::vector<Manifest> GameExport::discover(Diagnostics& /*problems*/) {
  std::vector<Manifest> manifests;
  manifests.reserve(entries.size());
  for (const Entry& entry : entries) {
    manifests.push_back(read_manifest(entry.path, entry.metadata, entry.id));
  }
  return manifests;
}

CompiledEntry GameExport::compile(const Manifest& entry, std::span<const Manifest* const>,
                                  const std::string& /*host_header*/) {
  const auto found = std::ranges::find(entries, entry.id, &Entry::id);
  if (found != entries.end()) return {found->script};
  return {.diagnostics =
              make_error(Problem::BadExport, "the export has no object for it", entry.path)
                  .diagnostics()};
}

Result<void> write_export(const GameExport& game, const std::string& folder) {
  return as_result([&] { packages::write(game, folder); });
}

Result<GameExport> read_export(const std::string& folder, const std::vector<Service>& services) {
  return as_result([&] { return packages::read(folder, services); });
}

}  // namespace ccs
