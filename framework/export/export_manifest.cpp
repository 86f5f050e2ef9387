#include "framework/export/export_manifest.h"

#include <fmt/core.h>

#include <set>

#include "framework/packages/json_file.h"
#include "framework/packages/manifest.h"
#include "framework/packages/sha256.h"
#include "support/os/paths.h"

namespace ccs::packages {
namespace {

constexpr std::uint32_t kFormat = 1;

std::string checked_path(const JsonFile& file, const std::string& path) {
  const std::string_view folder = folder_of(path);
  if ((folder == kObjectsFolder || folder == kPackagesFolder) &&
      is_plain_file_name(file_name(path))) {
    return path;
  }
  file.refuse(fmt::format("'{}' is not a place for a file of an export", path));
}

ExportManifest read(const JsonFile& file, const Json& json) {
  ExportManifest manifest{{}, file.texts(json, "packages"), file.texts(json, "settings"), {}};
  for (const Json& listed : file.objects(json, "files")) {
    manifest.files[checked_path(file, file.text(listed, "path"))] = file.text(listed, "sha256");
  }
  std::set<std::string> ids;
  for (const Json& entry : file.objects(json, "entries")) {
    const ExportManifest::Entry& added = manifest.entries.emplace_back(
        ExportManifest::Entry{file.text(entry, "id"), file.text(entry, "path"),
                              file.text(entry, "metadata"), file.text(entry, "object")});
    if (!ids.insert(added.id).second || !manifest.files.contains(added.object)) {
      file.refuse(fmt::format("the entry '{}' is there twice, or has no object", added.id));
    }
  }
  for (const std::string& name : manifest.packages) {
    if (!manifest.files.contains(manifest_path_of(name))) {
      file.refuse(fmt::format("the package '{}' has no manifest", name));
    }
  }
  return manifest;
}

}  // namespace

std::string manifest_path_of(std::string_view package) {
  return fmt::format("{}{}{}", kPackagesFolder, package, kManifestSuffix);
}

std::string write_export_manifest(const ExportManifest& manifest) {
  Json json{{"format", kFormat},
            {"entries", Json::array()},
            {"packages", manifest.packages},
            {"settings", manifest.settings},
            {"files", Json::array()}};
  for (const auto& [id, path, metadata, object] : manifest.entries) {
    json["entries"].push_back(
        {{"id", id}, {"path", path}, {"metadata", metadata}, {"object", object}});
  }
  for (const auto& [path, checksum] : manifest.files) {
    json["files"].push_back({{"path", path}, {"sha256", checksum}});
  }
  json["sha256"] = sha256(json_text(json, 2) + '\n');
  return json_text(json, 2) + '\n';
}

ExportManifest parse_export_manifest(std::string_view text, const std::string& path) {
  const JsonFile file{Problem::BadExport, path, "the export's manifest is damaged: "};
  const Json json = file.parse(text);
  if (const std::uint32_t format = file.number(json, "format"); format != kFormat) {
    throw_error(Problem::BadExport,
                fmt::format("the export has format {}, and this program reads {}", format, kFormat),
                path);
  }
  ExportManifest manifest = read(file, json);
  if (write_export_manifest(manifest) == text) return manifest;
  throw_error(Problem::ChangedExportFile, "the file has changed since the export", path);
}

}  // namespace ccs::packages
