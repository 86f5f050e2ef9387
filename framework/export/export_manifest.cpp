#include "framework/export/export_manifest.h"

#include <fmt/core.h>

#include <set>

#include "framework/packages/json_file.h"
#include "framework/packages/manifest.h"
#include "framework/packages/problem.h"
#include "framework/packages/sha256.h"
#include "support/os/paths.h"

namespace ccs::packages {
namespace {

constexpr std::uint32_t kFormat = 1;

std::string checked_path(const std::string& path) {
  const std::string_view folder = folder_of(path);
  if ((folder == kObjectsFolder || folder == kPackagesFolder) &&
      is_plain_file_name(file_name(path))) {
    return path;
  }
  throw BadJson(fmt::format("'{}' is not a place for a file of an export", path));
}

ExportManifest read(const JsonReader& json) {
  ExportManifest manifest{{}, json.texts("packages"), json.texts("settings"), {}};
  for (const JsonReader& file : json.objects("files")) {
    manifest.files[checked_path(file.text("path"))] = file.text("sha256");
  }
  std::set<std::string> ids;
  for (const JsonReader& entry : json.objects("entries")) {
    const ExportManifest::Entry& added = manifest.entries.emplace_back(ExportManifest::Entry{
        entry.text("id"), entry.text("path"), entry.text("metadata"), entry.text("object")});
    if (!ids.insert(added.id).second || !manifest.files.contains(added.object)) {
      throw BadJson(fmt::format("the entry '{}' is there twice, or has no object", added.id));
    }
  }
  for (const std::string& name : manifest.packages) {
    if (!manifest.files.contains(manifest_path_of(name))) {
      throw BadJson(fmt::format("the package '{}' has no manifest", name));
    }
  }
  return manifest;
}

}  // namespace

std::string manifest_path_of(std::string_view package) {
  return fmt::format("{}{}{}", kPackagesFolder, package, kManifestSuffix);
}

std::string write_export_manifest(const ExportManifest& manifest) {
  std::vector<JsonWriter> entries;
  for (const auto& [id, path, metadata, object] : manifest.entries) {
    entries.emplace_back()
        .add("id", id)
        .add("path", path)
        .add("metadata", metadata)
        .add("object", object);
  }
  std::vector<JsonWriter> files;
  for (const auto& [path, checksum] : manifest.files) {
    files.emplace_back().add("path", path).add("sha256", checksum);
  }
  JsonWriter json;
  json.add("format", kFormat)
      .add("entries", entries)
      .add("packages", manifest.packages)
      .add("settings", manifest.settings)
      .add("files", files);
  return json.add("sha256", sha256(json.text())).text();
}

ExportManifest parse_export_manifest(std::string_view text, const std::string& path) try {
  const JsonReader json(text);
  if (const std::uint32_t format = json.number("format"); format != kFormat) {
    throw make_error(
        Problem::BadExport,
        fmt::format("the export has format {}, and this program reads {}", format, kFormat), path);
  }
  ExportManifest manifest = read(json);
  if (write_export_manifest(manifest) == text) return manifest;
  throw make_error(Problem::ChangedExportFile, "the file has changed since the export", path);
} catch (const BadJson& bad) {
  throw make_error(Problem::BadExport,
                   fmt::format("the export's manifest is damaged: {}", bad.what()), path);
}

}  // namespace ccs::packages
